"""The files that git lists or puts back, and those that a pathspec means."""

from __future__ import annotations

from construct_evaluator.shell.commands.calls import Analyses, Call
from construct_evaluator.shell.interpret.selections import Selection
from construct_evaluator.shell.interpret.unknown_text import MARK, OUTPUT, hole, known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from construct_evaluator.model.facts import Facts
    from construct_evaluator.model.stake_facts import Discard

# What `git ls-files --deleted` prints. Putting those files back discards no work.
_DELETED_FILES = hole("deleted")
_NEVER_TRACKED = "*/.git/*"
# With no other option, git can be asked for the same list.
_LISTING_OPTIONS = {
    "ls-files": ("-z", "--cached", "--others", "--modified", "--exclude-standard"),
    "diff": ("-z", "--name-only", "--cached", "--staged", "--diff-filter"),
}
_MERGE_STEPS = (
    "fetch",
    "pull",
    "merge",
    "rebase",
    "cherry-pick",
    "status",
    "diff",
    "checkout",
    "restore",
    "add",
)
_EXCLUDES = (":!", ":^", ":(exclude)")


def pathspec(call: Call, text: str, skips: Sequence[str] = (), sieve: Facts | None = None) -> str:
    """The files that a pathspec means. Its wildcards match at any depth."""
    if text.startswith(":"):
        text = text[2:].rpartition(")")[2] or "."
    if "*" in text:
        folder = text.partition("*")[0].rpartition("/")[0] or "."
        names = [text.rpartition("/")[2]]
    elif text.rpartition("/")[2] in ("", ".", "..") or call.kind(text) == "folder":
        folder, names = text, []
    else:
        return text
    prefix = "" if folder == "." else folder.removeprefix("./").rstrip("/") + "/"
    return call.line.select(folder, Selection(names, skips=skips, sieve=sieve, prefix=prefix))


def _sieve_of(call: Call) -> Facts:
    """What narrows the files that a subcommand lists."""
    subcommand, own = call.subcommands[-1], call.options[call.own_options_at :]
    if subcommand == "grep":
        from construct_evaluator.shell.commands.searching.file_lists import matching_sieve

        if call.has("--no-index"):
            return matching_sieve(call)
        untracked = ["--cached", "--others", "--exclude-standard"] if call.has("--untracked") else []
        return {**matching_sieve(call), "git-lists": ["ls-files", "-z", *untracked]}
    allowed = _LISTING_OPTIONS.get(subcommand, ())
    names = [next((name for name in spellings if name in allowed), "") for spellings, _, _ in own]
    options = [name if value is None else f"{name}={value}" for name, (_, _, value) in zip(names, own)]
    revisions = call.operands[: call.dashes_at] if subcommand == "diff" else []
    if not allowed or "" in names or MARK in "".join(options + revisions) or call.own_options_at:
        return {}
    # git gives a diff's paths from the top of the work tree, and the others from the folder.
    tail = ["--relative", "--end-of-options", *revisions, "--"] if subcommand == "diff" else []
    return {"exact": True, "git-lists": [subcommand, "-z", *options, *tail]}


def git_files(call: Call) -> None:
    """What `ls-files`, `diff --name-only` and `grep -l` list."""
    if call.subcommands == ["ls-files"] and call.has("-d"):
        if all(names[0] in ("-d", "-z") for names, _, _ in call.options):
            call.printed = _DELETED_FILES + "\n"
        return
    if call.dashes_at is not None or call.subcommands == ["ls-files"]:
        paths = call.operands[call.dashes_at :]
    elif call.subcommands == ["grep"]:
        paths = call.operands if call.has("-e") else call.operands[1:]
    else:
        paths = []
    excluded = [path[2:].removeprefix("exclude)") for path in paths if path.startswith(_EXCLUDES)]
    skips = [f"/{path.strip('/')}{ending}" for path in excluded for ending in ("", "/*")]
    listed = [path for path in paths if not path.startswith(_EXCLUDES)] or ["."]
    sieve, call.printed = _sieve_of(call), ""
    for path in listed:
        # An exclusion starts at the working folder, so it is only applied to a list of that.
        left_out = skips if path == "." or path[:1] == "*" else []
        call.printed += pathspec(call, path, [_NEVER_TRACKED, *left_out], sieve) + "\n"


