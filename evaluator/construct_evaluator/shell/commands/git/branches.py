"""Commits, pushes and branches, and what git prints about them."""

from __future__ import annotations

from construct_evaluator.model.effects import Effect
from construct_evaluator.model.truth import Unknown
from construct_evaluator.shell.commands.calls import Analyses, Call
from construct_evaluator.shell.commands.git.head import branch_of
from construct_evaluator.shell.interpret.unknown_text import MARK, NAME, hole, known, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.facts import Facts


def git_commit(call: Call) -> None:
    paragraphs = call.values("-m")
    if call.has("-F") or MARK in "".join(paragraphs):
        from construct_evaluator.shell.interpret.files.writes import text_of, with_file_text

        paragraphs = [with_file_text(call.line, each) for each in paragraphs]
        paragraphs += [text_of(call.line, path, call.cwd) or "" for path in call.values("-F")]
    trailers = [each if ":" in each else each.replace("=", ": ", 1) for each in call.values("--trailer")]
    is_seen = "".join("".join([*paragraphs, *trailers]).split(MARK)[::2])
    if call.has("--signoff"):
        trailers.append("Signed-off-by: " + hole("git"))
    if trailers:
        paragraphs.append("\n".join(trailers))
    message = "\n\n".join(paragraphs)
    # A message that is partly known is shown with its holes, so that gates see the rest.
    text = shown(message) if is_seen else Unknown("the commit message")
    facts: Facts = {"text": text, "branch": branch_of(call), "cwd": known(call.cwd)}
    call.line.effects.append(Effect("commit", facts))


def git_push(call: Call) -> None:
    remote, *refspecs = call.operands or [call.value("--repo", "origin")]
    every_branch = call.has("--all", "--mirror")
    if not refspecs and call.has("--tags") and not every_branch:
        return
    for refspec in refspecs or ["*" if every_branch else "HEAD"]:
        source, _, destination = refspec.removeprefix("+").partition(":")
        name = (destination or source).removeprefix("refs/").removeprefix("heads/")
        branch = branch_of(call) if name in ("HEAD", "@") else known(name)
        if MARK in name and "/" in name.partition(MARK)[0]:
            branch = shown(name)  # `feature/$TICKET` is known well enough.
        if "*" in name or not name:
            branch = Unknown("which branches are pushed")
        prunes = call.has("--prune") and "*" in name
        facts: Facts = {
            "branch": branch,
            "remote": known(remote),
            "forced": refspec.startswith("+") or call.has("-f", "--force-with-lease", "--mirror"),
            "deleted": call.has("-d") or bool(destination and not source) or prunes,
            "cwd": known(call.cwd),
        }
        if source and "*" not in source:
            facts["source"] = known(source)
        call.line.effects.append(Effect("push", facts))


def git_branch(call: Call) -> None:
    names = [name.removeprefix("refs/heads/") for name in call.operands]
    if call.has("--show-current"):
        _print_branch(call)
    elif call.has("-d", "-D") and not call.has("-r"):
        call.run["deleted-branches"] = [known(name) for name in names]
        if call.has("-D", "-f") or call.subcommands == ["update-ref"]:
            _note_moves(call, dict.fromkeys(call.operands, ""))
    elif call.subcommands == ["update-ref"] and names[1:]:
        _note_moves(call, {call.operands[0]: call.operands[1]})
    elif call.subcommands == ["branch"] and names and not call.has("-l", "-r", "-a", "-u", "--contains"):
        call.run["new-branch"] = known(names[-1 if call.has("-m", "-M", "-c", "-C") else 0])
        if call.has("-M", "-C") or (call.has("-f") and call.has("-m", "-c")):
            _note_moves(call, {names[-1]: names[0] if names[1:] else "HEAD"})
        elif call.has("-f"):
            _note_moves(call, {names[0]: call.operand(1) or "HEAD"})
        if call.has("-m", "-M") and names[:-1] in ([], [branch_of(call)]):
            switch_branch(call, names[-1])


def _note_moves(call: Call, moves: dict[str, str]) -> None:
    """Each ref is moved to a revision, or deleted."""
    from construct_evaluator.shell.commands.git.discards import from_here, note

    if "refs/stash" in moves:
        note(call, "stashes", {"drops": "all"})
    elif MARK in "".join(moves):
        note(call, "commits", {"unknown": "which branches are meant"})
    else:
        note(
            call, "commits", {"moves": [(full_name(name), from_here(call, to)) for name, to in moves.items()]}
        )


def full_name(branch: str) -> str:
    return branch if branch == "HEAD" or branch.startswith("refs/") else "refs/heads/" + branch


def switch_branch(call: Call, name: str) -> None:
    state, current = call.state, branch_of(call)
    branch = (state.text("-previous") or hole("git")) if name == "-" else name
    previous = current if isinstance(current, str) else ""
    if call.cwd == state.cwd:
        # `git switch -` and `git branch -m` are taken to succeed.
        certain = name == "-" or call.subcommands == ["branch"]
        call.outcome = [state.assign({"-branch": branch, "-previous": previous})], [] if certain else [state]


def _print_branch(call: Call) -> None:
    branch = branch_of(call)
    call.printed = (branch if isinstance(branch, str) else hole("git")) + "\n"


def git_symbolic_ref(call: Call) -> None:
    if call.operands == ["HEAD"] and call.has("--short"):
        _print_branch(call)


def git_rev_parse(call: Call) -> None:
    subfolder = MARK not in call.cwd and call.line.relative(call.cwd)
    top = call.line.real(call.cwd).removesuffix("/" + subfolder) if subfolder else hole("git")
    if call.has("--show-toplevel"):
        call.printed = top + "\n"
    elif call.has("--git-dir", "--git-common-dir", "--absolute-git-dir", "--git-path"):
        call.printed = "/".join([top, ".git", *call.operands[:1]]) + "\n"
    elif call.has("--abbrev-ref") and call.operands == ["HEAD"]:
        _print_branch(call)
    elif not call.has("--abbrev-ref", "--symbolic-full-name"):
        call.printed = hole("git", NAME) + "\n"


ANALYSES: Analyses = {
    "git-commit": git_commit,
    "git-push": git_push,
    "git-branch": git_branch,
    "git-rev-parse": git_rev_parse,
    "git-symbolic-ref": git_symbolic_ref,
}
