"""What one entry of each table holds."""

import re
from collections.abc import Collection
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NonNegativeInt, model_validator

from construct_evaluator.shell.commands import analyses
from construct_evaluator.shell.commands.arguments import OPTION_ONLY_ROLES
from construct_evaluator.shell.commands.files import reading, writing
from construct_evaluator.shell.commands.filters import PRINTS
from construct_evaluator.shell.commands.inline_code.function_calls import FUNCTION_ROLES
from construct_evaluator.shell.commands.roles import JOINT_ROLES

Marker = Annotated[str, Field(min_length=1)]
Words = list[Annotated[str, Field(min_length=2)]]

SINGLE_ROLES = (*reading.ROLES, *writing.ROLES)
ROLES = ("text", *SINGLE_ROLES, *(role for roles in JOINT_ROLES.values() for role in roles))
_SECRET_WORD = re.compile(r"-\S+( -\S+)*|[1-9]\d*(\.\.\.)?|stdin|pairs|generated|named-(option|operand)")


def _is_secret_word(word: int | str) -> int | str:
    if not _SECRET_WORD.fullmatch(str(word)):
        raise ValueError(
            f"`{word}` is not options such as `-p --pin`, an operand's place such as `2` or `2...`, "
            "`stdin`, `pairs`, `generated`, `named-option` or `named-operand`"
        )
    return word


def _one_of(choices: Collection[str], suffix: str = "") -> AfterValidator:
    def check(value: str) -> str:
        if value.removesuffix(suffix) not in choices:
            raise ValueError(f"`{value}` is not one of {', '.join(sorted(filter(None, choices)))}")
        return value

    return AfterValidator(check)


def _are_options(spellings: str) -> str:
    if not spellings.split() or not all(name.startswith("-") for name in spellings.split()):
        raise ValueError(f"`{spellings}` is not a list of options such as `-o --output`")
    return spellings


Spellings = Annotated[str, AfterValidator(_are_options)]
SecretWords = list[Annotated[int | str, AfterValidator(_is_secret_word)]]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, defer_build=True)


class ToolEntry(_Entry):
    """What one tool writes as it works. The built-in table `confinement` explains each field."""

    caches: list[Annotated[str, Field(pattern=r"^(/|~/|\$|\{)")]] = []
    programs: list[Marker] = []
    leaves: list[Marker] = []
    beside: Marker | None = None
    outputs: list[Marker] = []
    scratch: list[Marker] = []


class SecretEntry(_Entry):
    """A credential format, a command's secret words, or placeholder words."""

    title: str = ""
    """What a message calls it."""
    confidence: Literal["certain", "likely", "possible"] = "certain"
    """A `likely` value must also look random. A `possible` one is hidden in logs and never reported."""
    prefixes: Words = []
    """How the credential starts, in exact case."""
    names: Words = []
    """Endings of the names that it is assigned to, in any case."""
    suffixes: list[str] = []
    """Lower-case words that may follow a name, as in `SECRET_KEY_BASE`. With any, a number may too."""
    spaced: bool = False
    """A space may stand for the `=` or `:` after a name."""
    alphabet: Literal["hex", "upper", "alnum", "token", "dotted", "base64", "any"] = "alnum"
    """The characters of the value: what follows the prefix, or is assigned."""
    length: Annotated[list[NonNegativeInt], Field(min_length=1, max_length=2)] = [0]
    """The value's least length and, optionally, its greatest."""
    contains: str = ""
    """Text that the value holds, in which `*` stands for any text."""
    pattern: re.Pattern[str] | None = None
    """Matched from the start of the prefix or assigned value. Its first group, if any, is the secret."""
    placeholders: Words = []
    """A value of any format that holds one of these is an example, not a leak."""
    secret: SecretWords = []
    """The secret words of the command that the entry's key names. They are hidden, and never reported."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.secret:
            return self
        if self.prefixes or self.names:
            if not self.title or not (self.length[0] or self.pattern):
                raise ValueError("a format needs a `title`, and a `length` or a `pattern`")
        elif not self.placeholders:
            raise ValueError("an entry needs `prefixes`, `names`, `placeholders` or `secret`")
        return self


class CommentEntry(_Entry):
    """How one language writes comments, and what hides them."""

    files: list[Annotated[str, Field(pattern=r"^[^A-Z/*]+$")]]
    """Extensions, with their dot, and whole file names, in lower case."""
    line: list[Marker] = []
    """Markers of a comment that runs to the end of the line."""
    line_needs_space: bool = False
    """Such a marker counts only at the start of a word."""
    block: dict[Marker, Marker] = {}
    """Each opener of a block comment, with its closer."""
    strings: list[Marker] = []
    """Quotes of strings that end on their line."""
    long_strings: list[Marker] = []
    """Quotes of strings that may span lines."""
    raw_strings: list[Marker] = []
    """Quotes of strings that may span lines and know no backslash escape."""
    heredocs: list[Marker] = []
    """Operators that a closing word in capitals follows."""
    inert: list[Marker] = []
    """Text that holds a marker or quote and opens nothing."""
    docstrings: list[Marker] = []
    """Openers of a string that serves as a file's header."""

    @model_validator(mode="after")
    def _has_comments(self) -> Self:
        if not (self.line or self.block):
            raise ValueError("a language needs `line` or `block`")
        return self