def git_restore(call: Call) -> None:
    """checkout, restore and switch: either paths are put back, or the branch changes."""
    created = next((call.value(name) for name in ("-b", "-B", "-c", "-C", "--orphan") if call.has(name)), "")
    paths = [] if created else _restored_paths(call)
    if created:
        call.run["new-branch"] = known(created)
    if paths:
        _put_back(call, paths)
    elif call.subcommands != ["restore"] and not call.has("-p"):
        _switch(call, created)


def _switch(call: Call, created: str) -> None:
    from construct_evaluator.shell.commands.git.branches import full_name, switch_branch

    if call.operands or call.has("-f", "-B", "-C", "--orphan"):
        from construct_evaluator.shell.commands.git import discards

        start = "@{-1}" if call.operand(0) == "-" else call.operand(0) or "HEAD"
        discard: Discard = {"paths": discards.EVERYTHING, "source": discards.from_here(call, start)}
        if call.subcommands == ["switch"] and call.has("--orphan"):
            discard["empties"] = True
        if call.has("-B", "-C") and MARK not in created:
            discard["moves"] = [(full_name(created), discard["source"])]
        if call.has("-f"):
            discards.note(call, "changes", discards.with_submodules(call, discard))
        else:
            discards.note(call, "commits" if "moves" in discard else "nothing", {**discard, "gentle": True})
    if created or call.operands:
        switch_branch(call, created or call.operands[0])


def _put_back(call: Call, paths: list[str]) -> None:
    from construct_evaluator.shell.commands.git import discards
    from construct_evaluator.shell.interpret.files.writes import write_file

    if call.subcommands == ["restore"]:
        source = call.value("-s", "HEAD" if call.has("-S") else "")
    else:
        source = call.operand(0) if call.operands != paths else ""
    discard: Discard = {"paths": [], "picks": [], "source": discards.from_here(call, source)}
    discard["keeps_index"] = call.subcommands == ["restore"] and not call.has("-S")
    for path in paths:
        meant, first = pathspec(call, path), len(call.line.effects)
        is_list = path.endswith(MARK) and ("/" in path or path.startswith(MARK + OUTPUT))
        if meant != path or (is_list and path != _DELETED_FILES and not call.has("--ours", "--theirs")):
            call.run["discards"] = True
        if meant != path or source or not _takes_a_side(call, path):
            write_file(call.line, meant, call.cwd, action="change")
        if MARK not in path:
            discard["paths"].append(path)
        elif path != _DELETED_FILES:
            discard["picks"] += [effect.facts for effect in call.line.effects[first:]]
    discard["takes_side"] = call.has("--ours", "--theirs")
    discards.note(call, "files", discards.with_submodules(call, discard))


def _takes_a_side(call: Call, path: str) -> bool:
    """Whether a file can only get one side of its conflict, which is git's text and no edit."""
    full = call.absolute(path)
    if not call.has("--ours", "--theirs") or MARK in full:
        return False
    # Any other command of the line might put a text of its own in the index.
    earlier = [one.facts for one in call.line.effects if one.kind == "run" and one.facts is not call.run]
    steps = (tuple(facts["words"][:2]) for facts in earlier if not facts.get("inert"))
    is_merging = {("git", name) for name in _MERGE_STEPS}.issuperset(steps)
    return is_merging and not call.line.world.edited(call.line.real(full))


def _restored_paths(call: Call) -> list[str]:
    operands = call.operands
    if call.subcommands == ["switch"] or call.has("-p"):
        return []
    if call.has("--pathspec-from-file") and (call.has("-W") or not call.has("-S")):
        return [hole("cat")]
    if call.subcommands == ["restore"]:
        return [] if call.has("-S") and not call.has("-W") else operands
    if call.dashes_at is not None:
        return operands[call.dashes_at :]
    first = "".join(operands[:1])
    is_path = first[:1] in (".", ":") or first[-1:] in ("/", "*") or call.kind(first)
    return operands if is_path else operands[1:]


ANALYSES: Analyses = {"git-files": git_files, "git-restore": git_restore}
