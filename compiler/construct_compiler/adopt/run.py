"""Plans a whole import, and then writes it."""

import os
from collections.abc import Sequence
from pathlib import Path

from construct_compiler.adopt.discover import Finder, Found
from construct_compiler.adopt.items import plan_items
from construct_compiler.adopt.report import Report
from construct_compiler.adopt.settings import SettingsPlan
from construct_compiler.config import Config, edit_config, load_config
from construct_compiler.ownership.adoption import adopt
from construct_compiler.ownership.claims import Claims
from construct_compiler.ownership.disk import Disk, write_atomically
from construct_compiler.project import Project
from construct_compiler.sync.setup import write_first_config


def import_into(project: Project, paths: Sequence[Path], write: bool = True) -> Report:
    """Without paths, import what the project's own hosts load."""
    config = load_config(project) if project.config.exists() else Config()
    claims = Claims(Disk(project.root))
    # With a manifest that it cannot read, import would take generated files for the user's.
    claims.check_release(force=True)
    report, ours = Report(), claims.records
    finder = Finder(project.root, report)
    # A link in a path's last part is kept: `.claude/skills` says more than where it leads.
    paths = [
        Path(os.path.abspath(path)).parent.resolve() / Path(os.path.abspath(path)).name for path in paths
    ]
    settings = SettingsPlan(finder, config, ours)
    read = settings.read(paths or [project.root])
    found: list[Found] = [one for path in paths if path not in read for one in finder.under(path)]
    items = plan_items(project, finder, found if paths else finder.in_project(), ours)
    if not write or not (report.imported or report.unchanged):
        return report
    if not project.config.exists():
        write_first_config(project)
    for path, content in items.files.items():
        write_atomically(project.root / path, content.data, content.executable)
    for name, server in settings.servers.items():
        if server != config.mcp_servers.get(name):
            edit_config(project, ("mcpServers", name), server)
    for verdict, rules in settings.permissions.items():
        if rules != getattr(config.permissions, verdict):
            edit_config(project, ("permissions", verdict), rules)
    # Last: until the sources are safe on disk, the originals must stay the user's.
    adopt(project, items.originals, settings.entries)
    return report
