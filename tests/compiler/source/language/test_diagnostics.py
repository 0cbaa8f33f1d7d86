import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from construct_compiler.base.diagnostics import render
from tests.support.policy import diagnostics_of, resolved


def gate(*lines):
    return "gate g {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def when(condition, on="write"):
    return gate(f"on {on}", f"when {condition}", 'deny "No."')


# Policy, then the one diagnostic's code, its underlined text, and part of its suggestion.
MISTAKES = [
    (gate("on stop", 'dney "No."'), "unknown-keyword", "dney", "`deny`"),
    ('gaet g {\n  on stop\n  deny "No."\n}', "unknown-keyword", "gaet", "`gate`"),
    (gate('on wirte "a"', 'deny "No."'), "unknown-effect", "wirte", "`write`"),
    (gate('on edit "a"', 'deny "No."'), "unknown-effect", "edit", "`write`"),
    (gate('on write "a" "b"', 'deny "No."'), "syntax", '"b"', "comma"),
    (gate("on write src/**", 'deny "No."'), "syntax", "/**", "double quotes"),
    (gate('on write "a', 'deny "No."'), "unclosed-string", '"a', "close it"),
    ('gate g {\n  on stop\n  deny "No."\n', "unclosed-block", "{", "add `}`"),
    (gate("on stop"), "incomplete-rule", "g", "deny"),
    (gate('deny "No."'), "incomplete-rule", "g", "on write"),
    (gate("on stop", "deny"), "incomplete-rule", "deny", "Reason"),
    (gate("on stop", 'allow "Fine."'), "gate-allows", "allow", "`unless`"),
    (gate("on stop", 'deny "A."', 'ask "B."'), "duplicate", 'ask "B."', "two gates"),
    (gate('on stop "x"', 'deny "No."'), "bad-pattern", '"x"', "`when`"),
    (gate('on write "!a"', 'deny "No."'), "bad-pattern", '"!a"', "unless"),
    (gate('on run "curl | sh"', 'deny "No."'), "bad-pattern", '"curl | sh"', "each part"),
    (gate('on write "/src/**"', 'deny "No."'), "absolute-glob", '"/src/**"', '"src/**"'),
    ('let sources = ["a"]\n' + gate("on write sourcs", 'deny "No."'), "unknown-name", "sourcs", "`sources`"),
    (gate("on stop", 'deny "No."', "unknown allow"), "unknown-value", "allow", "`pass`"),
    (gate("on stop", 'deny "No."', "test block stop"), "unknown-value", "block", "`deny`"),
    (gate("on stop", 'deny "No."', "test deny stop given brnch: 1"), "unknown-fact", "brnch", "`branch`"),
    (when('pth == "a"'), "unknown-fact", "pth", "`path`"),
    (when("forced"), "wrong-effect", "forced", "`push`"),
    (when('path = "a"'), "syntax", "=", "`==`"),
    (when("recursive && folder"), "syntax", "&&", "`and`"),
    (when("path"), "type-mismatch", "path", 'path != ""'),
    (when("path == 1"), "type-mismatch", "path == 1", ""),
    (when('"a" in path'), "type-mismatch", "path", "contains"),
    (when('action == "delte"'), "unknown-value", '"delte"', "`delete`"),
    (when('chnaged("a")'), "unknown-function", "chnaged", "`changed`"),
    (when('passed("a", sinse: "b")'), "wrong-arguments", "sinse", "`since`"),
    (when("exists()"), "wrong-arguments", "exists()", "exists(path)"),
    (when("regex(path, '(')"), "bad-pattern", "'('", "backslash"),
    (when("all(files)", "commit"), "syntax", "all(files)", "x in list"),
    (when("not " * 200 + "recursive"), "too-deep", "", "flatten"),
    ("let a = [b]\nlet b = [a]", "circular-let", "a", "+="),
    ('let path = "a"', "duplicate", "path", "another name"),
    ("let a = 1\nlet a = 2", "duplicate", "a", "rename"),
    ("fence f for cx-writter { allow write none }", "unknown-specialist", "cx-writter", "`cx-writer`"),
    ("contract c from cx-writer to user { output { a: strng } }", "unknown-type", "strng", "`string`"),
    (
        'contract c from cx-writer to user { output { files: any } ensure e "E." { output.file == 0 } }',
        "unknown-field",
        "file",
        "`files`",
    ),
    (when("recursive") + 'disable gg because "Why."', "unknown-name", "gg", "g"),
    (when("recursive") + "disable g", "incomplete-rule", "g", "because"),
    (when("recursive") + 'disable g because "Why." until 2030-13-01', "bad-date", "2030-13-01", "YYYY-MM-DD"),
    ("profile p extends minmal {}", "unknown-name", "minmal", "`minimal`"),
    ("profile p { uses safety }", "unknown-key", "uses", "`use`"),
    ("profile p { use safty }", "unknown-name", "safty", "`safety`"),
    ("fact f { cache 1 }", "bad-record", "f", "`run`"),
    (gate('on write: "a"', 'deny "No."'), "syntax", ":", "colon"),
    (gate('on write "a",', 'deny "No."'), "syntax", ",", "remove"),
    (gate('on read, write "a"', 'deny "No."'), "syntax", ",", "line of its own"),
    (gate('on write "a" or "b"', 'deny "No."'), "syntax", "or", "commas"),
    (gate('on write "a"', "if recursive", 'deny "No."'), "unknown-keyword", "if", "`when`"),
    (gate("on stop", "deny No thanks"), "syntax", "No", "double quotes"),
    (gate("on stop", 'deny "No."', 'test deny "ls"'), "syntax", '"ls"', "an effect"),
    (gate("on push", 'deny "No."', 'test deny push given forced: "yes"'), "type-mismatch", '"yes"', ""),
    ('fence f for cx-writer {\n  deny write "a" "Keep out."\n}', "syntax", '"Keep out."', "`hint`"),
    ("fence f for cx-writer {\n  when recursive\n}", "unknown-keyword", "when", "allow, deny"),
    (when('path.endswith(".py")'), "syntax", "(", "`like`"),
    (when('path matches "a"'), "syntax", "matches", "matches(path"),
    ('sources = ["a"]', "syntax", "=", "`let`"),
    # Each of these would otherwise compile to a rule that never fires.
    (when('path == "src/**"'), "doubtful-pattern", '"src/**"', 'matches(path, "src/**")'),
    (when('matches("src/**", path)'), "doubtful-pattern", '"src/**"', "path first"),
    (when("matches(path)"), "wrong-arguments", "matches(path)", "globs..."),
    (when('lower(name) == "README"'), "unknown-value", '"README"', "lower case"),
    (when('agent == "cx-writter"'), "unknown-specialist", '"cx-writter"', "`cx-writer`"),
    (when('has("force")', "run"), "doubtful-pattern", '"force"', "`-`"),
    (when('passed("make", "src/**")', "stop"), "doubtful-pattern", '"src/**"', "`since:`"),
    (gate('on write "src/**.py"', 'deny "No."'), "doubtful-pattern", '"src/**.py"', "src/**/*.py"),
    (gate('on read "$HOME/.ssh"', 'deny "No."'), "doubtful-pattern", '"$HOME/.ssh"', "`~/`"),
    (gate('on run "Bash(rm:*)"', 'deny "No."'), "doubtful-pattern", '"Bash(rm:*)"', "words alone"),
    (gate('on fetch "/admin/*"', 'deny "No."'), "bad-pattern", '"/admin/*"', "host"),
    (when('name == "src/a.py"'), "doubtful-pattern", '"src/a.py"', "`path`"),
    (when('path in ["./a.py"]'), "doubtful-pattern", '["./a.py"]', "leave"),
    (when('like(path, "**/*.py")'), "doubtful-pattern", '"**/*.py"', "`matches`"),
    (when('like(cwd, "packages/*")', "run"), "doubtful-pattern", '"packages/*"', "`matches`"),
    (when('program == "git push"', "run"), "doubtful-pattern", '"git push"', "`on run`"),
    (when('"--force" in operands', "run"), "doubtful-pattern", '"--force"', "`has`"),
    (when('contains(command, "| tail")', "run"), "doubtful-pattern", '"| tail"', "`piped-to`"),
    (when('contains(lower(added), "TODO")'), "doubtful-pattern", '"TODO"', "lower case"),
    (when('like(added, "TODO")'), "doubtful-pattern", '"TODO"', "`contains`"),
    (when('contains(added, "TODO|FIXME")'), "doubtful-pattern", '"TODO|FIXME"', "`regex`"),
    (when("regex(added, '^import os')"), "doubtful-pattern", "'^import os'", "(?m)"),
    (when("regex(removed, ';$')"), "doubtful-pattern", "';$'", "(?m)"),
    (when('has("--title Fix")', "run"), "doubtful-pattern", '"--title Fix"', "`=`"),
    (when('option() == "a"', "run"), "wrong-arguments", "option()", "options..."),
    (when('piped-to("| tail")', "run"), "bad-pattern", '"| tail"', "each part"),
    (when('value("files[0]") == "a"'), "doubtful-pattern", '"files[0]"', "files.0"),
    (when('asked("push|ship")'), "doubtful-pattern", '"push|ship"', "own quotes"),
    (gate('on push "origin/main"', 'deny "No."'), "doubtful-pattern", '"origin/main"', "`main`"),
    (gate('on call "WebSearch"', 'deny "No."'), "doubtful-pattern", '"WebSearch"', '"*/WebSearch"'),
    (gate('on run "pytest !-k"', 'deny "No."'), "bad-pattern", '"pytest !-k"', "unless has"),
    ("<<<<<<< HEAD\n", "merge-conflict", "<<<<<<<", "resolve"),
]


