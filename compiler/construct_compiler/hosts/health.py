"""Settings, in the project or the home folder, with which a host silently runs none of our hooks."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from construct_compiler.diagnostics import Diagnostic, Source
from construct_compiler.formats.documents import Document, open_document
from construct_compiler.formats.json_document import Steps
from construct_compiler.formats.text import BOM, MISSING, DocumentError, decode, dotted, value_at
from construct_compiler.hosts.targets import target
from construct_compiler.resources import TARGETS, read_builtin
from construct_evaluator.content.jsonc import blank_extras

_TYPES: dict[str, Any] = {"string": str, "object": dict, "array": list, "number": int | float}


class HostSettings:
    """One host's settings as its `health.yaml` describes them."""

    def __init__(self, host: str, root: str) -> None:
        file = TARGETS / host / "health.yaml"
        self.table: dict[str, Any] = read_builtin(file) if file.exists() else {}
        self.title, self.root = target(host).title, root

    def place(self, path: str) -> Path:
        if not path.startswith("~/"):
            return Path(self.root, path)
        home = self.table["home"]
        folder = os.environ.get(home.get("variable", "")) or Path.home() / home["folder"]
        return Path(folder, path.removeprefix(f"~/{home['folder']}").lstrip("/"))

    def document(self, path: str) -> "Document | None":
        with suppress(OSError, DocumentError):
            return open_document(path, decode(self.place(path).read_bytes()))
        return None

    def switched(self, switch: dict[str, Any]) -> "tuple[str, Document] | None":
        """The file in which a switch is set. Of its files, the first that has the key decides."""
        for path in switch["files"]:
            document = self.document(path)
            value = value_at(document.data, switch["keys"]) if document else MISSING
            if document and value is not MISSING:
                is_set = switch["when"] in value if isinstance(value, list) else value is switch["when"]
                return (path, document) if is_set else None
        return None

    def disabled(self, with_home: bool) -> Iterator[Diagnostic]:
        for path in self.table.get("strict_json", ()):
            if document := self.document(path):
                yield from self._malformed(path, document)
        for switch in self.table.get("switches", ()):
            files = [path for path in switch["files"] if with_home or not path.startswith("~/")]
            if found := self.switched({**switch, "files": files}):
                keys = tuple(switch["keys"])
                yield self._off(
                    *found, found[1].offset(keys), f"`{dotted(keys)}` is set", "remove that setting"
                )

    def _malformed(self, path: str, document: Any) -> Iterator[Diagnostic]:
        text = document.text.replace(BOM, " ", document.text.startswith(BOM))
        if (plain := blank_extras(text)) != text:
            extra = next(offset for offset, char in enumerate(text) if char != plain[offset])
            yield self._off(
                path, document, extra, f"`{path}` has a comment or a trailing comma", "make it strict JSON"
            )
        for key in document.data:
            if key not in self.table.get("only_keys", [key]):
                yield self._off(
                    path, document, document.offset((key,)), f"`{path}` has the key `{key}`", "remove it"
                )
        for pattern, kind in self.table.get("types", {}).items():
            for steps, value in _matching(document.data, pattern.split("."), ()):
                if not isinstance(value, _TYPES[kind]):
                    cause = f"`{steps[-1]}` in `{path}` has the wrong type"
                    yield self._off(path, document, document.offset(steps), cause, f"make it a JSON {kind}")

    def _off(self, path: str, document: Document, offset: int, cause: str, advice: str) -> Diagnostic:
        message = f"{self.title} will not run Construct's hooks, because {cause}"
        return Diagnostic(
            "hooks-disabled", message, Source(path, document.text).span(offset), advice, hide_text=True
        )


def disabled_hooks(root: str, hosts: Iterable[str], with_home: bool = True) -> list[Diagnostic]:
    return [diagnostic for host in hosts for diagnostic in HostSettings(host, root).disabled(with_home)]


def project_settings(root: str, hosts: Iterable[str]) -> set[str]:
    """The project's files that `disabled_hooks` reads."""
    tables = [HostSettings(host, root).table for host in hosts]
    lists = [
        *(table.get("strict_json", ()) for table in tables),
        *(switch["files"] for table in tables for switch in table.get("switches", ())),
    ]
    return {path for paths in lists for path in paths if not path.startswith("~/")}


def _matching(value: Any, pattern: list[str], steps: Steps) -> Iterator[tuple[Steps, Any]]:
    if not pattern:
        yield steps, value
    elif isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if pattern[0] in ("*", step):
                yield from _matching(inner, pattern[1:], (*steps, step))
