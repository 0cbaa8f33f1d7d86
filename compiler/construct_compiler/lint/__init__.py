"""The linter: finds the files, runs the rules in `rules/` on them, and reports."""
