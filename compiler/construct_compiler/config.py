"""construct.config.json: what a project chooses, as opposed to the policy that it writes."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from pydantic_core import ErrorDetails

from construct_compiler.diagnostics import Diagnostic, Failure, Source, read_source, suggest
from construct_compiler.hosts.targets import HOSTS
from construct_compiler.ownership.disk import write_atomically
from construct_compiler.ownership.json_document import JsonDocument
from construct_compiler.ownership.text import DocumentError, decode, encode, value_at
from construct_compiler.project import CONFIG_NAME, Project

CONFIG_VERSION = 1
SCHEMA_PATH = ".construct/generated/config.schema.json"
DEFAULT_PROFILE = "rnd"
DEFAULT_HOSTS = HOSTS[:2]

if TYPE_CHECKING:
    Host = str
else:
    Host = Literal[HOSTS]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)


class PackPin(_Strict):
    """A shared pack, pinned to one commit."""

    git: str = Field(description="The pack's repository: a URL or a path.")
    commit: str = Field(pattern="^([0-9a-f]{40}|[0-9a-f]{64})$", description="The full commit id.")
    path: str = Field("", description="The folder in that repository that holds the pack.")


class Permissions(_Strict):
    """Native permission rules, in Claude Code's syntax, for the hosts that have them."""

    allow: list[str] = []
    ask: list[str] = []
    deny: list[str] = []


class Orchestration(_Strict):
    """How runs are carried out."""

    worker_backend: Literal["inline", "host", "provider", "executor"] | None = Field(
        None, alias="workerBackend", description="Who does the specialists' work, unless a run says."
    )
    executor: Literal["claude", "opencode", "codex"] | None = Field(
        None, description="The executor backend's host. By default, the first of `hosts` that is installed."
    )
    store: Literal["postgres"] | None = Field(
        None, description="Refuse to keep runs in a local file when CONSTRUCT_DATABASE_URL is not set."
    )
    concurrency: int = Field(4, ge=1, le=64, description="How many runs a worker takes from a queue at once.")


class Config(_Strict):
    """Construct's settings for one project."""

    schema_path: str | None = Field(None, alias="$schema")
    version: Literal[1] = Field(1, description="The format of this file.")
    profile: str = Field(DEFAULT_PROFILE, description="The profile that picks packs and specialists.")
    hosts: list[Host] = Field(list(DEFAULT_HOSTS), description="The hosts to write adapters and hooks for.")
    mcp_servers: dict[str, dict[str, Any]] = Field(
        {},
        alias="mcpServers",
        description="MCP servers by name, as in Claude Code's .mcp.json. Write variables as ${NAME}.",
    )
    models: dict[Host, dict[Literal["reasoning", "standard", "fast"], str]] = Field(
        {}, description="For each host, the model that serves each tier."
    )
    permissions: Permissions = Field(default_factory=Permissions)
    orchestration: Orchestration = Field(default_factory=Orchestration)
    packs: dict[Annotated[str, Field(pattern="^[a-z0-9]+(-[a-z0-9]+)*$")], PackPin] = Field(
        {}, description="Shared packs by name."
    )

    lint: dict[str, Any] = Field(
        {}, description="For `construct lint`: severity, exclude, baseline, promptWords and contextWords."
    )

    @field_validator("hosts")
    @classmethod
    def _in_fixed_order(cls, hosts: list[Host]) -> list[Host]:
        return [host for host in HOSTS if host in hosts]


def load_config(project: Project) -> Config:
    """Raises Failure, with every problem in the file."""
    return parse_config(read_source(project.config, CONFIG_NAME))