class ArtifactEntry(_Entry, strict=True):
    """One type of document."""

    description: str = ""
    paths: list[str] = []
    """Globs of the files that have this type without declaring it."""
    sections: list[str]
    """Headings that must be there and hold text."""
    aliases: dict[str, list[str]] = {}
    """Other headings that count as one of the sections."""
    citations: bool = False
    """It must cite at least one source."""


class TagEntry(_Entry, strict=True):
    """Its key is `facet/value`."""

    description: str = ""
    status: Literal["active", "deprecated", "archived"] = "active"
    successor: str = ""
    """The tag to use in place of one that is no longer active."""
    exclusive: bool = True
    """A document carries at most one exclusive tag of a facet."""


class Behaviour(BaseModel):
    """The fields that an option can change. docs/shell.md describes each."""

    model_config = ConfigDict(extra="forbid", strict=True)

    operands: list[Annotated[str, _one_of(ROLES, suffix="...")]] = []
    stdin: Annotated[str, _one_of(("", "script", "code", "sql", "diff", "patch"))] = ""
    prints: Annotated[str, _one_of(("", *PRINTS))] = ""
    analysis: Annotated[str, _one_of(["", *analyses.NAMES])] = ""
    defaults: dict[Annotated[str, _one_of(ROLES)], str] = {}
    recursive: bool | list[Spellings] = False
    opaque: bool = False
    dry_run: bool = False
    in_place: bool = False
    hides_status: bool = False
    detaches: bool = False


class Variant(Behaviour):
    has: Annotated[list[Spellings], Field(min_length=1)]


class CommandEntry(Behaviour):
    """What one program, or one subcommand, does with its words."""

    like: str = ""
    options: dict[Annotated[str, _one_of((*OPTION_ONLY_ROLES, *ROLES))], list[Spellings]] = {}
    when: list[Variant] = []
    subcommands: bool = False
    runs: list[str] = []
    clusters: bool = True
    assignments: bool = False
    command_after_dashes: bool = False
    same_shell: bool = False
    remote: bool = False
    inert: bool = False
    succeeds: bool = False
    fails: bool = False
    shows: Annotated[str, _one_of(("", "words", "variables", "named-variables"))] = ""
    sets: Annotated[str, _one_of(("", "rights", "owner"))] = ""
    keeps_lines: bool = False
    slash_means_contents: bool = False
    copies_contents: bool = False
    mirrors: bool = False
    globs: bool = False
    pathspecs: bool = False
    skips_hidden: bool = False
    secret: SecretWords = []
    suffix: str = ""
    dialect: Annotated[str, _one_of(("", "fixed", "basic", "extended", "perl"))] = ""
    looks_for: str = ""
    any_case: bool = False
    types: dict[str, list[str]] = {}
    # Tables written for the first release may have this. It has no effect.
    worked_out: list[str] = []
    language: Annotated[str, _one_of(("sed", "awk", "javascript", "mysql"))] = ""
    functions: dict[str, list[Annotated[str, _one_of(FUNCTION_ROLES)]]] = {}
    # Only an entry named `shared/…` has these.
    words: list[str] = []
    count: int = 1


def _is_phrase(phrase: str) -> str:
    if any(word not in ("SECRET", word.lower()) for word in phrase.split()):
        raise ValueError(f"`{phrase}` must be in lower case, which stands for any case")
    return phrase


Phrases = list[Annotated[str, AfterValidator(_is_phrase)]]


class ServiceEntry(_Entry, strict=True):
    """What one tool destroys or reveals. docs/services.md describes each field."""

    like: str = ""
    area: str = ""
    tasks: bool = False
    groups: list[str] = []
    destroys: dict[str, Phrases] = {}
    spares: Phrases = []
    dry_run: Phrases = []
    reveals: Phrases = []
    settings: Phrases = []
    hides: Phrases = []
    requests: Phrases = []
    harmless_paths: list[str] = []


def service_model(key: str, table: dict[str, Any]) -> Any:
    """An entry that describes no tool may only add to its lists of words. None if there is no such entry."""
    if "/" not in key and key != "*":
        return ServiceEntry
    if key not in table:
        return None
    lists = [name for name, value in table[key].items() if isinstance(value, list)]
    names = ["data", "nouns"] if key.startswith("area/") else lists
    return dict[Annotated[str, _one_of(names)], list[Marker]]


MODELS: dict[str, type[BaseModel]] = {
    "artifacts": ArtifactEntry,
    "commands": CommandEntry,
    "comments": CommentEntry,
    "confinement": ToolEntry,
    "secrets": SecretEntry,
    "tags": TagEntry,
}
