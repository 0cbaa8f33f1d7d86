"""Lowers one tool call to effects, by the form that the host's table gives the tool."""

from __future__ import annotations

from construct_evaluator import jsonio
from construct_evaluator.effects import Effect
from construct_evaluator.events import BEFORE
from construct_evaluator.globs import expand_braces
from construct_evaluator.hosts.fields import PayloadError, listed, pick, pick_text
from construct_evaluator.paths import file_effect, resolve
from construct_evaluator.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.bundle import Bundle
    from construct_evaluator.events import Event
    from construct_evaluator.hosts.payloads import Payload
    from construct_evaluator.world import World

# The keys of a form that name the parts of the input which make a call the call that it is.
_TELLING = ("run", "arguments", "read", "search", "names", "fetch", "dispatch", "prompt")


class Call:
    __slots__ = ("arguments", "before", "bundle", "cwd", "form", "tool", "unlisted", "world")

    def __init__(self, payload: Payload, event: Event, arguments: Any, bundle: Bundle, world: World) -> None:
        self.tool = event.tool
        self.before = event.moment == BEFORE
        self.arguments = arguments
        self.bundle = bundle
        self.world = world
        self.unlisted: Effect | None = None
        is_mcp = payload.kind.get("mcp") or payload.text("server")
        form = None if is_mcp else _listed_form(payload.table, event.tool)
        if form is None:
            from construct_evaluator.hosts.unlisted import describe

            self.unlisted, form = describe(payload, event, arguments, bundle)
        if "write" in form and isinstance(arguments, str):
            form, self.arguments = {"patch": "text"}, {"text": arguments}
        elif "patch" in form and isinstance(arguments, str):
            self.arguments = {listed(form["patch"])[0]: arguments}
        self.form = form
        self.cwd = event.cwd
        if folder := pick_text(arguments, form.get("folder")):
            self.cwd = self.absolute(folder)

    def effects(self) -> list[Effect]:
        effects = [self.unlisted] if self.unlisted else []
        for key, lower in _LOWERINGS.items():
            if key in self.form:
                effects += lower(self)
        return effects

    def action(self) -> str:
        """Leaves out what a model rewords when it tries again, such as a command's description."""
        parts = [pick(self.arguments, self.form[key]) for key in _TELLING if key in self.form]
        return jsonio.dumps(
            [self.tool, self.cwd, self.arguments if self.unlisted or not parts else parts], True
        )

    def absolute(self, path: str) -> str:
        if path.startswith("file://"):
            from urllib.parse import unquote, urlsplit

            path = unquote(urlsplit(path).path)
        return str(resolve(path, self.cwd, self.world, tilde=True))

    def required(self, key: str, *sources: Any) -> str:
        """A part of the input without which the call cannot be judged."""
        for source in (*sources, self.arguments):
            value = pick(source, self.form[key])
            if isinstance(value, str):
                return value
        raise PayloadError(f"the `{self.tool}` call has no text under `{listed(self.form[key])[0]}`")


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
    given = [glob for glob in listed(pick(call.arguments, call.form["names"])) if glob and glob[0] != "!"]
    globs = [one for glob in given for one in expand_braces(glob)]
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
    from construct_evaluator.hosts.patches import patch_effects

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
