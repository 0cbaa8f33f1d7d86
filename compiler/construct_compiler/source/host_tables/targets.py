"""The tables in `targets/<host>/target.yaml`, typed without pydantic, and the places that they name."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

from construct_compiler.base.structs import Struct
from construct_compiler.source.host_tables.raw import HOSTS, target_table

Kind = Literal["specialist", "rule", "skill", "command"]
KINDS: tuple[Kind, ...] = ("specialist", "rule", "skill", "command")
Keys = dict[str, Any]


@dataclass(frozen=True)
class Place:
    """A folder that holds one kind of item, or an instruction file, and the host whose format it has."""

    host: str
    kind: Kind | Literal["instructions"]
    path: str
    suffix: str = ".md"


class Instructions(Struct):
    """The Markdown file that is always in the model's context."""

    file: str
    reads: list[str] = field(default_factory=list)  # other hosts' files that it loads as well
    legacy: list[str] = field(default_factory=list)  # its other files, written only if imported from
    fallback: str = ""  # loaded only while `file` does not exist
    include: str = ""  # the line that pulls in `fallback`
    imports: bool = False  # `@path` in its files pulls that file in
    nested: bool = True  # a file of the same name in a folder applies to that folder
    overrides: list[str] = field(default_factory=list)  # read in place of `file`, in a folder that has one
    limit: int = 0  # bytes after which the host stops reading, over a folder's file and all those above it
    limit_file: str = ""  # the TOML file and the key that change the limit
    limit_key: str = ""


class Settings(Struct):
    files: list[str] = field(default_factory=list)  # one file's possible names; the first that exists is used
    local_file: str = ""  # merged over it, and free to be ignored by git
    defaults: Keys = field(default_factory=dict)
    instructions_key: str = ""  # a list of further files to load


class Format(Struct):
    layout: str = "markdown.j2"
    body_key: str = ""  # in a TOML file, the key that holds the text
    limits: list[str] = field(default_factory=list)  # keys that restrict, and that no other host can hold


class SpecialistFormat(Format):
    names: str = "[a-z0-9_-]+"  # a name that does not match gives way to the id
    reserved: list[str] = field(default_factory=list)  # its own main agents, which a namesake replaces
    signs: list[str] = field(default_factory=list)  # keys that show a file was written for this host
    defaults: Keys = field(default_factory=dict)  # for a specialist written for another host
    persona: Keys = field(default_factory=dict)
    hidden: Keys = field(default_factory=dict)  # keeps it out of the picker
    read_only: Keys = field(default_factory=dict)
    # A settings file, its table of agents, and the key under which each names a file of further settings.
    declared_in: list[str] = field(default_factory=list)
    hooks_key: str = ""  # where hooks that run only for this agent go


class RuleFormat(Format):
    globs_key: str = ""  # without one, every rule file is always loaded
    joined: bool = False  # globs are one comma-separated string
    always: Keys = field(default_factory=dict)
    otherwise: Keys = field(default_factory=dict)
    on_request: bool = False  # a rule without globs is loaded when the model asks for it


class CommandFormat(Format):
    separator: str = "-"  # joins a namespace to the name
    arguments: str = ""  # the placeholder for what the person typed; without one the host appends it
    first_argument: int | None = None  # whether the first is `$0` or `$1`
    shell: list[str] = field(default_factory=list)  # what surrounds a command whose output is inlined
    active: list[str] = field(default_factory=list)  # text that this host alone would act on
    top_level_only: bool = False  # in another host's folder, it does not look into namespaces
    delegate: Keys = field(default_factory=dict)  # needed beside `agent` to run it in that specialist


class Tools(Struct):
    """How an agent's tools are limited. Construct's own tool names are Claude Code's."""

    form: Literal["verbatim", "list", "permission", "read-only", "none"]
    names: dict[str, list[str]] = field(default_factory=dict)  # the host's word -> what it grants
    aliases: dict[str, list[str]] = field(default_factory=dict)  # the same, but only ever read
    others: list[str] = field(default_factory=list)  # valid words that need or have no translation
    retired: dict[str, str] = field(default_factory=dict)
    mcp: str = ""
    any_mcp: str = ""
    not_mcp: Keys = field(default_factory=dict)

    @cached_property
    def known(self) -> frozenset[str]:
        return frozenset([*self.names, *self.aliases, *self.others])


class Models(Struct):
    key: str = "model"
    tiers: dict[str, str] = field(default_factory=dict)  # a tier that is absent follows the session's model
    known: list[str] = field(default_factory=list)
    families: dict[str, str] = field(default_factory=dict)  # part of a model's name -> its tier


class Mcp(Struct):
    file: str
    key: str
    legacy: list[str] = field(default_factory=list)
    variable: str = ""  # a reference to the environment variable NAME
    defaults: bool = False  # understands `${NAME:-default}`
    editor: bool = False  # fills in `${workspaceFolder}` and its like
    by_name: dict[str, str] = field(default_factory=dict)
    types: dict[str, str] = field(default_factory=dict)  # transport -> value of `type`, where one is needed
    urls: dict[str, str] = field(default_factory=dict)  # transport -> key of the address, where not `url`
    lacks: list[str] = field(default_factory=list)  # transports that it cannot speak
    command_list: bool = False  # the program and its arguments are one list
    renames: dict[str, str] = field(default_factory=dict)
    extras: list[str] = field(default_factory=list)  # further keys that it takes
    open: bool = False  # it also takes keys that no table lists
    limits: Keys = field(default_factory=dict)  # keys that restrict it, each with the value that does not
    limited_in: list[str] = field(default_factory=list)  # settings files that can limit a server by name
    barred: list[list[str]] = field(default_factory=list)  # key paths there that name servers or their tools
    only: list[list[str]] = field(default_factory=list)  # key paths there that name the only servers allowed
    tool_prefix: str = ""  # how those name a server's tools, where `tools.mcp` does not say
    bare: bool = False  # `$NAME` is a reference too


