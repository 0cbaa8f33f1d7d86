"""What a host reported, in words that are the same for every host."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from construct_evaluator.model.effects import Effect

START = "start"
PROMPT = "prompt"
BEFORE = "before"
AFTER = "after"
AGENT_START = "agent-start"
AGENT_STOP = "agent-stop"
STOP = "stop"


class Event:
    """One moment of a session.

    host      The host that is really running, whichever host's file held the hook.
    moment    One of the constants above. BEFORE and AFTER surround a tool call.
    session   The top-level session, inside a subagent too.
    cwd       The absolute folder that the call runs in.
    effects   What the call does. AFTER repeats BEFORE's effects, without file contents.
              START, PROMPT and both stops carry one effect of their own kind; AGENT_START has none.
    agent     The acting agent's name. Empty for a plain main agent, and where the host does not say.
    agent_id  One run of a subagent. Empty for the main agent, even a named one.
    tool      The host's name for the tool.
    action    The tool, its folder and its input as text: equal exactly when the same thing is tried
              again. It may be large and hold secrets, so store only a digest.
    command   The command line of a shell call as it was typed, secrets and all.
    arguments The tool's input, as the host sent it.
    skill     The skill that the call loads.
    sent      A text that the call hands to a session, where it may come back as a prompt.
    typed     At PROMPT, the text without the parts that the host marks as its own.
    call_id   Pairs BEFORE with AFTER. Empty on a host that has none: pair by `action` there.
    delivery  Where one event can reach the hook twice, a digest that is equal for both arrivals.
    status    At AFTER, the exit status: 0 for success, None when the host does not report it.
    running   At AFTER, whether the command goes on in the background. It then has no status.
    can_ask   Whether the host can put a question to a person at this moment.
    """

    def __init__(
        self,
        host: str,
        moment: str,
        session: str,
        cwd: str,
        effects: list[Effect],
        *,
        agent: str = "",
        agent_id: str = "",
        tool: str = "",
        call_id: str = "",
        can_ask: bool = False,
    ) -> None:
        self.host = host
        self.moment = moment
        self.session = session
        self.cwd = cwd
        self.effects = effects
        self.agent = agent
        self.agent_id = agent_id
        self.tool = tool
        self._action: str | Callable[[], str] = ""
        self.command = self.skill = self.sent = self.typed = ""
        self.arguments: object = None
        self.call_id = call_id
        self.delivery = ""
        self.status: int | None = None
        self.running = False
        self.can_ask = can_ask

    def dispatched(self) -> list[str]:
        """The specialists that the call starts, as far as it names them."""
        targets = (effect.subject for effect in self.effects if effect.kind == "dispatch")
        return [target for target in targets if isinstance(target, str)]

    def with_effects(self, effects: list[Effect]) -> Event:
        copy = Event.__new__(Event)
        vars(copy).update(vars(self), effects=effects)
        return copy

    @property
    def action(self) -> str:
        """Worded on first use: most calls never need it, and it may hold a whole file."""
        if callable(self._action):
            self._action = self._action()
        return self._action

    @action.setter
    def action(self, action: str | Callable[[], str]) -> None:
        self._action = action
