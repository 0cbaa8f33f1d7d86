"""Concrete events around a rule, for what the solver does not model: whole folders and packets."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from construct_compiler.analysis.regular import example_path
from construct_compiler.analysis.texts import WORLD, rooted
from construct_compiler.testing.trials import Deed, Trial
from construct_evaluator.effects import FILE_EFFECTS
from construct_evaluator.rules.contracts import SIDES
from construct_evaluator.rules.packets import PacketError, packet_in

_MAX_FOLDERS = 30
_MAX_PRODUCERS = 4


def folder_probes(rule: dict[str, Any]) -> Iterator[Trial]:
    """An action on each folder above a file that a gate or a fence names."""
    return islice(_folders(rule), _MAX_FOLDERS)


def _folders(rule: dict[str, Any]) -> Iterator[Trial]:
    agent = rule.get("specialists", [None])[0]
    lines = [line for line in rule.get("on") or rule["lines"] if line["effect"] in FILE_EFFECTS]
    for line in lines:
        for segments in (one for glob in line["patterns"] or () for one in rooted(glob)):
            file = folder = example_path(segments)
            facts = {"extent": "tree", **({"action": "delete"} if line["effect"] == "write" else {})}
            while (folder := folder.rpartition("/")[0]).count("/") > 1:
                deed = Deed(line["effect"], WORLD.relative(folder) or folder, facts=facts)
                yield Trial(deed, agent, files={WORLD.relative(file) or file: ""})


def packet_probes(
    contract: dict[str, Any], tests: list[Trial], siblings: list[tuple[dict[str, Any], list[Trial]]]
) -> Iterator[Trial]:
    """Packets that are nearly right. `siblings` are all the contracts, each with its tests.

    One packet must satisfy all of a producer's contracts, so each probe is laid over one that fits the rest.
    """
    for kind, (side, _) in SIDES.items():
        for producer in contract["producers"][:_MAX_PRODUCERS]:
            subject, agent = (None, producer) if kind == "stop" else (producer, None)
            shared = [(one, found) for one, found in siblings if producer in one["producers"]]
            fields = {
                name: field for one, _ in shared if one[side] for name, field in one[side]["fields"].items()
            }
            bare = Trial(Deed(kind, subject, json.dumps(_filled({"fields": fields}))), agent)
            grounds = [
                _over(bare, one)
                for other, found in shared
                if other["id"] != contract["id"]
                for one in found
                if one.deed.kind == kind
            ]
            own = [bare, *(one for one in tests if one.deed.kind == kind)]
            yield replace(bare, deed=Deed(kind, subject, "Done."))
            yield from (_over(bare, one) for one in own)
            for one in own:
                yield from _varied(_over(bare, one), contract[side] or {"fields": {}})
            yield from (_over(ground, one) for ground in grounds for one in own)


def _packet(trial: Trial) -> dict[str, Any]:
    try:
        return packet_in(trial.deed.text or "") or {}
    except PacketError:
        return {}


def _over(ground: Trial, top: Trial) -> Trial:
    return replace(
        ground,
        deed=replace(ground.deed, text=json.dumps(_packet(ground) | _packet(top))),
        given={**ground.given, **top.given},
        files={**ground.files, **top.files},
        history=ground.history + top.history,
    )


def _varied(trial: Trial, shape: dict[str, Any]) -> Iterator[Trial]:
    for varied in _variants(_packet(trial), shape):
        yield replace(trial, deed=replace(trial.deed, text=json.dumps(varied)))


def _filled(shape: dict[str, Any]) -> Any:
    if "fields" in shape:
        return {name: _filled(field) for name, field in shape["fields"].items() if not field.get("optional")}
    if "choices" in shape:
        return shape["choices"][0]
    return {"number": 1, "bool": True}.get(shape["type"], "x") if "type" in shape else []


def _variants(value: Any, shape: dict[str, Any]) -> Iterator[Any]:
    """The value with one part of it missing, of another type, or of another choice."""
    if "fields" in shape:
        value = value if isinstance(value, dict) else _filled(shape)
        for name, field in shape["fields"].items():
            yield {key: item for key, item in value.items() if key != name}
            yield from ({**value, name: other} for other in _variants(value.get(name), field))
    elif "items" in shape:
        item = value[0] if isinstance(value, list) and value else _filled(shape["items"])
        yield from ([other] for other in (item, *_variants(item, shape["items"])))
    yield from shape.get("choices", ["x", "*", 0, False, []])
