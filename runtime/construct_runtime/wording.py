"""Text that must fit a line."""


def one_line(text: str, width: int) -> str:
    """Hide secrets first, since the cut could leave half of one. Neither git nor Postgres keeps a NUL."""
    line = " ".join(text.replace("\0", "").split())
    return line if len(line) <= width else line[: width - 3].rstrip() + "..."
