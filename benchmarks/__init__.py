"""Times every command and interface, as ratios from one run."""
