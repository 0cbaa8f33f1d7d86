"""Facts that the policy declares and another program supplies, such as the state of CI."""

from __future__ import annotations

import os
import time

from construct_evaluator.model.marks import MAX_ARGUMENT, OPTION_STARTS, as_operand, filled, parameters_of
from construct_evaluator.model.truth import Unknown
from construct_evaluator.state.folder.location import state_path
from construct_evaluator.state.notes import ANSWERS_KEPT, load, try_save
from construct_evaluator.system import jsonio
from construct_evaluator.system.checkouts import find_checkout
from construct_evaluator.system.environment import colourless
from construct_evaluator.system.files import age, change_stamp, key_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.bundle.policy import Bundle

# For all the facts of one event together, so that slow tools cannot run the hook into its deadline.
MAX_SECONDS = 5.0
MAX_OUTPUT = 1024 * 1024


class OutsideFacts:
    """Each fact is parsed JSON, else text, else unknown with the cause. It is asked for once per event."""

    def __init__(self, root: str, project: str, bundle: Bundle) -> None:
        self._root, self._project = root, project
        self._declared = (bundle.section("records") or {}).get("fact", {})
        self._values: dict[str, Any] = {}
        self._seconds_left = MAX_SECONDS

    def value(self, name: str, *arguments: Any) -> Any:
        for argument in arguments:
            if isinstance(argument, Unknown):
                return argument
        key = repr((name, arguments))
        if key not in self._values:
            said = self._answer(name, arguments)
            self._values[key] = said["value"] if "value" in said else Unknown(f"{name} ({said['cause']})")
        return self._values[key]

    def _answer(self, name: str, arguments: tuple[Any, ...]) -> Any:
        fact = self._declared.get(name)
        if fact is None:
            return {"cause": "it is not declared"}
        given = dict(zip(parameters_of(fact), arguments))
        try:
            argv = _filled_in(fact["run"], given, self._root)
        except ValueError as error:
            return {"cause": str(error)}
        path = state_path(self._project, "facts", key_of(self._root, name, *map(repr, arguments)))
        # An answer about a file lasts only while the file is as it was.
        key = key_of(*argv, *(_stamp(self._root, argument) for argument in arguments))
        cached = load(path) if fact["cache"] else None
        if cached and cached["key"] == key and age(cached["time"], time.time()) < fact["cache"]:
            return cached
        if self._seconds_left <= 0:
            return {"cause": "other facts used up the time"}
        answer = self._ask(argv, fact)
        # A failure is kept too, or a machine that is offline would wait on every call.
        if fact["cache"]:
            try_save(path, {**answer, "key": key, "time": time.time()}, ANSWERS_KEPT)
        return answer

    def _ask(self, argv: list[str], fact: dict[str, Any]) -> dict[str, Any]:
        from construct_evaluator.system.processes import ProcessError, run

        started = time.monotonic()
        seconds = round(min(fact["timeout"], self._seconds_left), 2)
        try:
            finished = run(argv, self._root, timeout=seconds, env=colourless(), limit=MAX_OUTPUT)
        except ProcessError as error:
            return {"cause": str(error)}
        finally:
            self._seconds_left -= time.monotonic() - started
        if finished.status not in fact["exits"]:
            return {"cause": f"`{argv[0]}` exited {finished.status}"}
        text = finished.output.decode("utf-8-sig", "replace").strip()
        try:
            return {"value": jsonio.loads(text)}
        except ValueError:
            return {"value": text}


def _stamp(root: str, argument: Any) -> str:
    try:
        return repr(change_stamp(os.stat(os.path.join(root, str(argument)))))
    except (OSError, ValueError):
        return ""


def _filled_in(words: list[str], given: dict[str, Any], root: str) -> list[str]:
    """Raises ValueError with the cause."""
    values = {name: _as_argument(name, value) for name, value in given.items()}
    for name in ("commit", "branch"):
        if name not in values and any(f"{{{name}}}" in word for word in words):
            checkout = find_checkout(root)
            value = checkout and (checkout.branch() if name == "branch" else checkout.commit())
            if not isinstance(value, str) or not value or value.startswith("-"):
                raise ValueError("no branch or commit is checked out")
            values[name] = value
    argv = [filled(word, values) for word in words]
    for word, argument in zip(words, argv) if given else ():
        if argument.startswith(OPTION_STARTS) and not word.startswith(OPTION_STARTS):
            raise ValueError("an argument would pass for an option")
    return argv


def _as_argument(name: str, value: Any) -> str:
    if value is None or isinstance(value, (list, tuple, dict)):
        raise ValueError(f"its `{name}` is neither text nor a number")
    text = value if isinstance(value, str) else jsonio.dumps(value)
    if len(text) > MAX_ARGUMENT:
        raise ValueError(f"its `{name}` is longer than {MAX_ARGUMENT} characters")
    return as_operand(text) if name == "path" else text
