"""One self-contained page. Users' text goes in as JSON, and the script only ever sets it as text."""

import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

from construct_compiler.authoring.confinement import rules_on_scripts
from construct_compiler.authoring.report.access import Access, Cell
from construct_compiler.authoring.report.files import project_files
from construct_compiler.authoring.report.overview import overview
from construct_compiler.source.compile import Compilation

_HERE = Path(__file__).parent


def report_data(compilation: Compilation) -> dict[str, Any]:
    """`files` pairs each path with an index into `rows`, which has one cell for each of `agents`."""
    access = Access(compilation)
    rows: dict[tuple[Cell, ...], int] = {}
    paths = project_files(str(compilation.project.root))
    files = [(path, rows.setdefault(access.of(path), len(rows))) for path in paths]
    return {
        **overview(compilation),
        "scripts": rules_on_scripts(compilation.bundle, access.world.today()),
        "agents": access.agents,
        "rows": list(rows),
        "files": files,
    }


def as_page(data: dict[str, Any]) -> str:
    style, script, page = (
        (_HERE / name).read_text(encoding="utf-8") for name in ("page.css", "page.js", "page.html")
    )
    digest = b64encode(sha256(script.encode()).digest()).decode()
    embedded = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return page.format(style=style, script=script, digest=digest, data=embedded)
