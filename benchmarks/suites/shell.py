"""Shell analysis through the hook: large and intricate commands against a small one."""

import json

from benchmarks.measure import CONSTRUCT, Bench, Command
from construct_compiler.output.doctor.probe import event_at, installed_line, shell_call

PROSE = 'It\'s a line of prose, with "quotes", (brackets) and a price of $AMOUNT.\n' * 15_000
SCRIPT = """set -euo pipefail
work=$(mktemp -d); trap 'rm -rf "$work"' EXIT
for name in a b c; do cp README.md "$work/$name.md"; done
find . -name '*.pyc' -print0 | xargs -0 rm -f
git add -A && git commit -m "$(cat <<'EOF'
Tidy up
EOF
)"
"""
# Each command, with the most that it may cost in small calls.
COMMANDS = {
    "a five-line script": (SCRIPT, None),
    "a 1 MB heredoc": (f"cat > notes.md <<'EOF'\n{PROSE}EOF", 10),
    "a 1 MB heredoc with variables": (f"cat > notes.md <<EOF\n{PROSE}EOF", 10),
    "a 1 MB heredoc, then a harmful command": (f"cat > notes.md <<'EOF'\n{PROSE}EOF\nrm -rf ~", 10),
    "1,000 commands": ("".join(f"echo {n} > out-{n}.txt\n" for n in range(1000)), None),
    "refusing 5,000 levels of nesting": ("$(" * 5000, None),
}


def run(bench: Bench) -> None:
    root = bench.repository("shell")
    bench.run(Command([CONSTRUCT, "init", "--hosts", "claude"], root))
    line = installed_line("claude", root, event_at("claude", "before"))
    assert line is not None

    def call(text: str) -> Command:
        payload = {"session_id": "bench", **shell_call("claude", str(root), text)}
        return Command(["/bin/sh", "-c", line], root, json.dumps(payload).encode(), exits=(0, 2))

    for name, (text, goal) in COMMANDS.items():
        bench.compare(name, call(text), call("ls -la"), "a small call", goal)
