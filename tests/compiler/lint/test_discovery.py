import json

from construct_compiler.lint.run import lint_text
from construct_compiler.source.discovery.roles import top_of
from construct_compiler.source.discovery.tree import Tree
from tests.compiler.lint.planted import agent


def found(diagnostics):
    return [(one["path"], one["code"]) for one in diagnostics]


def test_a_plain_collection_is_told_from_the_prose_around_it(lint):
    files = {
        "engineering/a.md": agent("a", "A.", "model: sonet"),
        "engineering/lost.md": "# No front matter\n",
        "engineering/README.md": "[a](gone.md)\n",
        "plugin/agents/bare.md": "# No front matter\n",
        "plugin/commands/go.md": "[a](gone.md)\n",
        "plugin/skills/s/SKILL.md": agent("s", "S."),
        "plugin/skills/s/agents/grader.md": "Part of the skill.\n",
        "misc/x.agent.md": "---\nname: X\n---\nx\n",
        "docs/agents/intro.md": "[a](gone.md)\n",
        "src/agents/prompt.md": "Read by a program.\n",
        "src/agents/main.py": "",
        "blog/post.md": "---\ntitle: A\ndescription: a: b\n---\n",
        ".github/ISSUE_TEMPLATE/bug.md": "---\nname: Bug\ndescription: A bug\n---\n",
        "node_modules/p/agents/a.md": "x",
        "build/agents/a.md": "x",
        ".gitignore": "build/\n.claude/\n",
    }
    assert found(lint(files)) == [
        ("engineering/a.md", "unknown-model"),
        ("engineering/lost.md", "missing-front-matter"),
        ("misc/x.agent.md", "missing-key"),
        ("plugin/agents/bare.md", "missing-front-matter"),
        ("plugin/commands/go.md", "broken-link"),
    ]
    assert found(lint({".claude/agents/ignored.md": "x"})) == [
        (".claude/agents/ignored.md", "missing-front-matter")
    ]


def test_a_name_may_recur_across_collections_but_not_within_one(lint):
    files = {"one/LICENSE": "", "two/LICENSE": "", "one/a/x.md": agent(), "two/a/x.md": agent()}
    assert lint(files) == []
    both = lint({"one/b/y.md": agent(description="Other.")})
    assert found(both) == [("one/a/x.md", "duplicate-name"), ("one/b/y.md", "duplicate-name")]
    assert all("one/a/x.md" in one["message"] and "one/b/y.md" in one["message"] for one in both)


def test_one_file_is_judged_among_its_neighbours_and_reported_alone(lint):
    files = {
        ".claude/agents/a.md": agent(keys="skills: [s]"),
        ".claude/agents/b.md": agent(description="Other.", keys="model: sonet"),
        ".claude/skills/s/SKILL.md": agent("s"),
    }
    assert found(lint(files, ".claude/agents/a.md")) == [(".claude/agents/a.md", "duplicate-name")]
    assert (".claude/agents/b.md", "unknown-model") in found(lint())


def test_a_linked_folder_is_read_once(lint, repo):
    repo.write(".agents/skills/s/SKILL.md", agent("s", body="[a](gone.md)"))
    (repo.root / ".claude").mkdir()
    (repo.root / ".claude/skills").symlink_to("../.agents/skills")
    assert found(lint()) == [(".agents/skills/s/SKILL.md", "broken-link")]


def test_it_works_outside_git(repo, tmp_path):
    folder = tmp_path / "agents"
    folder.mkdir()
    (folder / "a.md").write_text("No front matter.\n")
    (tmp_path / ".git").mkdir()  # A host's sandbox leaves this, and it is no repository.
    assert top_of(str(folder), Tree()) == str(folder)
    for path in (folder, folder / "a.md"):
        assert "missing-front-matter" in repo.construct("lint", path, expect=1).stdout


def test_the_public_collections_are_found_and_are_nearly_free_of_errors(repo, public_data):
    report = json.loads(repo.construct("lint", "--json", public_data / "collections", expect=1).stdout)
    assert report["files"] > 1100
    assert [one["code"] for one in report["diagnostics"] if one["severity"] == "error"] == ["missing-key"]


def test_an_editors_unsaved_text_is_linted(repo):
    text = agent(keys="model: sonet")
    assert [one.span.text for one in lint_text(f"{repo.root}/.claude/agents/new.md", text)] == ["sonet"]
    assert lint_text(f"{repo.root}/notes.md", "[a](gone.md)\u200b") == []


def test_instructions_that_several_files_import_are_counted_once(lint, repo):
    files = {"AGENTS.md": "word " * 3200, "CLAUDE.md": "@AGENTS.md\n", "web/CLAUDE.md": "@../AGENTS.md\n"}
    assert found(lint(files)) == [("AGENTS.md", "large-context")]
    (repo.root / "GEMINI.md").symlink_to("AGENTS.md")
    assert lint({"AGENTS.md": "word " * 2000, "CLAUDE.md": "@AGENTS.md\n@GEMINI.md\n"}) == []


def test_a_rule_that_sync_copies_into_the_instructions_is_counted_once(lint, repo):
    repo.write(".construct/org/rules/style.md", "word " * 2000)
    repo.write("CLAUDE.md", "@AGENTS.md\n")
    repo.construct("init", "--profile", "minimal", "--hosts", "claude,codex")
    assert "word word" in (repo.root / "AGENTS.md").read_text()
    assert lint() == []


def test_the_place_where_codex_stops_reading_is_reported(lint):
    line = "é" * 49 + "\r\n"
    (cut,) = lint({"AGENTS.md": (line * 240).encode(), "pkg/AGENTS.md": (line * 180).encode()})
    assert (cut["code"], cut["path"], cut["line"]) == ("instructions-cut-off", "pkg/AGENTS.md", 88)
    assert found(lint({}, "pkg/AGENTS.md")) == [("pkg/AGENTS.md", "instructions-cut-off")]


def test_an_agent_left_with_no_tool_is_an_error(lint):
    lists = {"only": "Raed", "scoped": "Bsh(git *)", "one-of-two": "Raed, Grep"}
    files = {
        f".claude/agents/{name}.md": agent(name, name, f"tools: {tools}") for name, tools in lists.items()
    }
    levels = [one["severity"] for one in lint(files) if one["code"] == "unknown-tool"]
    assert levels == ["warning", "error", "error"]


def test_what_lies_in_a_submodule_that_is_not_checked_out_is_not_missing(lint, repo):
    (repo.root / "vendor/ui").mkdir(parents=True)
    files = {
        ".gitmodules": '[submodule "ui"]\npath = vendor/ui\n',
        ".claude/rules/ui.md": "---\npaths: [vendor/ui/**]\n---\nRead [the types](../../vendor/ui/a.ts).\n",
    }
    assert lint(files) == []
    assert [one["code"] for one in lint({"vendor/ui/b.ts": ""})] == ["broken-link"]


def test_a_linked_file_has_its_links_followed_from_where_it_really_is(lint, repo):
    repo.write("shared/rules/all.md", "Follow [the style](style.md), and [this](gone.md).\n")
    repo.write("shared/rules/style.md", "Be brief.\n")
    (repo.root / "CLAUDE.md").symlink_to("shared/rules/all.md")
    assert [one["message"] for one in lint()] == ["`gone.md` does not exist"]


def test_a_skill_that_is_linked_in_from_a_package_not_yet_installed_exists(lint, repo):
    repo.write(".claude/skills/page/SKILL.md", agent("page", body="Use the `ui-kit` skill.\n"))
    (repo.root / ".claude/skills/ui-kit").symlink_to("../../node_modules/ui-kit")
    assert lint() == []
