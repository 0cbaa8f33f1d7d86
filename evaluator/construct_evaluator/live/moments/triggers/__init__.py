"""Triggers in a live session: what a call wrote, and the programs and texts that follow it."""
