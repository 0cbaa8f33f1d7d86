"""Copies a host's hook entries into its git-ignored settings, which a clone does not bring along."""

from __future__ import annotations

import os

from construct_evaluator import jsonio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.bundle import Bundle

_OURS = "construct_evaluator/launcher.sh"


def lacks_hooks(root: str, wiring: dict[str, Any]) -> bool:
    try:
        return bool(_missing(root, wiring))
    except (OSError, ValueError):
        return True


def install(root: str, bundle: Bundle) -> list[str]:
    """One line for each file changed. Raises OSError, or ValueError for a file that is not plain JSON."""
    import json

    changes = []
    for host in bundle.section("hosts") or ():
        wiring = bundle.table("hosts")[host].get("wiring", {})
        if missing := _missing(root, wiring):
            path = os.path.realpath(f"{root}/{wiring['local_file']}")
            settings = _read(path)
            for event, entry in missing:
                settings.setdefault("hooks", {}).setdefault(event, []).append(entry)
            _ignore(root, wiring["local_file"])
            with open(f"{path}.{os.getpid()}", "w", encoding="utf-8") as file:
                if os.path.exists(path):
                    os.chmod(file.name, os.stat(path).st_mode)
                file.write(json.dumps(settings, indent=2, ensure_ascii=False) + "\n")
            os.replace(file.name, path)
            changes.append(f"added the hooks to {wiring['local_file']}")
    return changes


def _missing(root: str, wiring: dict[str, Any]) -> list[tuple[str, Any]]:
    if "local_file" not in wiring:
        return []
    shared, local = (_read(f"{root}/{wiring[key]}").get("hooks", {}) for key in ("file", "local_file"))
    return [
        (event, entry)
        for event, entries in shared.items()
        for entry in entries
        if _OURS in str(entry) and entry not in local.get(event, ())
    ]


def _read(path: str) -> dict[str, Any]:
    try:
        with open(path, encoding="utf-8") as file:
            settings = jsonio.loads(file.read().removeprefix("\ufeff").strip() or "{}")
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise ValueError(f"{path} is not plain JSON: {error}") from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(entries, list) for entries in hooks.values()):
        raise ValueError(f"{path} does not hold a list of hooks for each event")
    return dict(settings)


def _ignore(root: str, path: str) -> None:
    from construct_evaluator.checkouts import find_checkout

    checkout = find_checkout(root)
    if checkout and not checkout.ignores(f"{root}/{path}"):
        os.makedirs(f"{checkout.common_dir}/info", exist_ok=True)
        with open(f"{checkout.common_dir}/info/exclude", "a", encoding="utf-8") as file:
            file.write(f"\n**/{path}\n")
