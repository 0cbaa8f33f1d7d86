"""Where Construct's own files lie, from a project's root or from its git folder."""

CONFIG = "construct.config.json"
LAUNCHER = ".construct/generated/construct_evaluator/launcher.sh"
ARCHIVE_PATH = ".construct/generated/construct_evaluator/evaluator.cxar"
# The state of a project outside git, or whose git folder cannot be written. The first release kept all here.
IN_WORK_TREE = ".construct/state"
# In the git folder. It holds the state of each project that is not at the top of the work tree.
STATE_OF = "construct/state-of"
# A link that only a confined command sees. Its target says whose confinement that is.
CONFINED_MARK = "/dev/construct-confined"


def place_of(subfolder: str) -> str:
    """Where a project's state lies within a git folder."""
    name = subfolder.replace("%", "%25").replace("/", "%2F")
    return f"{STATE_OF}/{name}" if name else "construct/state"
