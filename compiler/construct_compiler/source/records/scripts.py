"""Finds the words of a command that are run, where a value from an agent must never stand."""

import re
from collections.abc import Sequence

AS_CODE = """pass it as an argument, as in `"sh", "-c", 'tool "$1"', "sh", "{path}"`"""
# Each interpreter, and its options that are followed by code.
_CODE_OPTIONS = {
    r"(ba|da|k|z|fi)?sh": r"-[a-z]*c[a-z]*",
    r"python[\d.]*": r"-[a-zA-Z]*c",
    r"node|bun|ruby|perl": r"-[a-zA-Z]*[eEp]|--eval|--print",
    r"pwsh|powershell": r"(?i)-c(ommand)?",
}


def code_at(words: Sequence[str]) -> set[int]:
    """The places of the program, and of the code that an interpreter among the words is given."""
    places = {0}
    for start, word in enumerate(words):
        for program, option in _CODE_OPTIONS.items():
            if re.fullmatch(program, word.rpartition("/")[2]):
                for at in range(start + 1, len(words)):
                    if re.fullmatch(option, words[at]):
                        places.add(at + 1)
                    elif not words[at].startswith("-"):
                        break
    return places
