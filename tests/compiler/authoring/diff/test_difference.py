import json
import random

import pytest

from construct_compiler.analysis.testing.trials import Deed, Trial
from construct_compiler.authoring.diff.difference import Side, compare
from construct_compiler.base.project import Project
from construct_compiler.source.compile import compile_project
from construct_evaluator.model.verdicts import VERDICTS
from tests.support.corpus import agent
from tests.support.policy import POLICY_FILE, document_of

TODAY = "2027-01-01"


def difference(old, new):
    return compare(Side(document_of(old)), Side(document_of(new)), TODAY)


def gate(body, name="g"):
    return f'gate {name} {{ {body} deny "No." }}\n'


STOP = 'on stop when changed({0}) and not passed("pytest", since: {0})'
CONTRACT = "contract c from cx-writer to user {{ output {{ {} }} }}"
REAL = 'files: [path] } ensure e "E." { all(f in output.files: changed(f))'

# The second of each pair lets more through.
LOOSER = [
    (gate('on write "a/**"'), gate('on write "a/**"') + 'adjust g to warn because "Why."'),
    (gate('on write "a/**"'), gate('on write "a/**" when tracked')),
    (gate('on write "a/**"'), gate('on write "a/**" when on-base-branch')),
    (gate('on write "a/**"'), gate('on write "a/**" when contains(removed, "x")')),
    (gate('on write "a.json"'), gate('on write "a.json" when count(changed-keys("a.*")) > 0')),
    (gate('on write "a/**"'), gate('on write "a/**" when exists(f"{path}.in")')),
    (gate('on write "a/**"'), gate('on write "a/**" unless read-earlier("guide.md")')),
    (gate('on push unless asked("push")'), gate('on push unless asked("push", "ship")')),
    (gate("on push"), gate('on push unless "NEWS" in branch-files')),
    (gate('on run "make"'), gate('on run "make" when piped-to("tail")')),
    (gate('on run "make"'), gate('on run "make" when option("-C") == "a"')),
    (gate('on run "make"'), gate('on run "make" when arguments.timeout > 0')),
    (gate("on commit"), gate("on commit when lines-changed() > 9")),
    (gate('on write "vendor/**"'), ""),
    (gate('on write "vendor/**"'), gate('on write "vendor/*"')),
    (gate('on write "**/*.{pem,key}"'), gate('on write "**/*.pem"')),
    (gate('on write "a/**"'), gate('on write "a/**" unless like(name, "*.md")')),
    (
        gate('on write "**/*_gen.*"'),
        gate('on write "**/*_gen.*" unless matches(path, "a/*/b/*.py", "**/x*")'),
    ),
    (gate('on write "a/**"'), gate('on write "a/**" unless action == "delete"')),
    (gate('on write "a/**"'), gate('on write "a/**" unless agent == "cx-writer"')),
    (gate('on write "a/**"'), gate('on write "a/**" unknown pass')),
    (gate('on write "a/**"'), gate('on write "a/**" observe')),
    (gate('on write "a/**"'), gate('on write "a/**"', "g for agents")),
    ("final " + gate('on write "a/**"'), gate('on write "a/**"')),
    (gate('on write "a/**"'), gate('on write "a/**"') + 'disable g because "Why." until 2030-01-01'),
    (gate('on write "a/**"'), 'gate g { on write "a/**" ask "Sure?" }'),
    (gate('on run "git push"'), gate('on run "git push --force"')),
    (gate('on run "terraform *"'), gate('on run "terraform apply", "terraform destroy"')),
    (gate('on run "terraform apply"'), gate('on run "terraform apply" unless has("-target=sandbox")')),
    (
        gate('on run "kubectl" when "prod" in operands'),
        gate('on run "kubectl delete" when "prod" in operands'),
    ),
    (
        gate('on run "make" when contains(command, "prod")'),
        gate('on run "make" when contains(command, "production")'),
    ),
    (gate('on fetch "*.example.com"'), gate('on fetch "api.example.com"')),
    (gate('on call "db"'), gate('on call "db" unless like(tool, "*/exec*")')),
    (gate('on call "db"'), gate('on call "db/drop*"')),
    (gate('on push "release/*" when forced or deleted'), gate('on push "release/*" when forced')),
    (gate("on commit when count(files) > 3"), gate("on commit when count(files) > 5")),
    (gate(STOP.format('["src/**", "lib/**"]')), gate(STOP.format('"src/**"'))),
    (
        'fence f for cx-writer { allow write "docs/**" }',
        'fence f for cx-writer { allow write "docs/**", "*.md" }',
    ),
    (
        'fence f for cx-writer { allow write "**" deny write "a/**" }',
        'fence f for cx-writer { allow write "**" }',
    ),
    (
        "fence f for cx-writer { allow write none }",
        "fence f for cx-writer { allow write none allow dispatch cx-reviewer }",
    ),
    ("fence f for cx-writer, cx-reviewer { allow write none }", "fence f for cx-writer { allow write none }"),
    (gate('on write "a/**"'), gate('on write when matches(path, "a/**")')),
    (
        gate('on write "~/**"'),
        gate('on write "~/**" unless zone == "project"') + gate('on write "~/*" when recursive', "h"),
    ),
    (gate('on write "/var/tmp/*" when zone == "temp" unknown pass'), ""),
    (gate('on dispatch "explore"'), gate('on dispatch when target == "explore"')),
    (gate('on commit "main"'), gate('on commit "main" unless contains(text, "x")')),
    (gate("on stop"), gate('on stop unless agent == "cx-writer"')),
    (
        'fence f for cx-writer { allow run "tool get" deny run "tool delete" unknown pass }',
        'fence f for cx-writer { allow run "tool get" }',
    ),
    (CONTRACT.format("a: string  b: number"), CONTRACT.format("a: string  b?: number")),
    (CONTRACT.format('a: "X"'), CONTRACT.format('a: "X" | "Y"')),
    (CONTRACT.format(REAL), CONTRACT.format("files: [path]")),
]
SAME = [
    (gate('on push unless asked("push", "ship")'), gate('on push unless asked("ship") or asked("push")')),
    (gate('on write "a/**"'), 'gate renamed { hint "H." on write "a/**" deny "Other words." }'),
    (gate('on write "a/**", "b/**"'), gate('on write "b/**"') + gate('on write "a/**"', "h")),
    (gate('on write "{a,b}/*.c"'), 'let l = ["b/*.c", "a/*.c"]\n' + gate("on write l")),
    (gate('on write "a/**"'), gate('on write "a/**", "a/b/*.c"')),
    (gate('on write "a/**"'), gate('on write when matches(path, "a/**")') + gate('on write "a"', "h")),
    (gate("on push when forced or deleted"), gate("on push when deleted") + gate("on push when forced", "h")),
    (gate("on push when not (forced and deleted)"), gate("on push when not deleted or not forced")),
    (gate('on run "git push", "git pull"'), gate('on run "git {pull,push}"')),
    (gate('on run "git push -f" unknown pass'), gate('on run "git push" when has("--force") unknown pass')),
    (gate('on write "a/**"'), gate('on write "a/**"') + 'disable g because "Over." until 2020-01-01'),
    (
        'fence f for cx-writer { allow write "a/**", "b/**" }',
        'fence e for cx-writer { allow write "b/**" allow write "a/**" }',
    ),
    (
        CONTRACT.format("a: string  b: number"),
        CONTRACT.format("a: string") + CONTRACT.format("b: number").replace(" c ", " d "),
    ),
]


