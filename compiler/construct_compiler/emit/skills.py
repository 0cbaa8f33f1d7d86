"""Emits skills, whose format all hosts share."""

from functools import cache

from construct_compiler.corpus.model import Item, Skill, SkillFile
from construct_compiler.diagnostics import Diagnostic, Failure, file_span
from construct_compiler.emit.emission import Emission, adopted_places, first_places
from construct_compiler.emit.placement import choose
from construct_compiler.emit.targets import Place, Target, target
from construct_compiler.outputs import File

_DESCRIPTION_LENGTH = 200


@cache
def skill_places(hosts: tuple[Target, ...]) -> tuple[Place, ...]:
    """A host's second folder is a candidate too, since fewer other hosts may read it."""
    seconds = (place for host in hosts for place in host.places["skill"][1:2])
    return (*first_places(hosts, "skill"), *seconds)


def summary(item: Item) -> str:
    """Hosts skip a skill that has no description, so its first line stands in."""
    lines = (line.strip("# \t") for line in item.body.split("\n"))
    return item.description or next(filter(None, lines), item.id)[:_DESCRIPTION_LENGTH]


def emit_skill(emission: Emission, skill: Skill) -> None:
    hosts, adopted = emission.hosts_for(skill), adopted_places(skill)
    placement = choose("skill", hosts, skill_places(hosts), tuple(adopted))
    emission.report_twice(skill, placement)
    contents = [_read(skill, file) for file in skill.files]
    for place in placement.places:
        path = adopted.get(place) or f"{place.path}/{skill.id}/SKILL.md"
        # Some hosts go by the folder and some by `name`, so the two are made to agree.
        fields = {"name": skill.name if place in adopted else skill.id, "description": summary(skill)}
        fields |= skill.native[skill.written_for] | skill.native.get(target(place.host).dialect, {})
        emission.write(skill, place, path, fields, skill.body)
        for file, (origin, content) in zip(skill.files, contents, strict=True):
            copy = f"{path.rpartition('/')[0]}/{file.path}"
            emission.outputs.append(File(copy, content, file.executable, skill.tier == "user", origin))


def _read(skill: Skill, file: SkillFile) -> tuple[str, bytes]:
    origin = f"{skill.span.path.rpartition('/')[0]}/{file.path}"
    try:
        return origin, file.source.read_bytes()
    except OSError as error:
        message = f"the file cannot be read: {error.strerror}"
        raise Failure(Diagnostic("unreadable-file", message, file_span(origin))) from None
