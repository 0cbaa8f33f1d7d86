"""What a git command is told to throw away. `state/stakes/` finds out what that would lose."""

from __future__ import annotations

from construct_evaluator.shell.commands.calls import Analyses, Call
from construct_evaluator.shell.commands.git.head import branch_of
from construct_evaluator.shell.interpret.unknown_text import MARK, known, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.facts import Text
    from construct_evaluator.model.stake_facts import Discard

# The pathspec of the whole work tree.
EVERYTHING = [":/"]
_NOW = [f"--expire{which}={when}" for which in ("", "-unreachable") for when in ("now", "all", "0")]


def note(call: Call, discarding: str, discard: Discard) -> None:
    """`discarding` is the fact of that name."""
    leading = {names[0]: value or "" for names, _, value in call.options[: call.own_options_at]}
    variables = {name: call.state.text(name) for name in call.state.exported}
    git_dir = leading.get("--git-dir") or variables.get("GIT_DIR", "")
    tree = leading.get("--work-tree") or variables.get("GIT_WORK_TREE", "")
    folder = call.absolute(tree) if tree else call.cwd
    if call.line.on_another_machine:
        discard["unknown"] = "what is uncommitted on another machine"
    elif MARK in folder + git_dir:
        discard["unknown"] = shown(folder + git_dir)
    elif git_dir and call.line.real(call.absolute(git_dir)) != call.line.real(folder + "/.git"):
        discard["unknown"] = f"which work tree {git_dir} is used with"
    elif _is_for_each_submodule(call) and discarding != "nothing":
        discard = {**discard, "paths": EVERYTHING, "source": "HEAD", "submodules": "only"}
        discard["removes"] = bool(discard.pop("clean", None))
        discard.pop("moves", None)
    discard["folder"] = shown(folder)
    call.run["discard"], call.run["discarding"] = discard, discarding


def _is_for_each_submodule(call: Call) -> bool:
    if call.wrapper is None:
        return False
    from construct_evaluator.shell.commands.flow import wrappers

    return any(one.subcommands == ["submodule", "foreach"] for one in wrappers(call))


def from_here(call: Call, revision: str) -> Text:
    """A revision as it reads before the line runs, when HEAD may still be another branch."""
    switched = call.state.text("-branch") if call.cwd == call.state.cwd else ""
    if switched and revision.startswith(("HEAD", "@")) and revision not in ("HEAD", "@"):
        revision = switched + revision.removeprefix("HEAD").removeprefix("@" if revision[1] != "{" else "")
    return "HEAD" if revision == "@" else known(revision)


def reset(call: Call) -> None:
    revision = call.operand(0) if call.dashes_at != 0 else ""
    is_commit = revision not in ("", "HEAD", "@") and len(call.operands) == 1 and not call.kind(revision)
    discard: Discard = {}
    if is_commit and isinstance(branch := branch_of(call), str):
        discard["moves"] = [(f"refs/heads/{branch}" if branch else "HEAD", from_here(call, revision))]
    if not call.has("--hard", "--merge", "--keep"):
        note(call, "nothing", {**discard, "unstages": True})
        return
    discard.update({"paths": EVERYTHING, "source": from_here(call, revision or "HEAD")})
    if call.has("--hard"):
        note(call, "changes", with_submodules(call, discard))
    else:
        note(call, "commits", {**discard, "gentle": True})


def with_submodules(call: Call, discard: Discard) -> Discard:
    return {**discard, "submodules": "too"} if call.has("--recurse-submodules") else discard


def clean(call: Call) -> None:
    settings = call.run.get("settings", ())
    if not (call.has("-f", "-i") or any(one.startswith("clean.requireforce=") for one in settings)):
        return
    flags = [name for name in call.option_names() if name in ("-f", "-d", "-x", "-X")]
    kept = [f"--exclude={pattern}" for pattern in call.values("-e") if MARK not in pattern]
    # What is unknown may be anything in the folder.
    paths = [] if MARK in "".join(call.operands) else call.operands
    note(
        call,
        "untracked",
        {"clean": [*flags, *(["-d"] if paths != call.operands else []), *kept, "--", *paths]},
    )


def stash(call: Call) -> None:
    verb, operands = call.subcommands[1:] or call.operands[:1] or ["push"], call.operands
    if not call.subcommands[1:]:
        verb, operands = (["push"], operands) if call.dashes_at == 0 else (verb, operands[1:])
    number = _stash_number("".join(operands[:1]))
    if verb[0] in ("push", "save"):
        kinds = [
            "changed",
            *(["untracked"] if call.has("-u", "-a") else []),
            *(["ignored"] if call.has("-a") else []),
        ]
        named = operands if verb[0] == "push" and MARK not in "".join(operands) else []
        note(
            call,
            "nothing",
            {"stashes": kinds, "paths": named or EVERYTHING, "source": "HEAD", "gentle": True},
        )
    elif verb[0] in ("pop", "apply") and number is not None:
        note(call, "nothing", {"applies": number, "pops": verb[0] == "pop"})
    elif verb[0] in ("drop", "clear"):
        note(call, "stashes", {"drops": "all" if verb[0] == "clear" or number is None else number})


def _stash_number(word: str) -> int | None:
    digits = word.removeprefix("refs/").removeprefix("stash").removeprefix("@{").removesuffix("}") or "0"
    return int(digits) if digits.isdecimal() and len(digits) < 9 else None


def reflog(call: Call) -> None:
    if call.operand(0) == "delete" or (call.operand(0) == "expire" and call.has(*_NOW)):
        note(call, "stashes", {"unknown": "which commits only the reflog holds"})


def from_index(call: Call) -> None:
    """`checkout-index` and `read-tree`."""
    if call.has("--reset") and call.has("-u"):
        note(call, "changes", {"paths": EVERYTHING, "source": from_here(call, call.operand(0) or "HEAD")})
    elif call.has("-f") and not call.has("--prefix"):
        named = call.operands if MARK not in "".join(call.operands) else []
        note(call, "changes", {"paths": named or EVERYTHING})


def worktree_remove(call: Call) -> None:
    from construct_evaluator.shell.interpret.files.outside_paths import is_scratch

    named = call.operand(0)
    call.run["in-temp"] = is_scratch(call.line, call.absolute(named))
    if MARK not in named:
        note(call, "changes", {"work_tree": named, "forced": call.has("-f")})
    elif call.has("-f") and not call.run["in-temp"]:
        note(call, "changes", {"unknown": shown(named)})


def submodule(call: Call) -> None:
    verb, *paths = call.operands or [""]
    if verb in ("deinit", "update") and call.has("-f"):
        named = paths if MARK not in "".join(paths) else []
        discard: Discard = {"paths": named or EVERYTHING, "source": "HEAD", "submodules": "only"}
        note(call, "changes", {**discard, "removes": verb == "deinit"})


ANALYSES: Analyses = {
    "git-reset": reset,
    "git-clean": clean,
    "git-stash": stash,
    "git-reflog": reflog,
    "git-from-index": from_index,
    "git-worktree-remove": worktree_remove,
    "git-submodule": submodule,
}
