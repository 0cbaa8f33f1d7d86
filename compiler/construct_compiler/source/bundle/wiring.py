"""The table by which a hook tells whether an edit of a host's settings leaves our hooks on."""

from functools import cache
from typing import Any

from construct_compiler.source.host_tables.raw import health_table, hook_table, host_names
from construct_compiler.source.host_tables.settings_files import settings_files
from construct_evaluator.content.formats.schemas import folded


@cache
def wiring_table() -> dict[str, Any]:
    """A row for each file that holds our hooks beside the user's own settings."""
    switches = [switch for host in host_names() for switch in health_table(host).get("switches", ())]
    table = {}
    for host in host_names():
        wiring = hook_table(host).get("wiring", {})
        for file in settings_files(host):
            if file.path in (wiring.get("file"), wiring.get("local_file")) and not wiring.get("whole_file"):
                table[file.path] = {
                    "schema": folded(file.load_schema(), _fatal_part),
                    "refuses": list(file.refuses),
                    "max_bytes": file.max_bytes,
                    "switches": [[one["keys"], one["when"]] for one in switches if file.path in one["files"]]
                    + wiring.get("former_switches", []),
                    "variables": wiring.get("fragile_variables", []),
                    "in_place": wiring.get("trusted_by_position", False),
                }
    return table


def _fatal_part(schema: dict[str, Any]) -> dict[str, Any]:
    """Only the demands over which the host drops the whole file. Any other has a `code`."""
    if isinstance(schema.get("code"), str):
        return {}
    return {key: part for key, part in schema.items() if key not in ("shared", "advice")}
