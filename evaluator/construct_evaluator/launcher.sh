{ # One block, so that a copy that is cut short is an error and not a pass.
# Runs the evaluator: sh launcher.sh COMMAND ... A hook line sources it from the project's root.
# Every line of shell ends in a comment, so that it still works when it is checked out with CRLF.
# Variables start with `_`, so that they change none that `exec` must pass on to its command.
#
case $0 in *launcher.sh) _here=${0%launcher.sh}. ;; *) _here=.construct/generated/construct_evaluator ;; esac #
#
# Caches go under this work tree's git folder, which is found without starting git.
_top=$_here/../../.. #
until [ -f "$_top/.git/HEAD" ] || [ -f "$_top/.git" ] || [ "$_top" -ef "$_top/.." ] || [ ! -d "$_top" ]; do _top=$_top/..; done #
_git=$_top/.git #
[ ! -f "$_git" ] || { read -r _ _git <"$_git"; case $_git in /*) ;; *) _git=$_top/$_git ;; esac; } #
if [ -f "$_git/HEAD" ]; then _base=$_git _state=$_git/construct/state; else _base=$_here/../.. _state=$_here/../../state; fi #
[ -w "$_state" ] || { [ ! -e "$_state" ] && [ -w "$_base" ]; } || _state=~/.cache/construct/evaluator #
#
# Python compiles this on every call, so it only finds loader.py in the cache, whose layout that file gives.
# An archive with the same time as the cache may have changed again within that tick of the clock.
_start='import marshal, os, sys
_, unpack, path, state, *arguments = sys.argv
try:
    archive = os.stat(path)
    stamp = archive.st_size, archive.st_mtime_ns, archive.st_ctime_ns
    cache = f"{state}/cache/code.2.{sys.implementation.cache_tag}.{archive.st_ino}"
    file = os.open(cache, 0)
    length, copy = int.from_bytes(os.read(file, 4), "big"), os.fstat(file)
    code, kept, *found = marshal.loads(os.read(file, length).translate(bytes(range(128, 256)) + bytes(range(128))))
    current = kept == stamp and copy.st_mtime == 1e9 + 2 * copy.st_size and copy.st_ctime_ns != stamp[2]
except Exception: current = False
current or exec(unpack)
exec(code)
run(path, cache, stamp, code, current and (file, 4 + length, *found), *arguments)' #
# Otherwise it is compiled from the archive, whose first member can read the rest.
_unpack='if sys.version_info < (3, 9): sys.exit(1)
try:
    import zlib
    with open(path, "rb") as file: first = zlib.decompressobj(31).decompress(file.read(9999))
    exec(first[512:first.index(0, 512)])
    code = compile(read_archive(path).files["loader.py"], "loader.py", "exec", optimize=2)
except Exception:
    print("construct: evaluator.cxar is missing or damaged.", file=sys.stderr, flush=True)
    os._exit(99)' #
#
# Comes back only if that is no Python 3.9 or later. File names are UTF-8, whatever the locale.
evaluate() { #
  # `exec` takes this shell's place, so that signals reach it.
  if [ "${1-}" = exec ]; then #
    [ -n "$_remembered" ] || "$_python" -I -S -c 'import sys; sys.exit(sys.version_info < (3, 9))' || return #
    exec "$_python" -I -S -X utf8 -c "$_start" "$_unpack" "$_here/evaluator.cxar" "$_state" "$_remembered" "$@" #
  fi #
  "$_python" -I -S -X utf8 -c "$_start" "$_unpack" "$_here/evaluator.cxar" "$_state" "$_remembered" "$@" #
  _result=$? #
  if [ $_result -ge 100 ] && [ $_result -lt 120 ]; then exit $((_result - 100)); fi #
  if [ $_result -lt 99 ] || [ $_result = 126 ] || [ $_result = 127 ]; then return; fi #
  echo "construct: the evaluator did not finish. Run: construct sync" >&2 #
  exit 126 #
} #
#
# The real interpreter is remembered, because a version manager's shim costs ten times its start.
_python= _remembered=yes #
[ ! -r "$_state/cache/python" ] || IFS= read -r _python <"$_state/cache/python" #
[ ! -x "$_python" ] || evaluate "$@" #
_remembered= #
for _python in python3 python python3.15 python3.14 python3.13 python3.12 python3.11 python3.10 python3.9 /usr/bin/python3; do #
  ! command -v "$_python" >/dev/null || evaluate "$@" #
done #
echo "construct: Python 3.9 or later is needed, and none is on PATH." >&2 #
exit 127 #
} #
