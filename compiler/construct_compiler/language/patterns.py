"""Finds patterns that could never match what their author meant."""

from construct_evaluator.effects import FILE_EFFECTS
from construct_evaluator.globs import expand_braces

_SHELL_OPERATORS = {"|", "||", "&&", ";", ">", ">>", "<"}
_SYSTEM_FOLDERS = {
    *("bin", "boot", "dev", "etc", "home", "lib", "lib64", "media", "mnt", "nix", "opt", "private", "proc"),
    *("root", "run", "sbin", "snap", "srv", "sys", "tmp", "usr", "var"),
    *("Applications", "Library", "System", "Users", "Volumes"),
}


def pattern_fault(effect: str, pattern: str) -> tuple[str, str] | None:
    """What is wrong with a pattern for an effect, and what to do."""
    if not pattern.strip():
        return "a pattern may not be empty", "leave the patterns out to match everything"
    try:
        expand_braces(pattern)
    except ValueError as error:
        return str(error), "use `*` in place of some of them"
    if effect == "run":
        return _command_fault(pattern)
    return _glob_fault(pattern) if effect in FILE_EFFECTS else None


def _command_fault(pattern: str) -> tuple[str, str] | None:
    words = pattern.split()
    if _SHELL_OPERATORS & set(words):
        return f"`{pattern}` is more than one command", "name one: each part of a compound is matched alone"
    if words[0].startswith("-") or "=" in words[0]:
        return f"`{pattern}` does not start with a program", 'name the program first, or "*" for any'
    return None


def _glob_fault(glob: str) -> tuple[str, str] | None:
    if glob.startswith("!"):
        return "a glob cannot be negated", "use `unless matches(path, ...)` in a gate, or `deny` in a fence"
    if "\\" in glob:
        return f"`{glob}` has a backslash", "separate folders with `/`, and write a literal `[` as `[[]`"
    if ".." in glob.split("/"):
        return (
            f"`{glob}` has `..`, which no resolved path has",
            "start a path outside the project at `/` or `~/`",
        )
    if glob.count("{") != glob.count("}"):
        return f"the braces in `{glob}` do not pair up", "write alternatives as `{a,b}`"
    return None


def probably_meant_project(glob: str) -> bool:
    """`/src/**` is how an ignore file anchors a path, but here it starts at the file system's root."""
    first = glob[1:].partition("/")[0]
    return glob.startswith("/") and first[:1] not in ("", "*", "{") and first not in _SYSTEM_FOLDERS
