"""The embedded contract: one core behind the command line, MCP and the SDK."""