@pytest.mark.parametrize(("strict", "loose"), LOOSER)
def test_a_loosening_is_found_and_its_reverse_is_stricter(strict, loose):
    assert difference(strict, loose).verdict == "looser"
    assert difference(loose, strict).verdict == "stricter"


@pytest.mark.parametrize(("one", "other"), SAME)
def test_another_spelling_is_the_same(one, other):
    assert (difference(one, other).verdict, difference(other, one).verdict) == ("same", "same")


def test_a_rule_that_another_covers_can_go():
    wide = gate('on write "a/**"', "wide")
    assert difference(wide + gate('on write "a/b/**"'), wide).verdict == "same"


def test_losing_final_is_never_the_same():
    assert difference("final " + gate('on run "make"'), gate('on run "make"')).verdict == "unknown"


def test_a_variable_that_hides_another_is_not_mistaken_for_a_third():
    nested = "on commit when any(x in files: any(x in files: any(y in files: {} != y)))"
    assert difference(gate(nested.format("x")), gate(nested.format("y"))).verdict in ("looser", "unknown")


def test_a_flow_that_loses_its_approval_is_never_the_same():
    flow = "flow f {{ step a {{ by cx-writer }} step m {{ merge true {} }} }}"
    asks, silent = flow.format('approve "Merge?"'), flow.format("")
    assert (difference(asks, silent).verdict, difference(silent, asks).verdict) == ("unknown", "same")


