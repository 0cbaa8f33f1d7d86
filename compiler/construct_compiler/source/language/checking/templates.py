"""Templates in the bundle's form: `["join", part...]`, where a part is fixed text or a value."""

from typing import Any

from construct_evaluator.model.texts import as_text

# Parameters that read their text as a pattern, and of which kind.
_READ_AS = {
    **dict.fromkeys(("globs", "since", "among", "patterns", "commands", "others", "options"), "glob"),
    "expression": "regex",
}


def joined(parts: list[str | list[Any]]) -> list[Any]:
    """A constant if every part is one, so that it is checked as a plain string is."""
    nodes: list[list[Any]] = []
    for part in parts:
        node = ["const", part] if isinstance(part, str) else part
        if node[0] != "const":
            nodes.append(node)
        elif nodes and nodes[-1][0] == "const":
            nodes[-1] = ["const", nodes[-1][1] + as_text(node[1])]
        else:
            nodes.append(["const", as_text(node[1])])
    if all(node[0] == "const" for node in nodes):
        return nodes[0] if nodes else ["const", ""]
    return ["join", *nodes]


def for_parameter(parameter: str, node: list[Any]) -> list[Any]:
    """In a glob or a regular expression, a template's values match only themselves."""
    if parameter not in _READ_AS or node[0] not in ("join", "list"):
        return node
    if node[0] == "list":
        return ["list", *(for_parameter(parameter, item) for item in node[1:])]
    return [
        "join",
        *(one if one[0] == "const" else ["escaped", _READ_AS[parameter], one] for one in node[1:]),
    ]
