"""The commit and CI layers: git changes as effects, and the hooks that check them."""
