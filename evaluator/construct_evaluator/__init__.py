"""Enforces a compiled policy. Copied into each repository: standard library only, Python 3.9+."""

__version__ = "0.1.0"
