"""Copies of what git cannot bring back, and putting them back."""
