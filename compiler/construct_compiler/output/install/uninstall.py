"""Takes out all that Construct wrote, and gives back what it adopted. The user's sources stay."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from construct_compiler.base.files import tracking
from construct_compiler.base.files.disk import Disk, entries_of
from construct_compiler.base.files.locking import locked
from construct_compiler.base.project import ADOPTED, CONFIG_NAME, GENERATED, SOURCES, Project
from construct_compiler.output.checks.checkout import require_checked_out
from construct_compiler.output.ci.files import remove_checks
from construct_compiler.output.emit.settings.hooks import host_hooks
from construct_compiler.output.hosts.hook_lines import wired_host
from construct_compiler.output.install.later_edits import LaterEdits
from construct_compiler.output.outputs import ArrayItem
from construct_compiler.output.ownership.apply import apply_plan, remove_quietly
from construct_compiler.output.ownership.manifest import Record, value_digest
from construct_compiler.output.ownership.originals import load_originals
from construct_compiler.output.ownership.owned_files import OwnedFiles
from construct_compiler.output.ownership.plan import Planner
from construct_compiler.output.ownership.settings_edits import containers_of
from construct_compiler.output.report import Change, Mode, Report
from construct_compiler.output.sync.configure import has_first_config
from construct_compiler.source.host_tables.raw import HOSTS, hook_table
from construct_evaluator.git import install as git_hooks
from construct_evaluator.state.folder.location import state_folders
from construct_evaluator.system.checkouts import find_checkout, project_folders
from construct_evaluator.system.files import is_real_folder
from construct_evaluator.system.layout import IN_WORK_TREE, LAUNCHER

# Records of what happened, which no sync could make again. Names are compared up to their first dot.
_KEPT_STATE = ("backups", "audit", "runs", "intake", "observations", "service-token", "worktrees")
# What belongs to one work tree, and so is cleared even while another shares the state.
_OF_ONE_WORK_TREE = ("sync", "cache", "user-bundle")


def uninstall_project(project: Project, mode: Mode = Mode.WRITE, force: bool = False) -> Report:
    with locked(project.root):
        disk = Disk(project.root)
        owned = OwnedFiles(disk)
        owned.check_release(force=True)
        require_checked_out(disk, [".construct", *owned.records])
        _claim_local_hooks(owned)
        originals = load_originals(disk) if owned.records else {}
        later_edits = LaterEdits(project, disk, originals)
        plan = Planner(owned, later_edits.originals).uninstall()
        plan.displaced += later_edits.edited
        report = plan.report(mode, force)
        report.diagnostics += later_edits.notes()
        has_sources = any(file.is_file() for file in project.org.rglob("*"))
        drop_config = not has_sources and has_first_config(project)
        if drop_config:
            report.changes.append(Change(CONFIG_NAME, None, ""))
        if mode is Mode.WRITE:
            report.git_hooks = git_hooks.uninstall(disk.root)
            report.backups = apply_plan(plan)
            tracking.exclude(disk.root, [])
            if drop_config:
                project.config.unlink()
        if project.root != Path.home():
            remove_checks(project, report)
        if mode is Mode.WRITE:
            # With the sources kept, a later `init` adopts the same originals again.
            report.kept = _clear(disk, keep_originals=has_sources or bool(plan.notes) or not originals)
        return report


def _claim_local_hooks(owned: OwnedFiles) -> None:
    """Counts as ours the hooks that the evaluator's `setup` copied to a clone's local settings, unrecorded.

    This release's hooks count too, since the manifest is gone if a teammate uninstalled first.
    """
    for host in set(map(wired_host, HOSTS)):
        wiring = hook_table(host)["wiring"]
        local = wiring.get("local_file")
        content = owned.disk.read(local) if local and local not in owned.records else None
        if not (content and LAUNCHER.encode() in content.data):
            continue
        current = (one for one in host_hooks(host) if isinstance(one, ArrayItem))
        hooks = frozenset(item for item in owned.of(wiring["file"]).items if item[0][0] == "hooks")
        hooks |= {(one.keys, value_digest(one.value)) for one in current}
        made = dict.fromkeys(container for keys, _ in hooks for container in containers_of(keys))
        owned.note_written_here(local, Record(items=hooks, before=made, local=True))


def _clear(disk: Disk, keep_originals: bool) -> dict[str, str]:
    """Removes Construct's own folders and returns what stays.

    This comes last, because asking where the state lies makes its folder again.
    """
    for path in (GENERATED,) if keep_originals else (GENERATED, ADOPTED):
        _remove(disk.absolute(path))
    shared, own = state_folders(disk.root)
    others = project_folders(disk.root)[1:] if find_checkout(disk.root) else []
    is_shared = any(os.path.exists(f"{other}/{LAUNCHER}") for other in others)
    for folder in dict.fromkeys((own, shared)):
        for entry in entries_of(folder):
            name = entry.name.partition(".")[0]
            if name == "adopted":
                goes = folder == own and not keep_originals
            elif name in _OF_ONE_WORK_TREE:
                goes = folder == own or not is_shared
            else:
                goes = not is_shared and name not in _KEPT_STATE and entry.name != ".gitignore"
            if goes:
                _remove(entry.path)
    for folder in (own, shared, disk.absolute(IN_WORK_TREE)):
        _remove_if_empty(folder)
    for folder in (f"{SOURCES}/policy", SOURCES, ".construct"):
        with suppress(OSError):
            os.rmdir(disk.absolute(folder))
    state = os.path.relpath(shared, disk.root)
    kept = {
        CONFIG_NAME: "your settings",
        SOURCES: "your policy and corpus",
        ADOPTED: "copies of the originals that were adopted",
        f"{state}/backups": "backups",
        f"{state}/audit": "the audit log",
    }
    return {path: what for path, what in kept.items() if os.path.exists(f"{disk.root}/{path}")}


def _remove(path: str) -> None:
    if is_real_folder(path):
        shutil.rmtree(path)
    else:
        remove_quietly(path)


def _remove_if_empty(state: str) -> None:
    """A state folder, and those of ours that held nothing else."""
    if [entry.name for entry in entries_of(state)] == [".gitignore"] and not os.path.islink(state):
        os.unlink(f"{state}/.gitignore")
    with suppress(OSError):
        os.rmdir(state)
        while os.path.basename(state := os.path.dirname(state)) in ("state-of", "construct"):
            os.rmdir(state)
