import os
import random
import subprocess

import pytest

from construct_compiler.source.tables.load import builtin_table
from construct_evaluator.model.truth import Unknown
from construct_evaluator.shell.lower import final_places
from tests.evaluator.shell.support import facts_of, lower, project_world


def programs(command):
    return [facts["program"] for facts in facts_of(command, "run")]


def run_of(command, program):
    return next(facts for facts in facts_of(command, "run") if facts["program"] == program)


def test_each_wrapper_is_a_run_of_its_own():
    runs = facts_of("sudo -u x env A=1 timeout -k 1 5 uv run --with y python3.12 -m pytest -q", "run")
    assert [facts["program"] for facts in runs] == ["sudo", "env", "timeout", "uv", "python3.12", "pytest"]
    assert [facts.get("wrapper", False) for facts in runs] == [True] * 5 + [False]
    assert runs[-1]["environment"]["A"] == "1"


def test_options_are_given_in_every_spelling_and_values_are_no_operands():
    facts = run_of("git -C src commit -am 'x y' --no-verif a.py", "git")
    assert facts["operands"] == ["commit", "a.py"]
    assert {"-a", "--all", "--message=x y", "-n", "--no-verify"} <= set(facts["options"])
    assert facts["cwd"] == "/repo/src"


def test_a_script_is_not_the_command_that_it_is_named_after():
    assert facts_of("./install.sh a b; scripts/rm c; bash touch d", "write") == []


def test_a_new_shell_knows_only_exported_variables():
    paths = [facts["path"] for facts in facts_of("a=x; export b=y; sh -c 'touch $a $b'", "write")]
    assert paths == [Unknown("$a"), "y"]


def test_a_cd_that_may_fail_is_followed_both_ways():
    assert [facts["path"] for facts in facts_of("cd gone; touch a", "write")] == ["gone/a", "a"]
    assert [facts["path"] for facts in facts_of("cd gone && touch a", "write")] == ["gone/a"]
    assert [facts["path"] for facts in facts_of("cd docs; touch a", "write")] == ["docs/a"]


@pytest.mark.parametrize(
    ("command", "content", "added"),
    [
        ("echo a b > n", "a b\n", None),
        ("printf '%s=%s\\n' a 1 b 2 > n", "a=1\nb=2\n", None),
        ("echo a >> README.md", "foo\na\n", "a\n"),
        ("v=1; cat > n <<E\n$v \\$v\nE", "1 $v\n", None),
        ("cat <<-'E' | tee n\n\t$v\n\tE", "$v\n", None),
        ("{ echo a; echo b >&2; echo -n c; } > n", "a\nc", None),
        ("echo a > /tmp/t; mv /tmp/t n", "a\n", None),
        ("echo key=$KEY > n", None, "key=$KEY\n"),
        ("if a; then echo '{}'; else echo '[]'; fi > n", None, "$(…)$(a){}\n[]\n"),
        ("sed -i 's/foo/bar/' README.md", None, "bar"),
        ("make > n", None, None),
    ],
)
def test_written_text_reaches_content_gates(command, content, added):
    facts = [each for each in facts_of(command, "write") if each["zone"] == "project"][-1]
    assert (facts.get("content"), facts.get("added")) == (content, added)


@pytest.mark.parametrize(
    ("command", "decisive"),
    [
        ("pytest", True),
        ("cd src && uv run pytest -q && echo ok", True),
        ("make; pytest > log 2>&1", True),
        ("pytest || exit 1; echo done", True),
        ("set -eo pipefail; pytest | tail; echo done", True),
        ("bash -c 'pytest'", True),
        ("if pytest; then echo ok; else exit 1; fi", True),
        ("pytest || true", False),
        ("true || pytest", False),
        ("pytest; echo done", False),
        ("pytest | tail", False),
        ("pytest &", False),
        ("! pytest", False),
        ("echo $(pytest)", False),
        ("if pytest; then echo ok; fi", False),
        ("exit 0; pytest", False),
        ("test -f x && exit 0; pytest", False),
        ("set -e; pytest && echo ok; echo done", False),
        ("trap 'exit 0' EXIT; pytest", False),
        ("ls | xargs -r pytest", False),
        ("find . -exec pytest {} ';'", False),
        ("for f in $files; do pytest; done", False),
        ("setsid pytest", False),
    ],
)
def test_whether_exit_status_0_proves_a_pass(command, decisive):
    assert run_of(command, "pytest")["decisive"] is decisive


