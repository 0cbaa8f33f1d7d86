"""A file cannot be read as UTF-8 text.

The reader reports it, since no other rule can run.
"""

SEVERITY = "error"
