"""One module for each area, each with `run(bench)`."""
