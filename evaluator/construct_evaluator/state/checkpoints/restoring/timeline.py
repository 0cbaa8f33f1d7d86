"""When calls ran, from the journal that all sessions share, and when files changed."""

from __future__ import annotations

import os

from construct_evaluator.state.checkpoints.restoring.plan import folders_above
from construct_evaluator.state.session.watches import activity
from construct_evaluator.system.files import key_of

# The clock that stamps files lags a little.
_TICK_SECONDS = 0.01


class Span:
    """One call. If its end was never reported, it lasts until its actor is next heard of."""

    def __init__(self, call: str, begin: float, reach: list[str]) -> None:
        self.call = call
        self.begin = begin
        self.reach = reach
        self.end = float("inf")
        self.has_ended = False

    def holds(self, moment: float) -> bool:
        return self.begin - _TICK_SECONDS <= moment <= self.end


class Timeline:
    def __init__(self, project: str) -> None:
        self._spans: list[Span] = []
        self._last_named: dict[str, Span] = {}
        by_call: dict[str, Span] = {}
        latest: dict[str, Span] = {}
        for text, actor, mark, call, reach in activity(project):
            moment = float(text)
            if actor in latest and mark != "watch":
                latest[actor].end = min(latest[actor].end, moment)
            if mark == "begin":
                latest[actor] = by_call[call] = Span(call, moment, reach.split(","))
                self._spans.append(latest[actor])
                self._last_named.update(dict.fromkeys(latest[actor].reach, latest[actor]))
            elif mark == "end" and call in by_call:
                by_call[call].end, by_call[call].has_ended = moment, True

    def span_of(self, call: str, since: float) -> Span | None:
        return next((span for span in self._spans if span.call == call and span.begin >= since), None)

    def scripts(self, root: str, since: float) -> list[Span]:
        """The calls that may have written anywhere in a work tree, oldest first."""
        tree = key_of(root)
        return [span for span in self._spans if span.begin >= since and tree in span.reach]

    def last_naming(self, path: str, root: str) -> Span | None:
        """The last call that was seen to write a file, or a folder of the project around it."""
        places = [path, *(folder for folder in folders_above(path) if len(folder) > len(root))]
        spans = filter(None, (self._last_named.get(key_of(place)) for place in places))
        return max(spans, key=lambda span: span.begin, default=None)


def changed_at(path: str) -> float:
    """For what is gone, the latest that it can have gone."""
    return next(
        os.lstat(place).st_ctime
        for place in (path, *folders_above(path)[::-1], "/")
        if os.path.lexists(place)
    )
