"""Run a rebuilt notebook and its checks in a confined kernel."""
