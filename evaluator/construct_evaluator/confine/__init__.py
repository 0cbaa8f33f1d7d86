"""Runs a command so that the kernel holds it to the policy."""