def test_a_trigger_that_comes_goes_or_changes_is_for_a_person_to_review():
    lint, other = (f'trigger t {{ on write run "{program}", "{{path}}" }}' for program in ("lint", "other"))
    pairs = [(lint, lint), ("", lint), (lint, ""), (lint, other)]
    assert [difference(*pair).verdict for pair in pairs] == ["same", "unknown", "unknown", "unknown"]


def test_what_cannot_be_decided_is_unknown():
    old, new = (gate(f"on prompt when regex(text, '{expression}')") for expression in ("a+b", "aa*b"))
    assert difference(old, new).verdict == "unknown"


GLOBS = ["a/**", "a/*", "a/b/**", "**/*.c", "*.c", "**/b/*", "{a,b}/x.c", "b", "**"]
COMMANDS = ["git push", "git push -f", "git *", "git", "make all", "make", "rm -r"]
CONDITIONS = {
    "write": [
        'action == "delete"',
        'like(name, "*.c")',
        'matches(path, "a/b/**")',
        'agent == "cx-writer"',
        "recursive",
    ],
    "run": ['has("-f")', 'has("-r", "-n")', '"all" in operands', 'agent == ""', 'program == "git"'],
}
PATHS = ["x.c", "a/x.c", "a/y", "a/b/x.c", "a/b/c/d", "b/x.c", "c/b/y", "c/y"]
LINES = [
    "git push",
    "git push -f origin x",
    "git status",
    'git "$X"',
    "make",
    "make all -n",
    "rm -r c",
    "rm -r a/b",
    'touch "$X"',
]
EVENTS = [
    Trial(deed, agent, layer, files=dict.fromkeys([*PATHS, "a/x", "a/b/x", "b/x"], ""))
    for agent in (None, "cx-writer")
    for layer in ("tool", "ci")
    for deed in [
        *(Deed("write", path, facts={"action": action}) for path in PATHS for action in ("change", "delete")),
        *(Deed("run", line) for line in LINES if layer == "tool"),
    ]
]


def random_rule(chance, name):
    kind = chance.choice(["write", "write", "run"])
    pool = GLOBS if kind == "write" else COMMANDS

    def patterns():
        return ", ".join(map(json.dumps, chance.sample(pool, chance.randint(1, 2))))

    if chance.random() < 0.25:
        lines = [f"{verdict} {kind} {patterns()}" for verdict in chance.sample(["allow", "deny", "ask"], 2)]
        return [f"fence {name} for cx-writer {{", *lines, "}"]
    conditions = [
        f"{chance.choice(['when', 'unless'])} {one}"
        for one in chance.sample(CONDITIONS[kind], chance.randint(0, 2))
    ]
    verdict = f'{chance.choice(["deny", "deny", "ask", "warn"])} "No."'
    extra = chance.choice(["", "", "unknown pass", "unknown deny"])
    return [
        f"gate {name} {chance.choice(['', '', 'for agents'])} {{ on {kind} {patterns()} {verdict}",
        *conditions,
        extra,
        "}",
    ]


