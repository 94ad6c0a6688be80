"""Write what people read: feedback, the class report, exported tables, and the wording of every fact."""
