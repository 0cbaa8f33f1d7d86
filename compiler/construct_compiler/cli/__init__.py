"""The `construct` command."""
