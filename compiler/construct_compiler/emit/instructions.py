"""Which host reads which instruction file, once Construct has written its block into each."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from construct_compiler.corpus.model import Rule
from construct_compiler.emit.emission import Emission
from construct_compiler.formats.blocks import without_block
from construct_compiler.formats.text import DocumentError
from construct_compiler.hosts.targets import HOSTS, Place, Target, target
from construct_compiler.outputs import Item

SHARED_FILE = "AGENTS.md"


@cache
def instruction_files() -> dict[str, Place]:
    """Every host's instruction files, each under the first host that has it."""
    places: dict[str, Place] = {}
    for host in map(target, HOSTS):
        for name in (host.instructions.file, *host.instructions.legacy):
            places.setdefault(name, Place(host.id, "instructions", name))
    return places


def instruction_place(name: str) -> Place:
    return instruction_files()[name]


def is_include(line: str) -> bool:
    return line.strip() in (f"@{SHARED_FILE}", f"@./{SHARED_FILE}")


@dataclass(frozen=True)
class Reading:
    hosts: tuple[Target, ...]
    # (host, file): it reads this file too, through an include, a link or its settings.
    extra: frozenset[tuple[Target, str]]
    # Files whose block starts with a line that includes another.
    includes: tuple[tuple[str, str], ...]
    # Files kept equal to the shared one: a host that reads several loads equal files once.
    mirrors: tuple[str, ...]

    def loads(self, host: Target, place: Place) -> bool:
        return host.loads(place) or (host, place.path) in self.extra

    def loads_nested(self, host: Target, place: Place) -> bool:
        if place.kind == "instructions":
            return host.instructions.nested and place.path == host.instructions.file
        return host.loads(place)

    def readers(self, name: str) -> list[Target]:
        return [host for host in self.hosts if self.loads(host, instruction_place(name))]

    def files_for(self, hosts: tuple[Target, ...]) -> list[str]:
        """The fewest instruction files that reach these hosts."""
        names = dict.fromkeys(host.instructions.file for host in hosts)
        shared = SHARED_FILE in names or any(name in self.mirrors for name in names)
        reached = self.readers(SHARED_FILE) if shared else []
        own = (host.instructions.file for host in hosts if host not in reached)
        return list(dict.fromkeys([SHARED_FILE, *own] if reached else own))


def adopted_files(rule: Rule) -> dict[Place, str]:
    """The instruction files that an imported rule goes back to."""
    places = (
        (instruction_files().get(path.removeprefix(f"{rule.folder}/")), path) for path in rule.adopted_from
    )
    return {place: path for place, path in places if place}


def plan_reading(emission: Emission, rules: list[Rule]) -> Reading:
    hosts, root = emission.hosts, emission.root
    adopted = {path for rule in rules for path in rule.adopted_from}
    written = {host.instructions.file for host in hosts}
    # An imported file's text is a rule by now, though it stays on disk until this sync is done.
    own = {name: "" if name in adopted else _own_text(root / name) for name in instruction_files()}
    read_too = {name for host in hosts for name in host.instructions.reads}
    extra: set[tuple[Target, str]] = set()
    includes, mirrors = [], []
    for host in hosts:
        name, fallback = host.instructions.file, host.instructions.fallback
        linked = [other for other in written - {name} if (root / other).resolve() == (root / name).resolve()]
        # Creating the host's file would hide the one that it has been reading in its place.
        hides = fallback and own[fallback] and not own[name] and name not in adopted
        if linked:
            extra |= {(host, other) for other in linked}
            if SHARED_FILE in linked:
                mirrors.append(name)
        elif own[name] and includes_shared(root / name):
            extra.add((host, SHARED_FILE))
        elif hides:
            extra.add((host, fallback))
            if key := host.settings.instructions_key:
                settings = emission.settings_file(host, host.settings.files[0])
                emission.outputs.append(Item(settings, (key,), fallback))
            else:
                includes.append((name, host.instructions.include))
        elif name in read_too and not any(own[one] or one in adopted for one in (name, SHARED_FILE)):
            extra.add((host, SHARED_FILE))
            mirrors.append(name)
    return Reading(hosts, frozenset(extra), tuple(includes), tuple(mirrors))


def includes_shared(file: Path) -> bool:
    return any(map(is_include, _own_text(file).split("\n")))


def _own_text(file: Path) -> str:
    """What the user wrote in an instruction file, outside Construct's block."""
    try:
        return without_block(file.read_text(encoding="utf-8-sig", errors="replace")).strip()
    except (OSError, DocumentError):
        return ""  # absent, or in a state that sync will name
