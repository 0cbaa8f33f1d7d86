"""Compiles policy and a Markdown corpus into a bundle and host adapters, and lints them."""
