"""One actor's confinement. It is worked out from the bundle when a command starts, so none is stored."""

from __future__ import annotations

import os

from construct_evaluator.bundle.format import USER_BUNDLE
from construct_evaluator.confine.judging.places import Places
from construct_evaluator.confine.judging.rules import Held
from construct_evaluator.confine.kernel.mounts import HIDDEN, READ_ONLY, WRITABLE
from construct_evaluator.state.folder.location import tree_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from construct_evaluator.state.disk import LiveWorld


class Confinement:
    """`wrapping.confined` explains the options."""

    def __init__(
        self,
        world: LiveWorld,
        agent: str | None,
        writable: Sequence[str] = (),
        all_trees: bool = True,
        keep_network: bool = False,
    ) -> None:
        self.world = world
        self.agent = agent
        self.session = ""
        self.held = Held(world.bundle, agent, world.today())
        self.places = Places(world, self.held, writable, all_trees)
        self.against_network = [] if keep_network else self.held.rules_on("fetch")

    def mounts(self) -> dict[str, str]:
        mounts = {
            path: WRITABLE if is_open else READ_ONLY for path, is_open in self.places.writable().items()
        }
        hidden = self.places.hidden()
        # A git hook that runs inside judges the commit by the user's own rules, and by the session's answers.
        for name in (USER_BUNDLE, "handover") if hidden else ():
            if os.path.exists(path := tree_path(self.world.project, name)):
                mounts.setdefault(path, READ_ONLY)
        return mounts | dict.fromkeys(hidden, HIDDEN)
