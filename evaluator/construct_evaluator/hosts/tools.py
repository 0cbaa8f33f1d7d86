"""Lowers one tool call to effects, by the form that the host's table gives the tool."""

from __future__ import annotations

from construct_evaluator.effects import Effect
from construct_evaluator.globs import expand_braces
from construct_evaluator.hosts.calls import Call
from construct_evaluator.hosts.fields import listed, pick, pick_text
from construct_evaluator.paths import file_effect, resolve
from construct_evaluator.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.bundle import Bundle
    from construct_evaluator.events import Event
    from construct_evaluator.hosts.payloads import Payload
    from construct_evaluator.world import World


def describe_call(payload: Payload, event: Event, arguments: Any, bundle: Bundle, world: World) -> Call:
    is_mcp = payload.kind.get("mcp") or payload.text("server")
    form = None if is_mcp else _listed_form(payload.table, event.tool)
    if form is not None:
        return Call(event, arguments, form, bundle, world)
    from construct_evaluator.hosts.unlisted import describe

    effect, form = describe(payload, event, arguments, bundle)
    return Call(event, arguments, form, bundle, world, effect)


def lower_call(call: Call) -> list[Effect]:
    effects = [call.unlisted] if call.unlisted else []
    for key, lower in _LOWERINGS.items():
        if key in call.form:
            effects += lower(call)
    return effects


def _listed_form(table: dict[str, Any], tool: str) -> dict[str, Any] | None:
    if table.get("namespaced") and not tool.startswith(table["mcp"]["prefix"]):
        tool = next((name for name in (*table["tools"], *table["inert"]) if tool.endswith(name)), tool)
    return {} if tool in table["inert"] else table["tools"].get(tool)


def _run(call: Call) -> list[Effect]:
    from construct_evaluator.shell.lower import lower_command

    command = call.required("run")
    if words := pick(call.arguments, call.form.get("arguments")):
        import shlex

        command += " " + shlex.join(map(str, listed(words)))
    return lower_command(command, call.cwd, call.world, call.bundle.table("commands"))


def _read(call: Call) -> list[Effect]:
    return [file_effect("read", call.absolute(call.required("read")), call.world)]


def _search(call: Call) -> list[Effect]:
    """A search shows the text of whichever files match."""
    globs = _globs_in(listed(pick(call.arguments, call.form["names"])))
    effects = []
    for place in listed(pick(call.arguments, call.form["search"]) or "."):
        path = call.absolute(place)
        if call.world.kind(path) != "folder":
            effects.append(file_effect("read", path, call.world))
        elif not globs:
            effects.append(file_effect("read", path, call.world, extent="some"))
        else:
            effects += [_search_glob(path, glob, call.world) for glob in globs]
    return effects


def _globs_in(texts: list[str]) -> list[str]:
    """Some hosts take several globs in one text, parted by commas or spaces. An exclusion reads nothing."""
    spellings = [one for text in texts for one in expand_braces(text)]
    parts = [part for one in spellings for part in one.replace(",", " ").split()]
    return [glob for glob in dict.fromkeys(spellings + parts) if glob and glob[0] != "!"]


def _search_glob(folder: str, glob: str, world: World) -> Effect:
    parts = glob.split("/")
    fixed = next((index for index, part in enumerate(parts) if set(part) & set("*?[{")), len(parts))
    path = str(resolve("/".join(parts[:fixed]) or ".", folder, world))
    if world.kind(path) == "file":
        return file_effect("read", path, world)
    if world.kind(path) == "folder" and fixed == len(parts):
        return file_effect("read", path, world, extent="some")
    return file_effect(
        "read", folder if len(parts) == fixed else path, world, extent="some", names=parts[-1:]
    )


def _write(call: Call) -> list[Effect]:
    from construct_evaluator.hosts.edits import edit_effects

    return edit_effects(call)


def _move(call: Call) -> list[Effect]:
    path = call.absolute(call.required("moves"))
    extent = "tree" if call.world.kind(path) == "folder" else "file"
    return [file_effect("write", path, call.world, follow=False, action="rename", extent=extent)]


def _patch(call: Call) -> list[Effect]:
    from construct_evaluator.patches import patch_effects

    effects = patch_effects(call.required("patch"), call.cwd, call.world)
    # A host may understand a form that is not known here, and then the files are unknown too.
    return effects or [file_effect("write", Unknown("the files that the patch changes"), call.world)]


def _fetch(call: Call) -> list[Effect]:
    texts = [str(text) for text in listed(pick(call.arguments, call.form["fetch"]))]
    urls = [word.strip("<>()[]\"',.;") for text in texts for word in text.split() if "://" in word]
    unknown = [Effect("fetch", {"url": Unknown("the address")})]
    return [Effect("fetch", {"url": url}) for url in urls or texts] or unknown


def _dispatch(call: Call) -> list[Effect]:
    target = pick_text(call.arguments, call.form["dispatch"]) or call.form.get("default")
    text = pick_text(call.arguments, call.form["prompt"])
    return [Effect("dispatch", {"target": target or Unknown("the agent started"), "text": text})]


_LOWERINGS = {
    "run": _run,
    "read": _read,
    "search": _search,
    "write": _write,
    "moves": _move,
    "patch": _patch,
    "fetch": _fetch,
    "dispatch": _dispatch,
}
