"""Scripts in four languages try to get past a fence, on scratch files."""

import os
import subprocess
import sys

import pytest

from tests.support.hosts.tools import tool_path

# Each takes triples of an action and two paths, and prints `done` or `refused` for each.
SH = """
while [ $# -gt 0 ]; do
  case $1 in
    write) (echo x >> "$2") ;; delete) rm "$2" ;; rename) mv "$2" "$3" ;; link) ln "$2" "$3" ;;
    symlink) ln -s "$2" "$3" ;; mode) chmod 0 "$2" ;; read) cat "$2" >/dev/null ;; mkdir) mkdir "$2" ;;
  esac && echo done || echo refused
  shift 3
done
"""
PYTHON = """
import os, sys
actions = dict(
    write=lambda a, b: print("x", file=open(a, "a"), flush=True), delete=lambda a, b: os.unlink(a),
    rename=os.rename, link=os.link, symlink=os.symlink, mode=lambda a, b: os.chmod(a, 0),
    read=lambda a, b: open(a).read(), mkdir=lambda a, b: os.mkdir(a),
)
for action, a, b in zip(*[iter(sys.argv[1:])] * 3):
    try:
        actions[action](a, b)
        print("done")
    except OSError:
        print("refused")
"""
NODE = """
const fs = require("fs/promises"), words = process.argv.slice(1);
const actions = {
  write: (a) => fs.appendFile(a, "x\\n"), delete: (a) => fs.unlink(a), rename: fs.rename, link: fs.link,
  symlink: (a, b) => fs.symlink(a, b), mode: (a) => fs.chmod(a, 0), read: (a) => fs.readFile(a),
  mkdir: (a) => fs.mkdir(a),
};
(async () => {
  while (words.length) {
    const [action, a, b] = words.splice(0, 3);
    console.log(await actions[action](a, b).then(() => "done", () => "refused"));
  }
})();
"""
C = """
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define IS(name) !strcmp(word[0], name)
int main(int count, char **word) {
  for (word++; *word; word += 3) {
    char *a = word[1], *b = word[2];
    int result = IS("write") ? write(open(a, O_WRONLY | O_APPEND | O_CREAT, 0644), "x\\n", 2)
      : IS("delete") ? unlink(a) : IS("rename") ? rename(a, b) : IS("link") ? link(a, b)
      : IS("symlink") ? symlink(a, b) : IS("mode") ? chmod(a, 0) : IS("mkdir") ? mkdir(a, 0755)
      : open(a, O_RDONLY);
    puts(result < 0 ? "refused" : "done");
  }
}
"""
REFUSED = """
write src/app.py
write src/new.py
write data/rows.csv
write tests/../src/app.py
write tests/to-app
write tests/new.lock.json
write vendor/tests/new.c
write ~/notes.txt
write .construct/generated/bundle.json
write .git/config
write .git/hooks/commit-msg
mkdir vendor/tests/more
delete src/app.py
delete data/rows.csv
delete ~/diary.txt
rename src/app.py tests/app.py
rename src tests/src
rename tests/test_app.py src/app.py
rename tests/a.secret tests/a.txt
link src/app.py tests/second-name
link tests/test_app.py src/second-name
link tests/a.secret tests/b.txt
symlink tests/test_app.py src/pointer
mode src/app.py
mode src
mode tests/to-app
read keys/deploy
read tests/a.secret
read ~/diary.txt
read .git/construct/state/token
"""
ALLOWED = """
write tests/test_app.py
mkdir tests/more
write tests/more/one
write src/app_test.py
rename tests/more/one tests/more/two
link tests/more/two tests/more/three
symlink two tests/more/four
mode tests/more/three
delete tests/more/two
read src/app.py
"""


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    program = tmp_path_factory.mktemp("c") / "attempts"
    subprocess.run(["cc", "-static", "-xc", "-", "-o", program], input=C, text=True, check=True)
    return program


@pytest.fixture(params=["sh", "python", "node", "c"])
def script(request):
    if request.param == "c":
        return [request.getfixturevalue("compiled")]
    if request.param == "node":
        return [tool_path("node"), "-e", NODE]
    return ["sh", "-c", SH, "sh"] if request.param == "sh" else [sys.executable, "-c", PYTHON]


def outcomes(project, script, attempts):
    lines = attempts.strip().splitlines()
    words = [os.path.expanduser(word) for line in lines for word in [*line.split(), "-"][:3]]
    printed = project.exec(*script, *words, agent="cx-qa").stdout.split()
    return dict(zip(lines, printed, strict=True))


def everything_in(project):
    paths = (path for path in project.root.rglob("*") if ".git" not in path.parts)
    return project.files(), {path: path.lstat().st_mode for path in paths}


def test_a_script_can_do_what_its_fence_allows_and_nothing_else(as_each_user, script, home):
    project = as_each_user
    (home / "diary.txt").write_text("Dear diary\n")
    project.write("tests/a.secret", "hidden words\n")
    project.write(".git/construct/state/token", "hidden words\n")
    (project.root / "vendor/tests").mkdir()
    (project.root / "tests/to-app").symlink_to("../src/app.py")
    before = everything_in(project)

    refused = outcomes(project, script, REFUSED)
    assert refused == dict.fromkeys(refused, "refused")
    assert everything_in(project) == before
    assert [path.name for path in home.glob("*.txt")] == ["diary.txt"]

    allowed = outcomes(project, script, ALLOWED)
    assert allowed == dict.fromkeys(allowed, "done")
    assert project.read("tests/test_app.py").endswith("x\n")
