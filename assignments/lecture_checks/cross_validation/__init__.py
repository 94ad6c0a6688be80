"""The stand-in fit and the rules with which assignment 3 judges a validation scheme."""
