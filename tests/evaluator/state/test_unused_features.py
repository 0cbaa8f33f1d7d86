"""A hook loads the code of triggers, order and changes only for a policy that uses them."""

import re

import pytest

PLAIN = 'profile ours extends minimal { } gate g { on write "vendor/**" deny "No." }'
USING = """
profile ours extends minimal { }
trigger t { on write "src/**" tell "Mind this." }
gate a { on write "src/**" when count(changed-keys("a")) > 9 or count(lines(removed)) > 9 warn "A." }
gate b { on write "src/**" when stem(path) == "b" or tracked deny "B." }
gate c { on run "ls" when asked("never") or piped-to("tail") deny "C." }
"""
OPTIONAL = (
    *("live.moments.triggers", "rules.firing", "session.past", "formats.data"),
    *("facts.change", "facts.measures", "facts.repository", "facts.derived", "facts.setting", "facts.order"),
)
LIST_MODULES = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=open({!r}, 'a')))"


@pytest.mark.parametrize(("policy", "expected"), [(PLAIN, ()), (USING, OPTIONAL)], ids=["plain", "using"])
def test_what_everyday_calls_load(project, agent, tmp_path, expected):
    main, log = agent(), tmp_path / "modules"
    prelude = LIST_MODULES.format(str(log))
    for call in (
        main.call(command="ls src"),
        main.call("Read", file_path=str(project.root / "src/app.py")),
        main.call("Write", file_path=str(project.root / "src/a.json"), content="{}"),
    ):
        main.send("PreToolUse", prelude=prelude, **call)
        main.send("PostToolUse", prelude=prelude, **call, tool_response={})
    assert tuple(name for name in OPTIONAL if re.search(rf"{name}\b", log.read_text())) == expected
