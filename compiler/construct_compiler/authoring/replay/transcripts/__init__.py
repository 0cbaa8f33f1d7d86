"""Judges the sessions that Claude Code and Codex have recorded, as if the policy had been in force."""
