"""The policy as it was at a git revision."""

import json
import tempfile
from pathlib import Path

from construct_compiler.analysis.difference import Side
from construct_compiler.compile import compile_project
from construct_compiler.config import load_config
from construct_compiler.diagnostics import Diagnostic, Failure, errors_in
from construct_compiler.packs import pack_folders
from construct_compiler.project import CONFIG_NAME, Project
from construct_evaluator import __version__
from construct_evaluator.bundle import BUNDLE_PATH, FORMAT
from construct_evaluator.checkouts import find_checkout
from construct_evaluator.git.repository import GitError, git

_NO_POLICY = {"format": FORMAT, "gates": [], "fences": [], "contracts": [], "hosts": []}


def working_side(project: Project) -> Side:
    compilation = compile_project(project, user_tier=False).checked()
    return Side(compilation.bundle, compilation)


def side_at(project: Project, revision: str) -> Side:
    """The revision's sources, compiled; or its bundle, if they no longer compile to what it enforced."""
    with tempfile.TemporaryDirectory(prefix="construct-diff-") as folder:
        old = Project(_checked_out(project, revision, Path(folder).resolve()))
        if not old.config.exists():
            return Side(_NO_POLICY)
        committed = _committed_bundle(old)
        if committed and committed.document.get("version") != __version__:
            return committed
        config = load_config(old)
        compilation = compile_project(old, user_tier=False, packs=pack_folders(project, config))
    if not errors_in(compilation.diagnostics):
        return Side(compilation.bundle, compilation)
    if committed:
        return committed
    message = f"the policy at `{revision}` has errors, shown above, and no bundle"
    raise Failure(
        *errors_in(compilation.diagnostics), Diagnostic("bad-revision", message, help="name another revision")
    )


def _checked_out(project: Project, revision: str, folder: Path) -> Path:
    """Write the revision's policy files under a folder."""
    root = str(project.root)
    try:
        tree = git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}").decode().strip()
    except GitError:
        if revision == "HEAD" and find_checkout(root):
            return folder  # There is no commit yet, and so no policy.
        advice = "name a commit, branch or tag that this clone has; in CI, fetch the base branch"
        raise Failure(
            Diagnostic("bad-revision", f"git knows no revision `{revision}` here", help=advice)
        ) from None
    listing = git(root, "ls-tree", "-rz", tree, "--", CONFIG_NAME, ".construct/org", BUNDLE_PATH)
    entries = [
        (*line.partition(b"\t")[0].split(), line.partition(b"\t")[2]) for line in listing.split(b"\0") if line
    ]
    blobs = [entry for entry in entries if entry[1] == b"blob" and b".." not in entry[3].split(b"/")]
    output = git(root, "cat-file", "--batch", stdin=b"".join(entry[2] + b"\n" for entry in blobs))
    at, links = 0, []
    for mode, _, _, path in blobs:
        start = output.index(b"\n", at) + 1
        size = int(output[at:start].split()[2])
        content, at = output[start : start + size], start + size + 1
        file = folder / path.decode(errors="surrogateescape")
        file.parent.mkdir(parents=True, exist_ok=True)
        if mode == b"120000":
            links.append((file, content.decode(errors="surrogateescape")))
        else:
            file.write_bytes(content)
    for file, target in links:
        file.symlink_to(target)
    return folder


def _committed_bundle(project: Project) -> Side | None:
    try:
        document = json.loads((project.root / BUNDLE_PATH).read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return None
    return Side(document) if isinstance(document, dict) else None
