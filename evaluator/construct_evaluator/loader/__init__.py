"""The rest of `boot.py`, which runs these files before anything of the evaluator's can be imported."""
