"""Settings and other data in JSON, TOML, YAML and INI, read into dicts and lists."""
