"""Find the place of a slip in a near miss: an answer that passes every case after one small edit.

The edits are tried on a copy of the student's own code, in another process, so none can harm the notebook. The student
is shown the edit's place and asked a question about it, and is not given the edited code.
"""
