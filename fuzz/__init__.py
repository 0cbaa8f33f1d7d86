"""Fuzzing of the parsers that are written by hand. `python -m fuzz --help` says how to run it."""
