"""The real files of a folder, for checks that need no policy."""

from construct_evaluator.content.sources import Sources
from construct_evaluator.live_world import LiveWorld


def disk_sources(root: str) -> Sources:
    return Sources(LiveWorld(root, None))
