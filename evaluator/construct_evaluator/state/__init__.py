"""What the evaluator remembers between calls, all of it under `.construct/state/`."""