def parse_config(source: Source) -> Config:
    document = _document(source)
    if document.find(()) is None:
        # Taken for the defaults, a file cut to nothing would switch off every other host.
        advice = "restore it with git, or delete it and run `construct init`"
        raise Failure(Diagnostic("bad-config", "the config is empty", source.span(), advice))
    version = document.data.get("version")
    if isinstance(version, int) and version > CONFIG_VERSION:
        message = f"this config has format {version}, and this Construct reads format {CONFIG_VERSION}"
        span = source.span(document.offset(("version",)))
        raise Failure(Diagnostic("newer-version", message, span, "upgrade construct-policy"))
    try:
        return Config.model_validate(document.data)
    except ValidationError as error:
        raise Failure(*(_explain(details, source, document) for details in error.errors())) from None


def new_config(profile: str = DEFAULT_PROFILE, hosts: Sequence[str] = DEFAULT_HOSTS) -> str:
    """The text of a first config. Its one-line list is how JSON formatters would leave it."""
    values = {"$schema": SCHEMA_PATH, "version": CONFIG_VERSION, "profile": profile, "hosts": hosts}
    return "{\n" + ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in values.items()) + "\n}\n"


def edit_config(project: Project, keys: tuple[str, ...], value: Any) -> None:
    """Set one value, or with None remove it, keeping every other byte. A missing config is created."""
    text = decode(project.config.read_bytes()) if project.config.exists() else new_config()
    document = _document(Source(CONFIG_NAME, text))
    try:
        if value is None and document.find(keys):
            document.remove(keys)
        elif value is not None and value_at(document.data, keys) != value:
            document.set(keys, value)
    except DocumentError as error:
        raise _unreadable(error, Source(CONFIG_NAME, text)) from None
    write_atomically(project.config.resolve(), encode(document.text))


def _document(source: Source) -> JsonDocument:
    try:
        return JsonDocument(source.text)
    except DocumentError as error:
        raise _unreadable(error, source) from None


def _unreadable(error: DocumentError, source: Source) -> Failure:
    line = source.line_text(source.position(error.offset)[0])
    # An MCP server's settings may hold a credential, so the line is not shown.
    advice = "resolve the merge conflict" if line.startswith("<<<<<<<") else "correct it at that position"
    return Failure(Diagnostic("bad-config", str(error), source.span(error.offset), advice, hide_text=True))


def _explain(details: ErrorDetails, source: Source, document: JsonDocument) -> Diagnostic:
    steps = tuple(step for step in details["loc"] if step != "[key]")
    name = ".".join(str(step) for step in steps if isinstance(step, str))
    member = document.find(steps) or document.find(steps[:-1])
    start, end = (member.value_start, member.end) if member else (0, 0)
    message, advice = f"`{name}` is not valid: {details['msg'][0].lower()}{details['msg'][1:]}", None
    if details["type"] == "extra_forbidden":
        known = list(_keys_beside(steps))
        message = f"there is no setting `{name}`"
        advice = suggest(str(steps[-1]), known) or "the settings here are " + ", ".join(known)
    elif details["type"] == "literal_error" and isinstance(details["input"], str):
        known = details["ctx"]["expected"].split("'")[1::2]
        message = f"`{details['input']}` is not valid in `{steps[0]}`"
        advice = suggest(details["input"], known) or f"use {details['ctx']['expected']}"
    elif details["type"] == "missing":
        message = f"`{name}` is missing"
    elif details["type"] in ("model_type", "dict_type"):
        message = f"`{name}` must be an object"
    if member and (details["type"] == "extra_forbidden" or details["loc"][-1] == "[key]"):
        start, end = member.start, member.start + len(str(steps[-1])) + 2
    return Diagnostic(
        "bad-config", message, source.span(start, end), advice, hide_text=steps[0] == "mcpServers"
    )


def _keys_beside(steps: tuple[str | int, ...]) -> Iterator[str]:
    nested: dict[str | int, type[BaseModel]] = {
        "packs": PackPin,
        "permissions": Permissions,
        "orchestration": Orchestration,
    }
    model = nested.get(steps[0], Config) if steps[1:] else Config
    return (field.alias or name for name, field in model.model_fields.items())
