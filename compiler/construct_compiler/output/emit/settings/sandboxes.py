"""With `confine`: what each host's own sandbox can hold of the policy.

Only denials are written, so no list of the user's grows looser. No sandbox knows one specialist from
another, so fences are left out.
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from construct_compiler.base.formats.text import MISSING, value_at
from construct_compiler.base.project import GENERATED
from construct_compiler.output.emit.emission import Emission, read_settings
from construct_compiler.output.emit.gaps import Gap
from construct_compiler.output.outputs import ArrayItem, Block, Entry
from construct_compiler.output.ownership.owned_files import OwnedFiles
from construct_compiler.source.host_tables.raw import health_table
from construct_compiler.source.host_tables.targets import Target
from construct_evaluator.model.globs import expand_braces, is_literal

_PROFILE = "construct"
_CHOICE, _OLDER_CHOICE = "default_permissions", "sandbox_mode"
_NO_STRICTER_THAN_OURS = (None, "danger-full-access", ":danger-full-access", ":workspace", "workspace-write")
_NARROWING = ("exclude_slash_tmp", "exclude_tmpdir_env_var")
_DOMAIN = re.compile(r"(\*\.)?[\w-]+(\.[\w-]+)+", re.ASCII)
# With one of these, a gate's verdict depends on the call or on the day.
_NOT_ALWAYS = ("when", "observe", "off_until", "dated")


class Denial(NamedTuple):
    """`pattern` is empty if no sandbox can say it."""

    rule: str
    effect: str
    pattern: str

    @property
    def place(self) -> str:
        """The file or folder that it names, or nothing if it takes a pattern to say."""
        place = self.pattern.removesuffix("/**").rstrip("/")
        return place if is_literal(place) else ""

    @property
    def path(self) -> str:
        """What a sandbox can be given. A pattern among the denied writes is ignored without a word."""
        return self.place or (self.pattern if self.effect == "read" else "")

    @property
    def is_outside(self) -> bool:
        return self.pattern.startswith(("/", "~/"))


def emit_sandboxes(emission: Emission, bundle: dict[str, Any]) -> None:
    denials = list(dict.fromkeys(_denials(bundle["gates"])))
    forms = {"lists": _as_lists, "profile": _as_profile}
    for host in emission.hosts:
        if host.sandbox.form not in forms:
            emission.gaps.report(Gap.NO_SANDBOX, host)
            continue
        for denial in forms[host.sandbox.form](emission, host, denials):
            emission.gaps.report(Gap.SANDBOX, host, denial.rule)
        if bundle["fences"]:
            emission.gaps.report(Gap.SANDBOX_FENCE, host)


def _denials(gates: list[dict[str, Any]]) -> Iterator[Denial]:
    for gate in gates:
        if gate["id"] == "construct-files":
            # Not the state, which a git hook inside the sandbox needs.
            yield Denial(gate["id"], "write", GENERATED)
        elif gate["verdict"] == "deny" and not any(map(gate.get, _NOT_ALWAYS)):
            for line in (line for line in gate["on"] if line["effect"] in ("read", "write", "fetch")):
                for pattern in line["patterns"] or [""]:
                    yield from (Denial(gate["id"], line["effect"], one) for one in expand_braces(pattern))


def _as_lists(emission: Emission, host: Target, denials: list[Denial]) -> list[Denial]:
    table, lost, ignored = host.sandbox, [], []
    for denial in denials:
        if denial.effect in table.lists and (item := _list_item(denial)):
            emission.outputs.append(ArrayItem(table.file, tuple(table.lists[denial.effect]), item))
        elif table.ignore_file and denial.effect == "read" and denial.pattern and not denial.is_outside:
            ignored.append(f"/{denial.place or denial.pattern}")
        else:
            lost.append(denial)
    if ignored:
        emission.outputs.append(Block(table.ignore_file, "\n".join(dict.fromkeys(ignored))))
    if table.switch:
        _switch_on(emission, host)
    return lost


def _list_item(denial: Denial) -> str:
    if denial.effect == "fetch":
        return denial.pattern if _DOMAIN.fullmatch(denial.pattern) else ""
    path = denial.path
    return f"./{path}" if path and not denial.is_outside else path


def _switch_on(emission: Emission, host: Target) -> None:
    table, keys = host.sandbox, tuple(host.sandbox.switch)
    is_local = bool(table.switch_file)
    # A local file would override what the team has chosen.
    if is_local and (
        sys.platform != "darwin" or value_at(emission.settings(table.file), keys) is not MISSING
    ):
        return
    for key, value in {keys[-1]: True, **table.beside}.items():
        entry = Entry(table.switch_file or table.file, (*keys[:-1], key), value, is_local, default=True)
        emission.outputs.append(entry)


def _as_profile(emission: Emission, host: Target, denials: list[Denial]) -> list[Denial]:
    file, profile, lost = host.sandbox.file, ("permissions", _PROFILE), []
    rights: dict[tuple[str, ...], str] = {}
    for denial in denials:
        path = denial.path
        keys = (path,) if denial.is_outside else (":workspace_roots", path)
        if not path or denial.effect == "fetch":
            lost.append(denial)
        elif denial.effect == "read":
            rights[keys] = "deny"
        elif not _is_in_a_denied_read(denial, denials):
            rights.setdefault(keys, "read")
    if _may_choose_profile(emission, host):
        emission.outputs.append(Entry(file, (_CHOICE,), _PROFILE, default=True))
    emission.outputs.append(Entry(file, (*profile, "extends"), ":workspace"))
    emission.outputs += [Entry(file, (*profile, "filesystem", *keys), one) for keys, one in rights.items()]
    return lost


def _is_in_a_denied_read(denial: Denial, denials: list[Denial]) -> bool:
    """The longer path wins, so `read` there would open it."""
    closed = (one.place for one in denials if one.effect == "read" and one.place)
    return any(denial.place.startswith(f"{place}/") for place in closed)


def _may_choose_profile(emission: Emission, host: Target) -> bool:
    """One sandbox is in force, and a project's choice overrides the home's.

    The home is consulted only when the profile is first written, so that every clone renders the same.
    """
    ours = OwnedFiles(emission.disk).of(host.sandbox.file).entry_keys
    project = emission.settings(host.sandbox.file)
    is_chosen = project.get(_CHOICE) == _PROFILE
    is_stricter_at_home = _is_stricter(read_settings(_home_of(host), Path(host.sandbox.file).name))
    is_first = ("permissions", _PROFILE, "extends") not in ours
    is_taken = _OLDER_CHOICE in project or project.get(_CHOICE, _PROFILE) != _PROFILE
    was_left_out = is_stricter_at_home if is_first else (_CHOICE,) not in ours
    if is_taken or (was_left_out and not is_chosen):
        emission.gaps.report(Gap.OWN_SANDBOX, host)
        return False
    if is_stricter_at_home:
        emission.gaps.report(Gap.HOME_SANDBOX, host)
    return True


def _is_stricter(settings: dict[str, Any]) -> bool:
    excludes = any(value_at(settings, ("sandbox_workspace_write", key)) is True for key in _NARROWING)
    return excludes or any(
        settings.get(key) not in _NO_STRICTER_THAN_OURS for key in (_CHOICE, _OLDER_CHOICE)
    )


def _home_of(host: Target) -> Path:
    home = health_table(host.id)["home"]
    return Path(os.environ.get(home["variable"]) or Path.home() / home["folder"])