class Permissions(Struct):
    form: Literal["lists", "map", "prefixes", "none"] = "none"
    file: str = ""
    layout: str = ""
    lists: dict[str, list[str]] = field(default_factory=dict)  # verdict -> key path of its list
    required: list[list[str]] = field(default_factory=list)
    decisions: dict[str, str] = field(default_factory=dict)
    tools: dict[str, str] = field(default_factory=dict)  # tools whose rules may carry a pattern
    whole: dict[str, str] = field(default_factory=dict)  # the pattern that covers every use of a tool
    program_only: bool = False  # a shell rule names a program, not its arguments


class Sandbox(Struct):
    form: Literal["lists", "profile", "none"] = "none"
    file: str = ""
    lists: dict[str, list[str]] = field(default_factory=dict)  # effect -> key path of the list that denies it
    ignore_file: str = ""  # the sandbox hides what this lists, in the syntax of .gitignore
    switch: list[str] = field(default_factory=list)  # key path that turns it on
    beside: Keys = field(default_factory=dict)  # set beside the switch, which alone would loosen something
    switch_file: str = ""  # a local file for the switch, which is then set only on macOS


class Target(Struct):
    id: str
    dialect: str  # the host whose front matter it shares
    title: str
    tested: Literal["run", "engine", "documented"]
    markers: list[str]  # paths that show a project uses this host
    fences: Literal["hook", "agent-hook", "native"]  # what names the acting specialist; native = nothing
    instructions: Instructions
    settings: Settings
    places: dict[Kind, list[Place]]  # its own folders, the preferred one first
    reads: dict[Kind, list[str]]  # other hosts' folders that it loads as well
    merges: list[Kind]  # kinds of which it keeps one when two folders hold the same name
    keys: dict[Kind, list[str]]  # the front matter keys it knows
    specialist: SpecialistFormat
    rule: RuleFormat
    command: CommandFormat
    tools: Tools
    models: Models
    mcp: Mcp
    permissions: Permissions
    sandbox: Sandbox

    def format(self, kind: str) -> Format:
        formats = {"specialist": self.specialist, "rule": self.rule, "command": self.command}
        return formats.get(kind, Format())

    def loads(self, place: Place) -> bool:
        if place.kind == "instructions":
            return place.path in (self.instructions.file, *self.instructions.reads, *self.instructions.legacy)
        own = (own.path for own in self.places[place.kind])
        return place.path in own or place.path in self.reads[place.kind]


@cache
def target(host: str) -> Target:
    table = target_table(host)
    return Target(
        id=host,
        dialect=table.get("dialect", host),
        title=table["title"],
        tested=table["tested"],
        markers=table["markers"],
        fences=table["fences"],
        instructions=Instructions(**table["instructions"]),
        settings=Settings(**table.get("settings", {})),
        places={kind: [Place(host, kind, **own) for own in table["places"].get(kind, [])] for kind in KINDS},
        reads={kind: table.get("reads", {}).get(kind, []) for kind in KINDS},
        merges=table.get("merges", []),
        keys={kind: table["keys"].get(kind, []) for kind in KINDS},
        specialist=SpecialistFormat(**table.get("specialist", {})),
        rule=RuleFormat(**table.get("rule", {})),
        command=CommandFormat(**table.get("command", {})),
        tools=Tools(**table["tools"]),
        models=Models(**table["models"]),
        mcp=Mcp(**table["mcp"]),
        permissions=Permissions(**table.get("permissions", {})),
        sandbox=Sandbox(**table.get("sandbox", {})),
    )


@cache
def all_places() -> tuple[Place, ...]:
    """Every host's folders; one that two hosts share belongs to the first."""
    by_path: dict[str, Place] = {}
    for host in HOSTS:
        for places in target(host).places.values():
            for place in places:
                by_path.setdefault(place.path, place)
    return tuple(by_path.values())


@cache
def _telling_suffixes() -> dict[str, Place]:
    return {place.suffix: place for place in all_places() if place.suffix not in (".md", ".toml")}


def place_by_suffix(name: str) -> Place | None:
    """Some suffixes, such as `.agent.md`, show a file's kind and host wherever it lies."""
    return next((place for suffix, place in _telling_suffixes().items() if name.endswith(suffix)), None)


def skill_folders() -> list[Place]:
    return [place for place in all_places() if place.kind == "skill"]


def place_holding(path: str) -> Place | None:
    """The host folder that a project-relative path lies in."""
    return next((place for place in all_places() if path.startswith(place.path + "/")), None)


def nested_place(path: str) -> tuple[str, Place] | None:
    """For a path in a package's own host folder, such as `web/.cursor/rules`: the package and that folder."""
    found = ((path.partition(f"/{place.path}/"), place) for place in all_places())
    return next(((package, place) for (package, inside, _), place in found if inside), None)


@cache
def host_places() -> frozenset[str]:
    """Files and folders that belong to a host outright. `.github` and `.vscode` hold much else besides."""
    places = {place.path for place in all_places()}
    for host in map(target, HOSTS):
        places.update(host.markers, host.settings.files, host.instructions.legacy)
        places.update([host.mcp.file], host.mcp.legacy)
    return frozenset(places)


def is_host_file(path: str) -> bool:
    at_top = any(path == place or path.startswith(place + "/") for place in host_places())
    return at_top or bool((nested := nested_place(path)) and nested[1].kind == "rule")


def hosts_in_use(root: Path) -> list[str]:
    return [host for host in HOSTS if any(os.path.lexists(root / path) for path in target(host).markers)]
