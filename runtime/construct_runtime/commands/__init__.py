"""The commands that the runtime adds to `construct`."""
