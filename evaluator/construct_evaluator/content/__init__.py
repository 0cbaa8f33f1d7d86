"""What a text holds: secrets, comments, JSON, document structure."""
