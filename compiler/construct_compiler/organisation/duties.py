"""What a compiled policy says about each specialist."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

Document = dict[str, Any]


@dataclass
class Duties:
    """Rules are in the bundle's form."""

    fences: list[Document] = field(default_factory=list)
    contracts: list[Document] = field(default_factory=list)
    teams: dict[str, Document] = field(default_factory=dict)


def duties_in(*bundles: Document | None) -> defaultdict[str, Duties]:
    duties: defaultdict[str, Duties] = defaultdict(Duties)
    for bundle in filter(None, bundles):
        for fence in bundle["fences"]:
            for specialist in fence["specialists"]:
                duties[specialist].fences.append(fence)
        for contract in bundle["contracts"]:
            for specialist in contract["producers"]:
                duties[specialist].contracts.append(contract)
        for name, team in teams_in(bundle).items():
            for specialist in (team["owner"], *team["members"]):
                duties[specialist].teams[name] = team
    return duties


def teams_in(*bundles: Document | None) -> dict[str, Document]:
    records = [bundle.get("records", {}) for bundle in bundles if bundle]
    return {name: team for kinds in records for name, team in kinds.get("team", {}).items()}