@pytest.mark.parametrize("seed", range(40))
def test_no_sampled_event_gets_looser_unnoticed(seed):
    chance = random.Random(seed)
    rules = [random_rule(chance, f"r{index}") for index in range(3)]
    changed = [list(rule) for rule in rules]
    victim = chance.choice(changed)
    if chance.random() < 0.6 and len(victim) > 3:
        del victim[chance.randrange(1, len(victim) - 1)]
    else:
        victim[:] = random_rule(chance, "new")
    sides = [Side(document_of("\n".join(line for rule in one for line in rule))) for one in (rules, changed)]
    for old, new in (sides, sides[::-1]):
        found = compare(old, new, TODAY)
        for witness in found.loosened:
            assert VERDICTS.index(witness.trial.judged(old.bundle).verdict) > VERDICTS.index(
                witness.trial.judged(new.bundle).verdict
            )
        if found.verdict in ("same", "stricter"):
            for event in EVENTS:
                assert VERDICTS.index(event.judged(old.bundle).verdict) <= VERDICTS.index(
                    event.judged(new.bundle).verdict
                ), event.deed


def test_the_command_compares_with_a_revision(repo):
    repo.write("construct.config.json", '{"profile": "minimal"}')
    repo.write(POLICY_FILE, gate('on write "vendor/**", "a|`b/**"'))
    assert repo.construct("diff").stdout.startswith("stricter")
    repo.commit("Policy")
    assert json.loads(repo.construct("diff", "--json").stdout)["verdict"] == "same"

    repo.write(POLICY_FILE, gate('on write "vendor/**"'))
    report = json.loads(repo.construct("diff", "HEAD", "--json", expect=1).stdout)
    [witness] = report["witnesses"]
    assert (report["verdict"], witness["before"], witness["after"], witness["rules"]) == (
        "looser",
        "deny",
        "pass",
        ["g"],
    )
    assert repo.construct("explain", "write", witness["subject"]).stdout.startswith("pass")
    assert '| `` write "a\\|`b/x" `` |' in repo.construct("diff", "--format", "markdown", expect=1).stdout
    assert "no revision `nowhere`" in repo.construct("diff", "nowhere", expect=2).stderr


@pytest.mark.parametrize(
    ("settings", "tools"),
    [
        ({"hosts": ["claude"]}, "Read"),
        ({"permissions": {"allow": ["Bash"]}}, "Read"),
        ({}, "Read, Bash"),
        ({"mcpServers": {"db": {"command": "db"}}}, "Read"),
    ],
)
def test_more_reach_outside_the_policy_is_never_the_same(repo, settings, tools):
    def side(settings, tools):
        repo.write("construct.config.json", json.dumps({"profile": "minimal", **settings}))
        repo.write(".construct/org/specialists/a.md", agent("a", f"tools: {tools}"))
        compilation = compile_project(Project(repo.root))
        return Side(compilation.bundle, compilation)

    old, new = side({}, "Read"), side(settings, tools)
    assert (compare(old, new, TODAY).verdict, compare(new, old, TODAY).verdict) == ("unknown", "same")


def test_front_matter_that_grants_is_never_the_same(repo):
    repo.write("construct.config.json", '{"profile": "minimal"}')
    repo.write(".construct/org/specialists/a.md", agent("a", "tools: Read"))
    repo.commit("Policy")
    repo.write(
        ".construct/org/specialists/a.md", agent("a", "tools: Read\npermissionMode: bypassPermissions")
    )
    assert "`permissionMode` of the specialist `a`" in repo.construct("diff", expect=1).stdout


def test_policy_in_a_submodule_is_compared_by_the_bundle_that_was_committed(repo):
    repo.write("construct.config.json", '{"profile": "minimal", "hosts": ["claude"]}')
    inner = repo.create(repo.root / ".construct/org")
    inner.write("policy/main.cx", gate('on write "vendor/**"'))
    inner.commit()
    repo.construct("sync")
    repo.commit("Policy")
    assert repo.construct("diff").stdout.startswith("same")
    inner.write("policy/main.cx", "")
    assert repo.construct("diff", expect=1).stdout.startswith("looser")


def test_policy_behind_a_link_is_read_at_the_revision_too(repo):
    repo.write("construct.config.json", '{"profile": "minimal"}')
    repo.write("shared/policy/main.cx", gate('on write "vendor/**"'))
    (repo.root / ".construct").mkdir()
    (repo.root / ".construct/org").symlink_to("../shared")
    repo.commit("Policy")
    assert repo.construct("diff").stdout.startswith("same")
    repo.write("shared/policy/main.cx", "")
    assert repo.construct("diff", expect=1).stdout.startswith("looser")