@pytest.mark.parametrize(
    "command", ["echo pytest", "pytest() { :; }; pytest", "command -v pytest", "# pytest"]
)
def test_naming_a_command_does_not_run_it(command):
    assert "pytest" not in programs(command)


def generated_line(choose, depth, names):
    if not depth:
        names.append(name := f"n{len(names)}")
        return choose([f"touch {name}"] * 3 + [f"touch missing/{name}"] * 2 + ["exit 0", "exit 1", "true"])
    a, b = (f"{{ {generated_line(choose, choose(range(depth)), names)}; }}" for _ in range(2))
    forms = [f"{a} && {b}", f"{a} || {b}", f"{a}; {b}", f"{a} | {b}", f"! {a}", f"({a}) && {b}"]
    return choose([*forms, f"if {a}; then {b}; fi", f"set -e; {a}; {b}", f"set -o pipefail; {a} | {b}"])


def test_a_decisive_command_really_succeeded_whenever_the_line_did(tmp_path):
    checked = 0
    for seed in range(300):
        line = generated_line(random.Random(seed).choice, 4, [])
        claimed = [
            run["operands"][0]
            for run in facts_of(line, "run")
            if run["decisive"] and run["program"] == "touch"
        ]
        (folder := tmp_path / str(seed)).mkdir()
        if claimed and subprocess.run(["bash", "-c", line], cwd=folder, capture_output=True).returncode == 0:
            assert all((folder / name).exists() for name in claimed), line
            checked += 1
    assert checked > 20


@pytest.mark.parametrize(
    ("command", "opaque"),
    [
        ("cat a | grep b | sort > c", False),
        ("sed -i s/a/b/ src/app.py", False),
        ("git status && git diff", False),
        ("awk '$1 > 2 {print}' a", False),
        ("make", True),
        ("node --test", True),
        ("python3 -c pass", True),
        ("./test", True),
        ("source env.sh", True),
        ("git stash pop", True),
        ("tar xf a.tar", True),
        ("awk '{print > $1}' a", True),
        ('touch "$f"', True),
        ("$CMD", True),
        ('touch "${OUT:-build}/a"', True),
        ("psql -c '\\copy a to a.csv'", True),
    ],
)
def test_whether_writes_may_be_hidden(command, opaque):
    assert any(facts["opaque"] for facts in facts_of(command, "run")) is opaque


def test_a_push_is_one_effect_for_each_ref():
    pushes = facts_of("git push upstream +a:refs/heads/b :c HEAD", "push")
    assert [(each["branch"], each["forced"], each["deleted"], each.get("source")) for each in pushes] == [
        ("b", True, False, "a"),
        ("c", False, True, None),
        ("feature/x", False, False, "HEAD"),
    ]


def test_a_commit_has_its_message():
    command = "git commit -m \"$(cat <<'E'\nFix\nE\n)\" -m Why --trailer Refs=7"
    assert facts_of(command, "commit")[0]["text"] == "Fix\n\nWhy\n\nRefs: 7"


def test_a_commit_message_may_come_from_a_file():
    assert facts_of('git commit -m "$(cat README.md)"', "commit")[0]["text"] == "foo\n"
    assert facts_of("git commit -F README.md", "commit")[0]["text"] == "foo\n"


def test_a_fetch_is_known_as_far_as_its_host_is():
    fetches = facts_of('curl -H "A: b" "https://example.com/$page" "$URL"', "fetch")
    assert [each["url"] for each in fetches] == ["https://example.com/$page", Unknown("$URL")]


def test_find_gives_a_folder_and_names():
    [facts] = facts_of("find docs -name '*.md' -o -name '*.txt' | xargs rm", "write")
    assert (facts["path"], facts["extent"], facts["names"]) == ("docs", "tree", ["*.md", "*.txt"])