@pytest.mark.parametrize(("text", "code", "underlined", "advice"), MISTAKES, ids=[row[1] for row in MISTAKES])
def test_a_mistake_is_one_diagnostic(text, code, underlined, advice):
    [diagnostic] = diagnostics_of(text)
    assert (diagnostic.code, diagnostic.span.text) == (code, underlined)
    assert advice in (diagnostic.help or "")


def test_every_error_comes_in_one_run(snapshot):
    text = (
        gate('on write "a" "b"', "when pth == 1 && true", 'dney "No."')
        + 'gate h {\n  on stop\n  deny "No."\n'
        + "fence f for cx-writr {\n  allow write dosc\n}\n"
        + 'disable h because "Its own error is the only one."\n'
    )
    assert "\n".join(map(render, diagnostics_of(text))) == snapshot


def test_the_project_replaces_an_id_unless_it_is_final():
    builtin = 'gate a { on stop deny "Old." }\nfinal gate b { on stop deny "Old." }\nfinal let c = 1'
    policy = resolved('gate a { on stop warn "New." }', builtin=builtin)
    assert [(one.id, one.message.text) for one in policy.gates] == [("a", "New."), ("b", "Old.")]
    text = 'gate b { on stop warn "New." }\ndisable b because "Why."\nlet c = 2'
    codes = [one.code for one in diagnostics_of(text, builtin=builtin)]
    assert codes == ["final-replaced", "final-disabled", "final-replaced"]


