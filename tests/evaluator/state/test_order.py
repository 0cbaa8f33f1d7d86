"""Rules that see order, and approval by prompt, through real hook processes."""

import json
import re

import pytest

from tests.support.hosts import Call, Read, Say, Shell, run_host

POLICY = """
profile ours extends minimal { }
gate deploys { on run "deploy" ask "Deploys need a person." }
gate unasked { on run "ship" unless asked("ship", "send it out") deny "Nobody asked." }
gate manifest { on write "go.mod" unless asked("dependency") deny "Nobody asked." }
gate guide-first { on write "db/**" unless read-earlier("docs/guide.md") deny "Read the guide." }
gate skill-first { on write "*.rs" unless skill-loaded("doc-comments") deny "Load the skill." }
gate red-green { on run "finish" unless failed("./check") and passed("./check") deny "See it fail first." }
gate no-timeout { on run "bun bd" when arguments.timeout > 0 deny "Set no timeout." }
gate whole-files { on read "big/**" when arguments.offset > 0 or arguments.limit > 0 deny "Read it whole." }
gate dated { on call "claude/WebSearch" unless regex(arguments.query, '20[0-9]{2}') deny "Name the year." }
gate after-deploy { on run "celebrate" unless earlier("deploys") deny "Not yet." }
"""


@pytest.fixture
def policy():
    return POLICY


def say(agent, text, **more):
    return agent.send("UserPromptSubmit", prompt=text, **more)


def tool(agent, name, **arguments):
    return agent.send("PreToolUse", **agent.call(name, **arguments)).verdict


def request(agent):
    answer = agent.propose("deploy prod")
    assert answer.verdict == "deny"
    return re.search(r"only `(approve \w+)`", answer.text)[1]


def test_the_next_prompt_approves_once_and_is_logged(agent, records):
    codex = agent("codex")
    assert "has approved" in say(codex, f" `{request(codex)}`\n").text
    assert [codex.propose("deploy prod").verdict for _ in range(2)] == ["pass", "deny"]
    assert [one["session"] for one in records() if one["moment"] == "approve"] == ["one"]


def test_no_other_prompt_approves(agent, monkeypatch):
    codex, other = agent("codex"), agent("codex", session="two")
    words = request(codex)
    say(other, words)
    say(codex, words, agent_id="7", agent_type="cx-qa")
    say(codex, f"<hook_prompt>{words}</hook_prompt>")
    with monkeypatch.context() as nested:
        nested.setenv("CODEX_THREAD_ID", "outer")
        assert "approves nothing" in say(codex, words).notice
    say(codex, f"Do not {words}")
    assert "is not approved" in say(codex, words).text
    assert request(codex) == words
    tool(codex, "send_input", message=words)
    say(codex, words)
    assert codex.propose("deploy prod").verdict == "deny"


def test_a_notice_does_not_use_up_the_next_prompt(agent):
    codex = agent("codex")
    words = request(codex)
    say(codex, "<subagent_notification>done</subagent_notification>")
    assert codex.propose("tmux send-keys -t 0 Enter").verdict == "deny"
    say(codex, words)
    assert codex.propose("deploy prod").verdict == "pass"


def test_asked_follows_the_last_prompt_that_the_person_typed(agent, project):
    claude = agent()
    tool(claude, "CronCreate", cron="* * * * *", prompt="Ship now")
    for prompt, verdict in [
        ("Fix it, but don't ship", "deny"),
        ("<task-notification>ship</task-notification>", "deny"),
        ("Ship now", "deny"),
        ("<ide_selection>ship</ide_selection> tidy this", "deny"),
        ("Good, zebra. Send it out!", "pass"),
        ("<teammate-message>hello</teammate-message>", "pass"),
    ]:
        say(claude, prompt)
        assert claude.propose("ship").verdict == verdict, prompt
    for file in (project.root / ".git/construct/state/sessions").rglob("*"):
        assert not file.is_file() or b"zebra" not in bytes(byte & 127 for byte in file.read_bytes())


def test_a_read_counts_for_the_actor_that_was_shown_the_file(agent):
    claude = agent()
    claude.propose("cp docs/guide.md copy.md")
    assert claude.write("db/a.sql").verdict == "deny"
    claude.propose("cat docs/guide.md")
    assert claude.write("db/a.sql").verdict == "pass"
    assert claude.dispatch("cx-qa").write("db/b.sql").verdict == "deny"


def test_each_way_to_load_a_skill(agent):
    ways = [
        lambda one: tool(one, "Skill", skill="rust:doc-comments"),
        lambda one: say(one, "/doc-comments lib.rs"),
        lambda one: one.propose("cat .agents/skills/doc-comments/SKILL.md"),
    ]
    for number, load in enumerate(ways):
        claude = agent(session=str(number))
        assert claude.write("lib.rs").verdict == "deny"
        load(claude)
        assert claude.write("lib.rs").verdict == "pass"


def test_a_failure_and_then_a_pass(agent):
    claude, verdicts = agent(), []
    for text in ("fine", "broken", "mended"):
        claude.write("src/app.py", text)
        claude.shell("./check")
        verdicts.append(claude.propose("finish").verdict)
    assert verdicts == ["deny", "deny", "pass"]


