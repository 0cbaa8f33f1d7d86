"""The state of one run of the emitter, and the steps that every kind of item shares."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from construct_compiler.corpus.model import Item
from construct_compiler.emit.gaps import Gap, Gaps
from construct_compiler.emit.layout import render
from construct_compiler.emit.placement import Placement
from construct_compiler.emit.targets import Kind, Place, Target, place_holding, target
from construct_compiler.outputs import Entry, File, Output
from construct_compiler.ownership.json_document import JsonDocument
from construct_compiler.ownership.text import DocumentError


@dataclass
class Emission:
    root: Path
    hosts: tuple[Target, ...]
    taken: set[str]
    """Paths that are spoken for; at first, those that imported items go back to."""
    outputs: list[Output] = field(default_factory=list)
    gaps: Gaps = field(default_factory=Gaps)

    def hosts_for(self, item: Item) -> tuple[Target, ...]:
        if not item.skipped_hosts:
            return self.hosts
        return tuple(host for host in self.hosts if host.id not in item.skipped_hosts)

    def free_path(self, item: Item, place: Place, name: str) -> str:
        path = f"{place.path}/{name}{place.suffix}"
        if path in self.taken:
            return self.free_path(item, place, f"{name}-{item.kind}")
        if item.tier != "user":
            self.taken.add(path)
        return path

    def report_twice(self, item: Item, placement: Placement) -> None:
        for host in placement.twice:
            self.gaps.report(Gap.LISTED_TWICE, host, "" if item.tier == "builtin" else item.id)

    def report_limits(self, item: Item, host: Target) -> None:
        for key in item.untranslated if host.dialect != item.written_for else ():
            self.gaps.report(Gap.LIMIT, host, f"{item.id}: {key}")

    def write(self, item: Item, place: Place, path: str, fields: dict[str, Any], body: str) -> None:
        """Empty text and None leave a key out."""
        fields = {key: value for key, value in fields.items() if value is not None and value != ""}
        origin = item.span.path
        shown = origin if origin.isprintable() and "---" not in origin else item.id
        text = render(target(place.host).format(place.kind).layout, fields=fields, body=body, origin=shown)
        self.outputs.append(File(path, text.encode(), local=item.tier == "user", origin=origin))

    def settings(self, path: str) -> dict[str, Any]:
        """What a JSON file of the project holds now."""
        try:
            return dict(JsonDocument((self.root / path).read_text(encoding="utf-8-sig")).data)
        except (OSError, UnicodeDecodeError, DocumentError):
            return {}  # absent, or in a state that sync will name

    def settings_file(self, host: Target, path: str, local: bool = False) -> str:
        """The name under which the project keeps a settings file that is about to get an entry."""
        names = host.settings.files
        if path in names or local:
            if not local:
                path = next((name for name in names if (self.root / name).exists()), path)
            for key, value in host.settings.defaults.items():
                self.outputs.append(Entry(path, (key,), value, local, default=True))
        return path


def adopted_places(item: Item) -> dict[Place, str]:
    """The files that an imported item goes back to, whichever hosts are in use: they were the user's."""
    places = ((place_holding(path), path) for path in item.adopted_from)
    return {place: path for place, path in places if place and place.kind == item.kind}


@cache
def first_places(hosts: tuple[Target, ...], kind: Kind) -> tuple[Place, ...]:
    """Each host's preferred folder, under the name of the first host that has it."""
    own = (host.places[kind][0] for host in hosts if host.places[kind])
    return tuple(dict.fromkeys(place_holding(place.path + "/") or place for place in own))
