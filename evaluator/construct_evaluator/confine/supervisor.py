"""The process that answers a confined command's system calls, for as long as anything that it started lives.

If it dies, each call that would have waited fails. So nothing is ever let through unjudged.
"""

from __future__ import annotations

import errno
import gc
import os
import select

from construct_evaluator.confine.kernel.calls import calls_of
from construct_evaluator.confine.kernel.listener import answer, next_call, processor
from construct_evaluator.confine.kernel.requests import program_of, read_request
from construct_evaluator.system.files import read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.confine.judging.actor import Confinement
    from construct_evaluator.confine.judging.referee import Referee
    from construct_evaluator.confine.kernel.listener import Call
    from construct_evaluator.confine.kernel.requests import Request
    from construct_evaluator.confine.refusals import Refusals

# `running.py` sends the command's id, and later this. It gets this back if the supervisor must stay.
ENDED = b"."
_SIGKILL = 9


class Supervisor:
    def __init__(self, confinement: Confinement, listener: int, bubblewrap: str) -> None:
        self._confinement = confinement
        self._listener = listener
        self._calls = calls_of(processor())
        self._setting_up = os.path.realpath(bubblewrap)
        self._judges: tuple[Referee, Refusals] | None = None

    def serve(self, news: int, reply: int) -> None:
        os.setsid()  # What the terminal sends is for the command.
        _let_go_of(0, 1)
        poller = select.poll()
        poller.register(self._listener, select.POLLIN)
        poller.register(news, select.POLLIN)
        heard = b""
        while True:
            ready = dict(poller.poll())
            if ready.get(self._listener, 0) & select.POLLIN:
                self._answer_next()
            elif self._listener in ready:
                return self._finish()
            if news not in ready:
                continue
            more = os.read(news, 64)
            heard += more
            if more and not heard.endswith(ENDED):
                continue
            poller.unregister(news)
            if heard.isdigit():
                _kill(int(heard))  # `exec` was killed, and its command must not outlive it.
            elif not any(events & select.POLLHUP for _, events in poller.poll(0)):
                # Something goes on in the background. Whoever reads our output must not wait for us.
                self._finish()
                _let_go_of(2)
                if more:
                    os.write(reply, ENDED)

    def _answer_next(self) -> None:
        call = next_call(self._listener)
        if call is None:
            return
        try:
            error = self._error_for(call)
        except OSError as failure:
            error = failure.errno or errno.EACCES
        answer(self._listener, call, error)

    def _error_for(self, call: Call) -> int:
        if self._setting_up and program_of(call.process) == self._setting_up:
            return 0
        self._setting_up = ""
        request = read_request(call, *self._calls[call.number])
        if request.paths in ([None], ["/dev/null"], ["/dev/tty"]):
            return 0  # Most commands write nothing else, and so never load the rest.
        referee, refusals = self._judges = self._judges or self._load_judges()
        findings = referee.objections(request)
        if findings and not _does_without(request):
            refusals.tell(findings)
        return errno.EACCES if findings else 0

    def _load_judges(self) -> tuple[Referee, Refusals]:
        from construct_evaluator.confine.judging.referee import Referee
        from construct_evaluator.confine.refusals import Refusals

        referee, refusals = Referee(self._confinement), Refusals(self._confinement)
        # From here on this may run for hours. What is loaded stays, so no collection need look at it.
        gc.freeze()
        gc.enable()
        return referee, refusals

    def _finish(self) -> None:
        if self._judges:
            referee, refusals = self._judges
            refusals.set_aside(referee.paths.scratch)
            refusals.finish()


def _does_without(request: Request) -> bool:
    """Python goes on if it may not keep its compiled code, and so does Construct's own git hook."""
    is_a_cache = all("/__pycache__" in (path or "") for path in request.paths)
    return is_a_cache or b"/evaluator.cxar\0" in read_bytes(f"/proc/{request.process}/cmdline")


def _let_go_of(*streams: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in streams:
        os.dup2(nothing, stream)


def _kill(process: int) -> None:
    try:
        os.kill(process, _SIGKILL)
    except ProcessLookupError:
        pass