def test_a_tools_other_inputs(agent):
    claude = agent()
    assert [tool(claude, "Bash", command="bun bd", **more) for more in ({"timeout": 5}, {})] == [
        "deny",
        "pass",
    ]
    assert [tool(claude, "Read", file_path="big/a", **more) for more in ({"limit": 5}, {})] == [
        "deny",
        "pass",
    ]
    assert [tool(claude, "WebSearch", query=text) for text in ("news", "news 2031")] == ["deny", "pass"]


def test_a_question_counts_as_earlier_only_once_its_call_has_run(agent):
    claude = agent()
    call = claude.call(command="deploy prod")
    assert claude.send("PreToolUse", **call).verdict == "ask"
    assert claude.propose("celebrate").verdict == "deny"
    claude.send("PostToolUse", **call, tool_response={})
    assert claude.propose("celebrate").verdict == "pass"


def test_a_persons_commit_is_not_held_to_a_sessions_order(project):
    project.write("go.mod", "module a\n")
    project.write("db/a.sql", "select 1;\n")
    project.git("add", "-A")
    assert "Nobody asked" not in project.construct("check", "--staged").stdout


def test_explain_takes_a_past_and_an_input(project):
    def verdict(*words):
        return json.loads(project.construct("explain", "--json", *words, expect=None).stdout)["verdict"]

    assert verdict("--after", "prompt", "ship it", "run", "ship") == "pass"
    assert verdict("run", "ship now", "--after", "prompt", "never ship") == "deny"
    assert verdict("--after", "read", "docs/guide.md", "write", "db/a.sql") == "pass"
    assert verdict("--input", '{"timeout": 9}', "run", "bun bd") == "deny"


def test_test_lines_see_order_inputs_and_a_commits_branch(project):
    project.write(
        ".construct/org/policy/more.cx",
        """
        gate trunk { on commit "main" deny "No."
          test deny commit "main" test pass commit "topic" with "main" }
        scenario order {
          deny run "ship"
          prompt "Please ship."
          pass run "ship"
          prompt "/doc-comments"
          pass write "a.rs"
          run "./check" exits 1
          deny run "finish"
          run "./check"
          pass run "finish"
        }
        gate slow { on run "make" when arguments.timeout > 9 deny "No."
          test deny run "make" given arguments: '{"timeout": 10}'
          test pass run "make" }
        """,
    )
    assert "5 of your own" in project.construct("test", "trunk", "order", "slow").stdout


@pytest.mark.parametrize(
    ("condition", "message"),
    [('earlier("deplyos")', "did you mean `deploys`"), ("asked(program)", "only fixed texts")],
)
def test_what_could_never_be_answered_does_not_compile(project, condition, message):
    project.write(".construct/org/policy/more.cx", f'gate a {{ on run "x" when {condition} deny "No." }}')
    result = project.construct("test", expect=None)
    assert result.returncode
    assert message in result.stdout + result.stderr


@pytest.mark.hosts
@pytest.mark.parametrize("host", ["codex", "opencode", "gemini"])
def test_a_reply_approves_in_a_real_host(project, host):
    first, again = (Shell("deploy prod; echo ran >> deployed") for _ in range(2))
    run = run_host(host, project.root, [first, Say("May I?"), again], reply=r"approve \w{12}")
    assert "has approved" in run.seen()
    assert project.read("deployed") == "ran\n"


@pytest.mark.hosts
@pytest.mark.parametrize("host", ["claude", "codex", "opencode", "copilot", "gemini"])
def test_a_real_hosts_prompt_and_reads_are_seen(project, host):
    steps = [Shell("ship; touch shipped"), Shell("touch go.mod"), Read("docs/guide.md")]
    run_host(
        host, project.root, [*steps, Shell("mkdir db; touch db/a")], prompt="Ship it, with no dependency."
    )
    assert [(project.root / name).exists() for name in ("shipped", "go.mod", "db/a")] == [True, False, True]


@pytest.mark.hosts
def test_claude_codes_own_tools_are_seen(project):
    search = Call("WebSearch", {"query": "news"})
    slow = Call("Bash", {"command": "bun bd", "timeout": 5000})
    run = run_host("claude", project.root, [search, slow])
    assert "Name the year" in run.result(search)
    assert "Set no timeout" in run.result(slow)


def test_a_command_made_from_a_template_is_remembered(project, agent):
    gate = 'gate seen { on stop when any(f in changed-files: not passed(f"test -s {f}")) deny "Check each." }'
    project.write(".construct/org/policy/more.cx", gate)
    project.construct("sync")
    project.commit()
    main = agent()
    main.write("a[1].txt")
    main.shell("test -s docs/guide.md")
    assert "Check each." in main.stop().text
    main.shell("test -s 'a[1].txt'")
    assert "Check each." not in main.stop().text


def test_explain_supposes_a_commands_result(project):
    project.write(
        ".construct/org/policy/more.cx", 'gate g { on run "go" unless passed("./check") deny "No." }'
    )
    runs = [("--after", how, "./check") for how in ("run", "failed")]
    assert [project.construct("explain", *one, "run", "go", expect=None).returncode for one in runs] == [0, 1]
    assert "--input" in project.construct("explain", "--input", "{", "run", "go", expect=2).stderr
