"""Which reads and writes a confined command may make."""
