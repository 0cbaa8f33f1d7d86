"""Between a host and the decision. What differs by host is in `targets/<host>/hooks.yaml`."""
