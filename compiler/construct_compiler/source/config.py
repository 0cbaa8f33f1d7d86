"""construct.config.json: what a project chooses, as opposed to the policy that it writes."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

import pydantic_core
from pydantic_core import ErrorDetails, SchemaValidator, ValidationError, core_schema

from construct_compiler.base.caching import precomputed
from construct_compiler.base.diagnostics import Diagnostic, Failure, Source, read_source
from construct_compiler.base.files.writing import rewrite
from construct_compiler.base.formats.json_document import JsonDocument
from construct_compiler.base.formats.text import DocumentError, decode, encode, value_at
from construct_compiler.base.project import CONFIG_NAME, Project
from construct_compiler.base.spelling import suggest
from construct_compiler.source.host_tables.raw import HOSTS

CONFIG_VERSION = 1
SCHEMA_PATH = ".construct/generated/config.schema.json"
DEFAULT_PROFILE = "rnd"
DEFAULT_HOSTS = HOSTS[:2]
_FORMATTED_WIDTH = 80
PERMISSION_RULE = r"^(mcp__|[A-Z*])[^\s()]*(\([\s\S]*\))?$"

if TYPE_CHECKING:
    Host = str
else:
    Host = Literal[HOSTS]


class _Strict:
    __pydantic_config__: ClassVar = {"extra": "forbid", "strict": True}


class _Matching:
    """Marks a string that must match a pattern, as `Field(pattern=...)` does, without importing pydantic."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> core_schema.StringSchema:
        return core_schema.str_schema(pattern=self.pattern)


PackName = Annotated[str, _Matching("^[a-z0-9]+(-[a-z0-9]+)*$")]
PermissionRule = Annotated[str, _Matching(PERMISSION_RULE)]


def _setting(description: str, default: Any = MISSING, **more: Any) -> Any:
    """A callable `default` makes the value. pydantic takes the rest as the arguments of its own `Field`."""
    metadata = {"description": description, **more}
    if callable(default):
        return field(default_factory=default, metadata=metadata)
    return field(default=default, metadata=metadata)


def _default_hosts() -> list[str]:
    return list(DEFAULT_HOSTS)  # No lambda, since the validator is pickled.


@dataclass
class PackPin(_Strict):
    """A shared pack, pinned to one commit."""

    git: str = _setting("The pack's repository: a URL or a path.")
    commit: str = _setting("The full commit id.", pattern="^([0-9a-f]{40}|[0-9a-f]{64})$")
    path: str = _setting("The folder in that repository that holds the pack.", "")


@dataclass
class Permissions(_Strict):
    """Native permission rules, in Claude Code's syntax, for the hosts that have them."""

    allow: list[PermissionRule] = field(default_factory=list)
    ask: list[PermissionRule] = field(default_factory=list)
    deny: list[PermissionRule] = field(default_factory=list)


@dataclass
class Orchestration(_Strict):
    """How runs are carried out."""

    worker_backend: Literal["inline", "host", "provider", "executor"] | None = _setting(
        "Who does the specialists' work, unless a run says.", None, alias="workerBackend"
    )
    executor: Literal["claude", "opencode", "codex"] | None = _setting(
        "The executor backend's host. By default, the first of `hosts` that is installed.", None
    )
    store: Literal["postgres"] | None = _setting(
        "Refuse to keep runs in a local file when CONSTRUCT_DATABASE_URL is not set.", None
    )
    concurrency: int = _setting("How many runs a worker takes from a queue at once.", 4, ge=1, le=64)


@dataclass
class Checkpoints(_Strict):
    """How much `construct undo` keeps."""

    max_megabytes: int | None = _setting(
        "The room that all checkpoints may take. By default, 1024.", None, alias="maxMegabytes", ge=1
    )
    max_days: int | None = _setting("How long one is kept. By default, 14.", None, alias="maxDays", ge=1)


@dataclass
class Config(_Strict):
    """Construct's settings for one project."""

    schema_path: str | None = _setting("Where an editor finds this file's schema.", None, alias="$schema")
    version: Literal[1] = _setting("The format of this file.", 1)
    profile: str = _setting("The profile that picks packs and specialists.", DEFAULT_PROFILE)
    hosts: list[Host] = _setting("The hosts to write adapters and hooks for.", _default_hosts)
    local_hosts: list[Host] = _setting(
        "Those of `hosts` whose hooks are not committed. Each person wires them with `construct sync`.",
        list,
        alias="localHosts",
    )
    mcp_servers: dict[str, dict[str, Any]] = _setting(
        "MCP servers by name, as in Claude Code's .mcp.json. Write variables as ${NAME}.",
        dict,
        alias="mcpServers",
    )
    models: dict[Host, dict[Literal["reasoning", "standard", "fast"], str]] = _setting(
        "For each host, the model that serves each tier.", dict
    )
    permissions: Permissions = field(default_factory=Permissions)
    orchestration: Orchestration = field(default_factory=Orchestration)
    checkpoints: Checkpoints = field(default_factory=Checkpoints)
    confine: bool = _setting(
        "Run agents' shell commands confined by the policy, and set the hosts' own sandboxes.", False
    )
    require_confinement: bool = _setting(
        "Run nothing unconfined where this machine cannot confine it.", False, alias="requireConfinement"
    )
    packs: dict[PackName, PackPin] = _setting("Shared packs by name.", dict)
    lint: dict[str, Any] = _setting(
        "For `construct lint`: severity, exclude, baseline, promptWords and contextWords. "
        "`promptWords` also stops a sync.",
        dict,
    )

    def __post_init__(self) -> None:
        self.hosts = [host for host in HOSTS if host in self.hosts]
        self.local_hosts = [host for host in self.hosts if host in self.local_hosts]

    def for_evaluator(self) -> dict[str, Any]:
        """The bundle's sections that come from the config, with only what it sets."""
        limits = {"maxMegabytes": self.checkpoints.max_megabytes, "maxDays": self.checkpoints.max_days}
        sections: dict[str, dict[str, Any]] = {
            "checkpoints": limits,
            "confinement": {"shell": self.confine, "required": self.require_confinement},
        }
        return {name: {key: one for key, one in keys.items() if one} for name, keys in sections.items()}


