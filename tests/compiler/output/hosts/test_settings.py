"""A host's settings are checked as that host checks them, by init, sync, doctor and lint alike."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from construct_compiler.output.hosts.settings.check import problems_in
from construct_compiler.output.hosts.settings.validation import violations
from construct_compiler.source.host_tables.raw import HOSTS
from construct_compiler.source.host_tables.settings_files import settings_file, settings_files
from construct_evaluator.content.formats.schemas import is_plainly_valid
from tests.compiler.output.hosts.unguarded import CLAUDE, FATAL, HARMLESS

FILES = list({(one.host, one.schema): one for host in HOSTS for one in settings_files(host)}.values())
LOCAL = ".claude/settings.local.json"


def errors(repo, *command):
    done = repo.construct(*command, "--json", expect=None)
    found = [one for one in json.loads(done.stdout)["diagnostics"] if one["severity"] == "error"]
    assert bool(done.returncode) == bool(found), done.stdout
    return {(one["path"], one["line"]) for one in found}


@pytest.mark.parametrize("name", FATAL)
def test_every_command_fails_and_names_the_line(session, repo, name):
    setting = FATAL[name]
    session.configure(setting.host)
    session.sync()
    setting.apply(repo)
    # The second sync has nothing to do.
    for command in (
        ["sync", "--check"],
        ["sync", "--dry-run"],
        ["sync"],
        ["sync"],
        ["init"],
        ["doctor"],
        ["lint"],
    ):
        found = errors(repo, *command)
        assert setting.path in dict(found), command
        assert not setting.marker or (setting.path, setting.line(repo)) in found, command


@pytest.mark.parametrize("name", HARMLESS)
def test_what_the_host_tolerates_stops_nothing(session, repo, name):
    setting = HARMLESS[name]
    session.configure(setting.host)
    session.sync()
    setting.apply(repo)
    for command in (["sync"], ["sync", "--check"], ["doctor"]):
        assert not errors(repo, *command)


def test_a_first_init_writes_the_hooks_fails_and_promises_nothing_until_the_value_is_mended(repo):
    repo.write(CLAUDE, '{\n  "includeCoAuthoredBy": "false"\n}\n')
    done = repo.construct("init", "--profile", "minimal", expect=1)
    assert f"{CLAUDE}:2" in done.stderr and "true or false" in done.stderr
    assert "enforces" not in done.stdout and "is set up" not in done.stdout
    repo.construct("profile", "use", "minimal", expect=1)
    repo.write(CLAUDE, repo.read(CLAUDE).replace('"false"', "false"))
    repo.construct("sync")


def test_a_local_file_does_not_hide_a_committed_switch(session, repo):
    session.configure("claude")
    repo.write(CLAUDE, '{"disableAllHooks": true}')
    repo.write(LOCAL, '{"disableAllHooks": false}')
    for command in (["sync"], ["sync", "--check"], ["doctor"], ["lint"]):
        assert errors(repo, *command) == {(CLAUDE, 1)}


def test_a_check_minds_a_local_file_only_once_it_is_tracked(session, repo):
    session.configure("claude")
    repo.write(LOCAL, '{"disableAllHooks": true}')
    assert errors(repo, "sync") == {(LOCAL, 1)}
    assert not errors(repo, "sync", "--check")
    repo.git("add", "--force", LOCAL)
    assert errors(repo, "sync", "--check") == {(LOCAL, 1)}


def test_a_host_that_is_not_configured_stops_no_sync(session, repo):
    session.configure("codex")
    repo.write(CLAUDE, '{"model": 5, "disableAllHooks": true}')
    assert not errors(repo, "sync")


def test_a_dry_run_judges_a_file_as_it_would_become(session, repo):
    session.configure("cursor")
    repo.write(".cursor/hooks.json", '{"hooks": {}}')
    assert not errors(repo, "sync", "--dry-run")


@pytest.mark.parametrize(
    "setting", ['"chat.useHooks": false', '"chat.hookFilesLocations": {".github/hooks": false}']
)
def test_vs_codes_switches_are_found(session, repo, setting):
    session.configure("vscode")
    repo.write(".vscode/settings.json", f"{{\n  // Ours\n  {setting},\n}}")
    assert errors(repo, "sync") == errors(repo, "lint") == {(".vscode/settings.json", 3)}


def test_a_broken_mcp_file_fails_and_one_bad_server_only_warns(session, repo):
    session.configure("claude")
    repo.write(".mcp.json", '{"mcpServers": {},\n}')
    assert errors(repo, "sync") == {(".mcp.json", 1)}
    repo.write(".mcp.json", '{"mcpServers": {"a": {"type": "remote", "url": "https://a.test"}}}')
    assert not errors(repo, "sync")
    assert "bad-mcp-server" in repo.construct("doctor").stdout


def test_no_value_is_shown(session, repo):
    session.configure("claude")
    repo.write(CLAUDE, '{"env": ["hunter2-hunter2"], "defaultShell": "hunter2-hunter2"}')
    for command in ("sync", "sync", "doctor", "lint"):
        done = repo.construct(command, expect=1)
        assert "hunter2" not in done.stdout + done.stderr


def test_what_sync_writes_for_every_host_passes_without_loading_jsonschema(session, repo):
    servers = {"a": {"command": "a", "env": {"K": "${K}"}}, "b": {"url": "https://b.test/mcp"}}
    session.configure(*HOSTS, profile="rnd", mcpServers=servers, permissions={"deny": ["Bash(rm *)"]})
    repo.write(CLAUDE, '{"model": "opus", "statusLine": {"type": "command", "command": "date"}}')
    for command in ("sync", "lint"):
        program = "from construct_compiler.cli.main import main; main()"
        argv = [sys.executable, "-X", "importtime", "-c", program, command]
        done = subprocess.run(argv, cwd=repo.root, capture_output=True, text=True, check=True)
        assert "hosts.settings.check" in done.stderr and "jsonschema" not in done.stderr


@pytest.mark.parametrize(
    ("text", "cause", "advice"),
    [
        ('{"permissions": {"defaultMode": "acceptEdit"}}', "`permissions.defaultMode`", "mean `acceptEdits`"),
        ('{"statusLine": "x"}', "wrong type", "an object with `type` and `command`"),
        (
            '{"hooks": {"PreToolUse": [{"hooks": [{"command": "x"}]}]}}',
            "has no `type`",
            "`command`, `prompt`",
        ),
        ('{"hooks": {"PreToolUse": [{"hooks": [{"type": "http"}]}]}}', "has no `url`", "`type` and `url`"),
        ('{"PreToolUse": [{}]}', "not allowed there", "under the top-level `hooks`"),
    ],
)
def test_a_problem_says_what_to_write(text, cause, advice):
    (problem,) = problems_in(settings_file("claude", CLAUDE), text)
    assert cause in problem.cause and advice in problem.advice


SCALARS = st.sampled_from(
    [None, True, False, 0, 1, -1, 1.0, 0.5, "", "zz", "(", [], {}, ["zz"], [7], {"z": 7}]
)


def near(schema):
    """Values that follow a schema's shape for a while, and may leave it anywhere."""
    ways = [SCALARS]
    ways += [
        st.deferred(lambda one=one: near(one)) for one in schema.get("anyOf", []) + schema.get("allOf", [])
    ]
    if schema.get("enum"):
        ways.append(st.sampled_from(schema["enum"]))
    if "items" in schema:
        ways.append(st.lists(st.deferred(lambda: near(schema["items"])), max_size=2))
    named = schema.get("properties", {}) | {"zz": schema.get("additionalProperties", {})}
    if len(named) > 1 or named["zz"]:
        keys = st.sampled_from(sorted(named)).map(lambda key: {key, *schema.get("required", ())})
        members = keys.flatmap(
            lambda some: st.fixed_dictionaries({k: near(named.get(k, {})) for k in sorted(some)})
        )
        ways += [members, members.map(dict)]
    return st.one_of(ways[::-1])


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.host}-{file.schema}")
@settings(max_examples=60)
@given(data=st.data())
def test_the_screen_clears_nothing_that_jsonschema_rejects(file, data):
    schema = file.load_schema()
    value = data.draw(near(schema))
    found = violations(schema, value)
    assert not (found and is_plainly_valid(schema, value))
    assert all(one.cause and one.advice for one in found)


@pytest.mark.parametrize("file", [one for one in FILES if one.host != "claude"], ids=lambda file: file.path)
def test_a_schema_is_a_schema(file):
    Draft202012Validator.check_schema(file.load_schema())


def test_an_install_for_the_user_fails_while_their_settings_lose_its_hooks(repo, home):
    repo.write(home / CLAUDE, '{\n"cleanupPeriodDays": "30"}')
    assert errors(repo, "install", "--footprint=user", "--yes") == {(CLAUDE, 2)}
    repo.write(home / CLAUDE, repo.read(home / CLAUDE).replace('"30"', "30"))
    assert not errors(repo, "install", "--footprint=user", "--yes")