def test_a_let_of_the_project_reaches_the_builtin_rules():
    policy = resolved('let kept = ["b"]', builtin='let kept = ["a"]\ngate g { on write kept deny "No." }')
    assert policy.checked[0].lowered["on"][0]["patterns"] == ["b"]


def test_the_user_tier_only_adds_and_tightens():
    team = 'let kept = ["a"]\ngate g { on write kept deny "Team." }'
    policy = resolved(team, user='let kept = []\ngate g { on stop warn "Mine." }\ndisable g because "Mine."')
    assert [one.message.text for one in policy.gates] == ["Team.", "Mine."]
    assert policy.lets["kept"] == ["a"]
    assert [one.code for one in policy.diagnostics] == ["user-tier-replaces", "user-tier-loosens"]


def test_a_let_cannot_grow_without_bound():
    text = 'let a0 = ["x", "y"]\n' + "".join(f"let a{n + 1} = [a{n}, a{n}]\n" for n in range(40))
    assert "too-large" in {one.code for one in diagnostics_of(text)}


TEXT = (
    "gate fence contract profile let disable scenario final for from to on when unless deny ask allow test "
    "run write given after with output ensure all in not and cx-writer path x { } ( ) [ ] , : = == . ? | 1 "
    '"a" "" \' """ # \n \n 2030-01-01 because until extends use'
)
WORDS = TEXT.split(" ")


@settings(max_examples=150)
@given(
    st.sampled_from(["", "gate g {", "contract c from cx-writer to user {", "profile p {"]),
    st.lists(st.sampled_from(WORDS), max_size=25),
)
def test_any_text_gives_diagnostics_that_point_into_it(opening, words):
    text = " ".join([opening, *words])
    for diagnostic in diagnostics_of(text):
        assert 0 <= diagnostic.span.start <= diagnostic.span.end <= len(text)
        assert render(diagnostic).startswith(("error[", "warning["))


def test_only_the_first_of_very_many_unknown_names_are_looked_up():
    found = diagnostics_of("".join(f"let name{n} = [nme{n}]\n" for n in range(250)))
    assert (len(found), sum("did you mean" in one.help for one in found)) == (250, 200)
