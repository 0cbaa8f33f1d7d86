"""Where two versions of a text differ. Narrowing them to that keeps a small edit of a large file cheap."""

from __future__ import annotations


def differing_lines(after: str, before: str, context: int) -> tuple[int, str, str]:
    """The number of lines dropped from the top, and both texts without the lines they share at each end.

    `context` shared lines are kept at the top.
    """
    shortest = min(len(after), len(before))
    start = _shared(after, before, shortest)
    end = _shared(after[start:][::-1], before[start:][::-1], shortest - start)
    for _ in range(context + 1):
        start = max(after.rfind("\n", 0, start), 0)
    rest = after.find("\n", len(after) - end)
    end = 0 if rest < 0 else len(after) - rest
    return after.count("\n", 0, start), after[start : len(after) - end], before[start : len(before) - end]


def _shared(one: str, other: str, most: int) -> int:
    """The length of the start that both have, found by halving."""
    length, step = 0, 1 << most.bit_length()
    while step:
        if length + step <= most and one.startswith(other[length : length + step], length):
            length += step
        step >>= 1
    return length


def lines_only_in(text: str, other: str) -> str:
    """The lines of `text` that `other` lacks, or has fewer of. A line that only moved is not among them."""
    spare: dict[str, int] = {}
    for line in other.splitlines():
        spare[line] = spare.get(line, 0) + 1
    only = []
    for line in text.splitlines():
        if spare.get(line):
            spare[line] -= 1
        else:
            only.append(line)
    return "\n".join(only)
