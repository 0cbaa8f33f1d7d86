"""Putting a checkpoint back. No hook loads this."""
