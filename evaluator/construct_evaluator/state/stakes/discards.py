"""What a git command would throw away."""

from __future__ import annotations

import os

from construct_evaluator.model.losses import CHANGED, UNTRACKED, Losses
from construct_evaluator.model.world import below, normalise
from construct_evaluator.state.stakes import refs
from construct_evaluator.state.stakes.repository import ABSENT_MODE
from construct_evaluator.system.files import is_real_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from construct_evaluator.model.stake_facts import Discard
    from construct_evaluator.state.stakes.earlier import Earlier
    from construct_evaluator.state.stakes.files import Files
    from construct_evaluator.state.stakes.repository import Repository

_REMOVAL = "Would remove "


class Discarding:
    """Raises GitError or TooMany."""

    def __init__(self, discard: Discard, files: Files, repository: Repository, earlier: Earlier) -> None:
        self.discard = discard
        self.files = files
        self.repository = repository
        self.earlier = earlier
        self.folder = discard["folder"]
        # What the line's earlier git commands did in this repository.
        self.before = [
            facts
            for facts in earlier.git_runs()
            if isinstance(cwd := facts["cwd"], str) and files.repository(files.world.real(cwd)) is repository
        ]
        self.steps = [facts["discard"] for facts in self.before if "discard" in facts]

    def losses(self) -> Losses:
        discard, losses = self.discard, Losses()
        if "paths" in discard and not discard.get("gentle"):
            losses.add(self._put_back())
        if "clean" in discard:
            losses.add(self._cleaned())
        if "work_tree" in discard:
            losses.add(self._work_tree())
        if discard.get("moves") and not discard.get("unstages"):
            losses.add(refs.lost_by_moves(self.repository, discard["moves"], self._keepers()))
        if "drops" in discard:
            losses.add(self._dropped())
        return losses

    def _put_back(self) -> Losses:
        discard, losses = self.discard, Losses()
        source, is_meant = discard.get("source", ""), self.choice()
        resets = [step for step in self.steps if step.get("unstages")]
        for path, entry in self.repository.tracked_changes().items():
            if not is_meant(path) or not (entry.unstaged or source != "" or resets):
                continue
            if entry.in_conflict and discard.get("takes_side"):
                continue
            if is_real_folder(path):
                losses.add(self._submodule(path))
            elif discard.get("submodules") != "only":
                self.add_change(losses, path)
        if source not in ("", "HEAD") and isinstance(source, str):
            losses.add(self._in_the_way(source, is_meant))
        self._mark_saved(losses)
        # What the line has just taken out of a commit or a stash is in the work tree by now.
        for step in resets:
            losses.add(refs.lost_by_moves(self.repository, step.get("moves", []), self._keepers()))
        if not self._pending():
            popped = [step["applies"] for step in self.steps if step.get("pops")]
            listed = refs.stashes(self.repository) if popped else []
            losses.refs += [ref for at, ref in enumerate(listed) if at in popped]
        return losses

    def add_change(self, losses: Losses, path: str) -> None:
        entries, entry = self.repository.entries, self.repository.entries[path]
        resets_index = self.discard.get("source", "") != "" and not self.discard.get("keeps_index")
        if entry.staged and resets_index:
            losses.index[path] = entry.index
            if entry.unstaged and entry.index[0] != ABSENT_MODE:
                losses.staged[path] = entry.index
        if not os.path.lexists(path):
            losses.deleted.append(path)
            return
        losses.files[path] = CHANGED
        is_renamed = entry.is_new and any(other.committed == entry.index[1] for other in entries.values())
        if not entry.unstaged and (is_renamed or self.discard.get("keeps_index")):
            losses.copied.add(path)

    def choice(self) -> Callable[[str], bool]:
        """Tells the files that the command's pathspecs and computed lists may name."""
        from construct_evaluator.state.stakes.writes import choice_of

        pathspecs, picks = self.discard["paths"], self.discard.get("picks", [])
        if pathspecs == [":/"] or any(not isinstance(pick["absolute"], str) for pick in picks):
            return lambda path: True
        named: set[str] = set()
        if pathspecs:
            source = self.discard.get("source", "")
            tree = [f"--with-tree={source}"] if isinstance(source, str) and self._resolves(source) else []
            listing = ("ls-files", "-z", "--full-name", *tree, "--", *pathspecs)
            named.update(self.repository.paths(*listing, folder=self.folder))
        choices = [(pick["absolute"], choice_of(pick, self.files.world)) for pick in picks]
        return lambda path: (
            path in named or any(below(top, path) and (not chosen or chosen(path)) for top, chosen in choices)
        )

    def _resolves(self, revision: str) -> bool:
        return bool(revision and self.repository.checkout.commit(revision))

    def _in_the_way(self, source: str, is_meant: Callable[[str], bool]) -> Losses:
        """Untracked files that have the name of one which the source brings."""
        losses = Losses()
        if self._resolves(source) and self._resolves("HEAD"):
            listing = ("diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", "HEAD", source, "--")
            present = [
                one for one in self.repository.paths(*listing) if os.path.lexists(one) and is_meant(one)
            ]
            for path in present:
                losses.add(self.files.under(path, soon=present))
        return losses

    def _submodule(self, path: str) -> Losses:
        inner, how = self.files.repository(path), self.discard.get("submodules")
        if not how or inner is None or inner.top != path:
            return Losses()
        if self.discard.get("removes"):
            return self.files.under(path)
        discard: Discard = {"folder": path, "paths": [":/"], "source": "HEAD", "submodules": "too"}
        return Discarding(discard, self.files, inner, self.earlier).losses()

    def _mark_saved(self, losses: Losses) -> None:
        """What the line has stashed, committed or copied first."""
        saved = {kind for step in self._pending() if step["paths"] == [":/"] for kind in step["stashes"]}
        is_added = False
        for facts in self.before if self.discard.get("source", "") in ("", "HEAD") else ():
            subcommand, *operands = facts["operands"]
            takes_all = not {"-a", "-A", "--all"}.isdisjoint(facts["options"])
            is_whole = operands == ["."] and facts["cwd"] == self.repository.top
            is_added |= subcommand == "add" and (is_whole or (takes_all and not operands))
            if subcommand == "commit" and not operands:
                saved |= {CHANGED, UNTRACKED} if is_added else {CHANGED} if takes_all else set()
        for path, kind in losses.files.items():
            if kind in saved or self.earlier.places_of(path) - {path}:
                losses.copied.add(path)
        if CHANGED in saved:
            losses.copied.update(losses.staged)

    def _pending(self) -> list[Discard]:
        """The stashes that the line has made and still has, oldest first."""
        made: list[Discard] = []
        for step in self.steps:
            if "stashes" in step:
                made.append(step)
            elif step.get("pops") or "drops" in step:
                del made[-1:]
        return made

    def _keepers(self) -> list[str]:
        """The branches whose commits the line has merged, pushed or given another name."""
        keepers: list[str] = []
        for effect in self.earlier.effects:
            facts = effect.facts
            if effect.kind == "push" and facts.get("deleted") is False:
                keepers += [name for name in (facts["branch"], facts.get("source")) if isinstance(name, str)]
        for facts in self.before:
            subcommand, *operands = (word for word in facts["operands"] if isinstance(word, str))
            if subcommand == "merge" or "new-branch" in facts:
                keepers += operands
            if ("new-branch" in facts or subcommand == "tag") and len(facts["operands"]) <= 2:
                keepers.append(self.repository.checkout.branch() or "HEAD")
        return keepers

    def cleaned_paths(self) -> list[str]:
        """Git is asked, since it takes more than its words suggest: all of an ignored folder for one file."""
        english = {**os.environ, "LC_ALL": "C", "LANGUAGE": ""}
        lines = self.repository.lines("clean", "-n", *self.discard["clean"], folder=self.folder, env=english)
        names = [_unquoted(line[len(_REMOVAL) :]) for line in lines if line.startswith(_REMOVAL)]
        return [normalise(f"{self.files.world.real(self.folder)}/{name}") for name in names]

    def _cleaned(self) -> Losses:
        losses, paths = Losses(), self.cleaned_paths()
        if any(step.get("unstages") for step in self.steps):
            paths += [path for path, entry in self.repository.tracked_changes().items() if entry.is_new]
        for path in paths:
            losses.add(self.files.under(path, soon=paths))
        losses.cleared += filter(is_real_folder, paths)
        self._mark_saved(losses)
        return losses

    def _work_tree(self) -> Losses:
        """Git also takes the end of a work tree's path for its name. Without force, only ignored files go."""
        named, losses = self.discard["work_tree"], Losses()
        path = self.files.world.real(os.path.join(self.folder, named))
        tops = [
            top for top in self.repository.checkout.work_trees() if top == path or top.endswith("/" + named)
        ]
        inner = self.files.repository(tops[0]) if tops else None
        if inner is None or inner.checkout.git_dir == inner.checkout.common_dir:
            return losses
        found = self.files.under(inner.top)
        if not self.discard.get("forced") and {CHANGED, UNTRACKED}.intersection(found.files.values()):
            return losses
        losses.add(found)
        branch, world = inner.checkout.branch(), self.files.world
        losses.work_trees[inner.top] = branch or inner.checkout.commit() or ""
        if not branch:
            losses.add(refs.lost_by_moves(inner, [("HEAD", "")], []))
        # Such as the `.env` that was copied there from the main work tree.
        main = os.path.dirname(inner.checkout.common_dir)
        for file in found.files:
            content = world.content(file)
            if isinstance(content, bytes) and content == world.content(main + file[len(inner.top) :]):
                losses.copied.add(file)
        return losses

    def _untracked_folders(self) -> list[str]:
        listing = ("ls-files", "-z", "--others", "--exclude-standard", "--directory")
        return [path.rstrip("/") for path in self.repository.paths(*listing) if path.endswith("/")]

    def _dropped(self) -> Losses:
        number, pending, losses = self.discard["drops"], self._pending(), Losses()
        applied = [step["applies"] for step in self.steps if "applies" in step and not step.get("pops")]
        for at, step in enumerate(reversed(pending)):
            if number in (at, "all") and at not in applied:
                losses.add(stashed_by(step, self.files, self.repository, self.earlier))
                if UNTRACKED in step["stashes"]:
                    losses.cleared += self._untracked_folders()
        gone = sum(1 for step in self.steps if step.get("pops") or "drops" in step)
        made = sum(1 for step in self.steps if "stashes" in step)
        for at, ref in enumerate(refs.stashes(self.repository), made - gone):
            if number in (at, "all") and at >= 0:
                losses.refs.append(ref)
                if at in applied:
                    losses.copied.add(ref.commit)
        return losses


def stashed_by(step: Discard, files: Files, repository: Repository, earlier: Earlier) -> Losses:
    """What a `git stash` puts aside."""
    stashing, losses = Discarding(step, files, repository, earlier), Losses()
    for path in filter(stashing.choice(), repository.tracked_changes()):
        stashing.add_change(losses, path)
    if UNTRACKED in step["stashes"]:
        found = files.under(repository.top, lambda path: "/.git/" not in path)
        losses.files.update({path: kind for path, kind in found.files.items() if kind in step["stashes"]})
    return losses


def _unquoted(name: str) -> str:
    """Git quotes an odd name as C does."""
    if not name.startswith('"'):
        return name
    return os.fsdecode(os.fsencode(name[1:-1]).decode("unicode_escape").encode("latin-1"))
