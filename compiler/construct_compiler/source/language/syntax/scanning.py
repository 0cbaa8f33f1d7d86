"""What can be told of policy text that may not parse: where its strings, comments and declarations are."""

import re

from construct_compiler.source.language.syntax.keywords import DECLARATIONS

# Strings and comments as the grammar has them, and a string that its line ends before it is closed.
NOT_CODE = re.compile(r'''"""[\s\S]*?""""{0,2}|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*'|#.*''')
DECLARATION_START = re.compile(
    rf"^(?:final +)?(?:(?P<keyword>{'|'.join(DECLARATIONS)}) +(?P<name>[\w-]+)"
    r"|(?!to )(?P<kind>[a-z]+) +(?P<record>[\w-]+)(?: *\([\w, -]*\))?(?: +extends +[\w-]+)? *\{)",
    re.MULTILINE,
)


def code_only(text: str) -> str:
    """The text with its strings and comments blanked out, and every offset kept."""
    return NOT_CODE.sub(lambda found: "\n".join(" " * len(line) for line in found[0].split("\n")), text)


def line_around(text: str, at: int) -> tuple[int, int]:
    """Where the line that holds an offset starts and ends."""
    end = text.find("\n", at)
    return text.rfind("\n", 0, at) + 1, len(text) if end < 0 else end