@cache
def _validator() -> SchemaValidator:
    """Built once, because loading pydantic itself would be a quarter of a small sync."""

    def build() -> SchemaValidator:
        from pydantic import TypeAdapter

        return SchemaValidator(TypeAdapter(Config).core_schema)

    return precomputed("config", pydantic_core.__version__.encode(), build)


def load_config(project: Project) -> Config:
    """Raises Failure, with every problem in the file."""
    return parse_config(read_source(project.config, CONFIG_NAME))


def parse_config(source: Source) -> Config:
    document = _document(source)
    if document.find(()) is None:
        # An empty file is not read as the defaults, since that would switch off the project's other hosts.
        advice = "restore it with git, or delete it and run `construct init`"
        raise Failure(Diagnostic("bad-config", "the config is empty", source.span(), advice))
    if repeated := document.repeated_member():
        # A merge can leave `permissions` twice, and JSON would silently drop the first.
        span = source.span(repeated.start, repeated.start + len(str(repeated.key)) + 2)
        message = f"`{repeated.key}` is set twice"
        raise Failure(Diagnostic("bad-config", message, span, "join the two", hide_text=True))
    version = document.data.get("version")
    if isinstance(version, int) and version > CONFIG_VERSION:
        message = f"this config has format {version}, and this Construct reads format {CONFIG_VERSION}"
        span = source.span(document.offset(("version",)))
        raise Failure(Diagnostic("newer-version", message, span, "upgrade construct-policy"))
    try:
        config: Config = _validator().validate_json(json.dumps(document.data))
    except ValidationError as error:
        raise Failure(*(_explain(details, source, document) for details in error.errors())) from None
    return config


def new_config(
    profile: str = DEFAULT_PROFILE, hosts: Sequence[str] = DEFAULT_HOSTS, capped: bool = True
) -> str:
    """The text of a first config. JSON formatters leave it unchanged. `capped` sets `promptWords`."""
    from construct_compiler.source.corpus.prompt_size import PROMPT_WORDS

    values = {"$schema": SCHEMA_PATH, "version": CONFIG_VERSION, "profile": profile, "hosts": hosts}
    lines = [f'  "{key}": {json.dumps(value)}' for key, value in values.items()]
    if capped:
        if len(lines[-1] + ",") > _FORMATTED_WIDTH:
            lines[-1] = '  "hosts": ' + json.dumps(hosts, indent=2).replace("\n", "\n  ")
        lines.append(f'  "lint": {{ "promptWords": {PROMPT_WORDS} }}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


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
    rewrite(project.config, encode(document.text))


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
    if not steps:
        message = "the config is nested too deeply, or holds an escape that is no character"
        return Diagnostic("bad-config", message, source.span(), "correct it", hide_text=True)
    is_unknown = details["type"] == "unexpected_keyword_argument"
    name = ".".join(str(step) for step in steps if isinstance(step, str))
    member = document.find(steps) or document.find(steps[:-1])
    start, end = (member.value_start, member.end) if member else (0, 0)
    message, advice = f"`{name}` is not valid: {details['msg'][0].lower()}{details['msg'][1:]}", None
    if is_unknown:
        known = list(_keys_beside(steps))
        message = f"there is no setting `{name}`"
        advice = suggest(str(steps[-1]), known) or "the settings here are " + ", ".join(known)
        if steps in (("observe",), ("mode",), ("enforce",)):
            advice = 'to observe, put `adjust all to observe because "Reason."` in the policy'
    elif details["type"] == "literal_error" and isinstance(details["input"], str):
        known = details["ctx"]["expected"].split("'")[1::2]
        message = f"`{details['input']}` is not valid in `{steps[0]}`"
        advice = suggest(details["input"], known) or f"use {details['ctx']['expected']}"
    elif details["type"] == "string_pattern_mismatch" and steps[0] == "permissions":
        message, advice = f"this is no rule for `{name}`", "name a tool, as in `Agent` or `Bash(git push *)`"
    elif details["type"] == "missing":
        message = f"`{name}` is missing"
    elif details["type"] in ("dataclass_type", "dict_type"):
        message = f"`{name}` must be an object"
    if member and (is_unknown or details["loc"][-1] == "[key]"):
        start, end = member.start, member.start + len(str(steps[-1])) + 2
    return Diagnostic(
        "bad-config", message, source.span(start, end), advice, hide_text=steps[0] == "mcpServers"
    )


def _keys_beside(steps: tuple[str | int, ...]) -> Iterator[str]:
    nested: dict[Any, Any] = {
        "packs": PackPin,
        "permissions": Permissions,
        "orchestration": Orchestration,
        "checkpoints": Checkpoints,
    }
    model = nested.get(steps[0], Config) if steps[1:] else Config
    return (one.metadata.get("alias", one.name) for one in fields(model))
