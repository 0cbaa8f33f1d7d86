import json
import re

import pytest
from google.protobuf import json_format
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from tests.support.hosts import Shell, run_host

TOKEN = "ghp_" + "9fK2mQ7xLp4Rt8Vw1Zb3Nc6Hd0Js5YaE2uGi"
POLICY = """
gate deploy { on run "make deploy" ask "Sure?" }
gate vendored { on write "vendor/**" deny "No." }
gate unheard { on run "never" deny "No." }
"""


def hook(repo, command, event="PreToolUse", host="claude", call="c1"):
    payload = {"hook_event_name": event, "session_id": "private-session", "tool_use_id": call}
    payload |= {"cwd": str(repo.root), "tool_name": "Bash", "tool_input": {"command": command}}
    launcher = ".construct/generated/construct_evaluator/launcher.sh"
    return repo.run("sh", launcher, "hook", host, "before", input=json.dumps(payload), expect=None).stdout


def usage(repo, *paths, **options):
    return json.loads(repo.construct("report", *paths, "--json", **options).stdout)


def counts(report, *columns):
    return {one["rule"]: tuple(one[name] for name in columns) for one in report["rules"]}


@pytest.fixture
def logged(repo, session):
    session(POLICY)
    for call in ("c1", "c2"):
        hook(repo, f"make deploy TOKEN={TOKEN} FROM=/home/ana/shop", call=call)
    for _ in range(2):
        hook(repo, "make deploy", "PostToolUse", call="c2")
    hook(repo, "touch vendor/a vendor/b")
    hook(repo, "ls private-folder")
    return repo


def test_questions_count_as_approved_on_either_kind_of_host(logged):
    identity = re.search("approve ([0-9a-f]{12})", hook(logged, "make deploy", host="codex", call="c3"))[1]
    logged.construct("approve", identity)
    assert hook(logged, "make deploy", host="codex", call="c3") == ""
    hook(logged, "make deploy", "PostToolUse", host="codex", call="c3")
    logged.construct("audit", "export", "-o", "ana.jsonl")
    report = usage(logged, "ana.jsonl")
    assert counts(report, "asked", "approved", "denied") == {"deploy": (3, 2, 0), "vendored": (0, 0, 1)}
    assert "unheard" in report["silent"] and "deploy" not in report["silent"]
    assert re.search(r"deploy +- +3 +2 \(67%\)", logged.construct("report", "ana.jsonl").stdout)


@pytest.mark.hosts
def test_a_question_that_claude_code_declines_is_not_approved(repo, session):
    session(POLICY)
    run_host("claude", repo.root, [Shell("make deploy")])
    repo.construct("audit", "export", "-o", "a.jsonl")
    assert counts(usage(repo, "a.jsonl"), "asked", "approved") == {"deploy": (1, 0)}


@pytest.mark.parametrize("form", ["jsonl", "otlp"])
def test_an_export_says_no_more_than_it_must(logged, form):
    logged.write("vendor/a.c", "x")
    logged.git("add", "vendor")
    logged.git("commit", "-m", "Patch\n\nConstruct-Allow: vendored private reason")
    plain = logged.construct("audit", "export", "--format", form).stdout
    detailed = logged.construct("audit", "export", "--format", form, "--actions").stdout
    assert "make deploy" in detailed and "make deploy" not in plain and '"waiver"' in plain
    for private in (TOKEN[4:], "private", "ana", str(logged.root)):
        assert private not in plain + detailed
    assert logged.construct("audit", "export", "--format", form, "--since", "2999-01-01").stdout == ""


def test_otlp_fits_the_protocol_and_overlapping_exports_count_once(logged):
    lines = logged.construct("audit", "export").stdout.splitlines(keepends=True)
    request = json_format.Parse(
        logged.construct("audit", "export", "--format", "otlp").stdout, ExportLogsServiceRequest()
    )
    records = request.resource_logs[0].scope_logs[0].log_records
    assert [one.body.string_value for one in records[1:3]] == ["ask: deploy", "approved: deploy"]
    assert all(one.time_unix_nano > 1e18 for one in records)

    logged.write("whole.jsonl", "".join(lines))
    logged.write("team/collected.json", json_format.MessageToJson(request, indent=None))
    logged.write("team/earlier.jsonl", "".join(lines[:2]).encode("utf-16"))
    logged.write("team/cut.jsonl", "".join(lines)[:-20])
    alone, team = usage(logged, "whole.jsonl"), usage(logged, "team")
    assert team["rules"] == alone["rules"] == usage(logged, "team/collected.json")["rules"]
    assert (team["events"], team["duplicates"], team["damaged"]) == (5, 6, 1)
    assert usage(logged, logged.root / "team", cwd="..")["silent"] is None


def test_another_file_or_a_later_format_is_refused(logged):
    event = json.loads(logged.construct("audit", "export").stdout.splitlines()[0])
    logged.write("later.jsonl", json.dumps({**event, "version": 2}))
    assert "a later Construct" in logged.construct("report", "later.jsonl", expect=2).stderr
    assert "is not an export" in logged.construct("report", "construct.config.json", expect=2).stderr


@pytest.mark.parametrize(("target", "stops"), [("all", False), ("safety", True)])
def test_observing_stops_nothing_and_shows_everywhere(repo, session, target, stops):
    session(POLICY + f'adjust {target} to observe because "A trial."')
    repo.commit()
    assert hook(repo, "git push --force origin main") == ""
    assert bool(hook(repo, "make deploy")) == stops
    repo.write("key.py", f"key = '{TOKEN}'\n")
    repo.commit()
    checked = repo.construct("check", "--range", "HEAD~1..HEAD").stdout
    assert "Observed: gate `secrets-in-content` would deny write key.py" in checked and TOKEN not in checked
    status = repo.construct("status").stdout
    assert re.search(r"Observing \d+ of \d+ gates", status) and "1  deny  protected-branch" in status
    repo.construct("audit", "export", "-o", "a.jsonl")
    observed = counts(usage(repo, "a.jsonl"), "observed", "denied")
    assert observed["protected-branch"] == observed["secrets-in-content"] == (1, 0)


def test_status_forgets_an_observation_that_has_ended(repo, session):
    session(POLICY + 'adjust all to observe because "A trial." until 2020-01-01')
    assert "Observing" not in repo.construct("status").stdout
