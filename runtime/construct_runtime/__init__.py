"""Routes work through the specialists under the compiled policy."""
