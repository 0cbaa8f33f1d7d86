"""One module for each kind of record, each with a pydantic `Model`."""
