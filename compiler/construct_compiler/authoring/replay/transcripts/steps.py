"""What a recorded session is made of, in words that fit every host."""

from dataclasses import dataclass, field
from typing import Any

Row = dict[str, Any]


@dataclass(slots=True)
class Step:
    """A prompt, a tool call, or a message with which the main agent may have ended its turn.

    moment     PROMPT, BEFORE or STOP.
    branch     Empty where the row does not say.
    tool       The name that a hook would have been given, and `arguments` the input.
    went_ahead False if the call was declined, blocked or refused by the tool.
    status     The exit status, where it is recorded.
    found      The files as the call found them, by path: a text, True for any other file, or False for none.
    """

    moment: str
    time: str
    cwd: str
    branch: str = ""
    agent_id: str = ""
    text: str = ""
    tool: str = ""
    call_id: str = ""
    arguments: Any = None
    went_ahead: bool = True
    status: int | None = None
    found: dict[str, str | bool] = field(default_factory=dict)
    file: str = ""
    line: int = 0


class Reader:
    """Takes the rows of one file in turn.

    agents  The name of each subagent by its id.
    unseen  The scripts whose inner calls are not recorded.
    """

    host = ""
    # A line that holds none of these is not decoded.
    marks: tuple[bytes, ...] = ()

    def __init__(self) -> None:
        self.agents: dict[str, str] = {}
        self.unseen: set[str] = set()
        self.calls: dict[str, Step] = {}

    @staticmethod
    def session_of(row: Row) -> str | None:
        """The top-level session, if the row is this host's. Empty if the row is, but does not say."""
        raise NotImplementedError

    def read(self, row: Row) -> list[Step]:
        """The steps that the row begins. A later row may complete them."""
        raise NotImplementedError


def text_at(row: Row, key: str) -> str:
    value = row.get(key)
    return value if isinstance(value, str) else ""


def object_at(row: Row, key: str) -> Row:
    value = row.get(key)
    return value if isinstance(value, dict) else {}


def blocks_of(content: Any) -> list[Row]:
    """A message's content is a text, or a list of blocks."""
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def words_of(content: Any) -> str:
    return "\n".join(filter(None, (text_at(block, "text") for block in blocks_of(content))))
