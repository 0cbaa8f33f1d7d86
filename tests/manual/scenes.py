"""What a page takes for granted before its first example. Any other page starts with a bare config."""

from tests.evaluator.hosts import calls
from tests.support.corpus import ORG, agent, configure, write_all
from tests.support.repo import Repo
from tests.support.transcripts import ClaudeSession


def configured(reader, profile="minimal"):
    configure(reader.repo, ["claude", "opencode"], profile)


def _configured_with_the_team(reader):
    configured(reader, "rnd")


def _adopted(reader, profile="rnd"):
    reader.shell(f"construct init --profile {profile} && git add --all && git commit -qnm Start")


def _nothing(reader):
    pass


def _a_call_that_waits_for_approval(reader):
    _adopted(reader, "minimal")
    reader.repo.write("draft.md", "An idea\n")
    reader.repo.git("stash", "push", "-u", "-m", "An idea", "draft.md")
    calls.fire("opencode", reader.repo.root, calls.shell("opencode", reader.repo.root, "git stash clear"))


def _photos_that_an_agent_deleted(reader):
    _adopted(reader, "minimal")
    write_all(reader.repo, {"beach.jpg": "sand", "hill.jpg": "grass"}, "photos")
    calls.fire("claude", reader.repo.root, calls.shell("claude", reader.repo.root, "rm -rf photos"))
    reader.shell("rm -rf photos")


def _a_gate_that_was_narrowed(reader):
    configured(reader)
    gate = 'gate vendored {{ on write {} deny "No." }}'
    reader.repo.write(f"{ORG}/policy/vendored.cx", gate.format('"vendor/**", "third_party/**"'))
    reader.repo.commit()
    reader.repo.write(f"{ORG}/policy/vendored.cx", gate.format('"vendor/**"'))


def _a_branch_that_patches_vendored_code(reader):
    gate = 'gate vendored-code { on write "vendor/**" deny "Vendored code is updated by its own script." }'
    reader.repo.write(f"{ORG}/policy/vendored.cx", gate)
    _adopted(reader, "minimal")
    reader.repo.write("vendor/zlib.c", "patched\n")
    reader.shell("git update-ref refs/remotes/origin/main HEAD && git add vendor")


def _agents_to_import(reader):
    configured(reader)
    reader.repo.write(".claude/agents/reviewer.md", agent("reviewer"))
    reader.repo.write(f"{ORG}/skills/house-style/SKILL.md", agent("house-style"))


def _a_fresh_clone(reader):
    _adopted(reader, "minimal")
    reader.shell("git clone -q . ../clone")
    reader.repo = Repo(reader.repo.root.parent / "clone")


def _a_writer(reader):
    _configured_with_the_team(reader)
    reader.repo.write(f"{ORG}/specialists/cx-writer.md", agent("cx-writer"))


def _an_agent_with_a_wrong_key(reader):
    agents = {f"helper-{number}.md": agent(f"helper-{number}") for number in range(11)}
    agents["reviewer.md"] = agent("reviewer", "allowed-tools: Read, Grep")
    write_all(reader.repo, agents, ".claude/agents")


def _a_change_and_a_pack_to_add(reader):
    _adopted(reader)
    reader.repo.write("shop/cart.py", "total = 0\n")
    reader.shell("git update-ref refs/remotes/origin/main HEAD")
    pack = Repo.create(reader.home / "house-rules.git")
    for version in ("v3", "v4"):
        pack.write("rules/house.md", f"Follow {version} of the style guide.\n")
        pack.commit()
        pack.git("tag", version)
    reader.actual["git@example.com:platform"] = str(reader.home)


def _a_project_with_tests(reader):
    test = "import unittest, app\nclass Quiet(unittest.TestCase):\n    def test(self): assert app.quiet\n"
    write_all(reader.repo, {"test_app.py": test, ".gitignore": "__pycache__/\n"})
    _adopted(reader)


def _a_recorded_session(reader):
    session = ClaudeSession(str(reader.repo.root))
    for command in ("npm test", "git push --force origin main", "git reset --hard"):
        session.shell(command)
    session.save(reader.home / ".claude/projects/shop/one.jsonl")


SCENES = {
    "README.md": lambda reader: _adopted(reader, "minimal"),
    "audit.md": _a_call_that_waits_for_approval,
    "authoring.md": _a_gate_that_was_narrowed,
    "ci.md": _a_branch_that_patches_vendored_code,
    "corpus.md": _agents_to_import,
    "embedded-api.md": _adopted,
    "enforcement.md": _a_fresh_clone,
    "getting-started.md": _nothing,
    "language.md": _a_writer,
    "lint.md": _an_agent_with_a_wrong_key,
    "organisation.md": _a_change_and_a_pack_to_add,
    "rollout.md": _a_recorded_session,
    "routing.md": _adopted,
    "runs.md": _a_project_with_tests,
    "undo.md": _photos_that_an_agent_deleted,
    "workers.md": _configured_with_the_team,
}