@pytest.mark.parametrize(
    ("listing", "skips"),
    [
        ("find . -not -path './vendor/*' ! -name '*.min.js'", ["/vendor/*", "*/*.min.js"]),
        ("find . '(' -path ./gen -o -name vendor ')' -prune -o -print", ["/gen/*", "*/vendor/*"]),
        ("find . -name vendor -mtime 1 -prune -o -print", None),
        ("find . -name a -not -path './x/*' -o -name b", None),
        ("find . -depth -name vendor -prune -o -print", None),
        ("all=$(find .); echo $all | grep -v vendor; echo $all", None),
        ("find src -not -path './vendor/*'", None),
        ("grep -rl x --exclude-dir=vendor . | grep -v gen", ["*/vendor/*", "*gen*"]),
        ("rg -l x -g '!vendor/**'", ["*/vendor/*", "*/.*"]),
        ("rg -l x --hidden", None),
        ("git grep -l x -- ':!vendor'", ["*/.git/*", "/vendor", "/vendor/*"]),
    ],
)
def test_a_list_of_files_says_what_it_leaves_out(listing, skips):
    [facts] = facts_of(f"{listing} | xargs sed -i s/a/b/", "write")
    assert facts.get("skips") == skips


def test_a_recursive_command_reaches_what_its_list_leaves_out():
    [facts] = facts_of("find . -name vendor -not -path './vendor/*' -exec rm -r {} +", "write")
    assert "skips" not in facts


def test_only_what_outlives_the_line_is_in_the_background():
    assert [effect.facts["background"] for effect in lower("a & b | c")] == [True, False, False]


@pytest.mark.parametrize("command", ["node --test", "deno test", "bun test", "ruff check", "black --check ."])
def test_what_runs_the_project_s_code_is_opaque(command):
    run = facts_of(command, "run")[0]
    assert run["opaque"] and run["decisive"]


@pytest.mark.parametrize("space", ["", " "])
@pytest.mark.parametrize(
    "operator", [">!", ">>!", ">>|", "2>!", ">&!", ">&|", "&>!", "&>|", ">>&", ">>&!", ">>&|", "&>>!", "&>>|"]
)
def test_zsh_s_redirections_write_their_file(operator, space):
    [facts] = facts_of(f"echo new {operator}{space}README.md", "write")
    assert facts["path"] == "README.md"
    assert ("added" in facts) == (">>" in operator)


@pytest.mark.parametrize(
    ("command", "folders"),
    [
        ("cd docs", ["/repo/docs"]),
        ("cd docs/api; cd ..", ["/repo/docs"]),
        ("(cd docs); cd src | cat", ["/repo"]),
        ("pushd docs; popd", ["/repo"]),
        ("cd docs && make && cd api", ["/repo/docs/api", "/repo/docs"]),
        ('cd "$X"', ["", "/repo"]),
    ],
)
def test_where_a_line_leaves_the_shell(command, folders):
    places = final_places(command, ["/repo"], project_world(), builtin_table("commands"))
    assert [place[0] and os.path.normpath(place[0]) for place in places] == folders


@pytest.mark.parametrize(
    ("command", "guarded"),
    [
        ("[ -f .env ] || cp .env.example .env", True),
        ("test ! -e .env && cp .env.example .env", True),
        ("if [[ ! -s .env ]]; then echo A=1 > .env; fi", True),
        ("if ! [ -f ./.env ]; then (cd src && cp a ../.env); fi", True),
        ("[ -f .env ] && exit; cp .env.example .env", True),
        ("[ -d docs ] || cp README.md docs/index.md", True),
        ("[ -f .env ] && cp .env.example .env", False),
        ("[ -f .env ] || echo missing; cp .env.example .env", False),
        ("[ -f README.md ] || cp .env.example .env", False),
        ("[ -d .env ] || cp .env.example .env", False),
        ("[ -f .env ] && make || cp .env.example .env", False),
        ("[[ -f .env && -f other ]] || cp .env.example .env", False),
    ],
)
def test_a_write_that_happens_only_where_nothing_is(command, guarded):
    assert facts_of(command, "write")[-1].get("if_missing", False) == guarded


def test_only_a_redirection_that_empties_a_file_overwrites_it():
    writes = facts_of("echo > README.md; echo >> package.json; echo > new.txt", "write")
    assert [facts.get("overwrites", False) for facts in writes] == [True, False, False]
