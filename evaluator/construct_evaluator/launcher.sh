{ # One block, so that a copy that is cut short is an error and not a pass.
# Runs the evaluator: sh launcher.sh COMMAND ... A hook line sources it from the project's root.
# Every line ends in a comment, so that it still works when it is checked out with CRLF.
#
case $0 in *launcher.sh) here=${0%launcher.sh}. ;; *) here=.construct/generated/construct_evaluator ;; esac #
state=$here/../../state #
[ -w "$here/../.." ] || state=~/.cache/construct #
#
# Comes back only if the evaluator did not run to its end. File names are UTF-8, whatever the locale.
evaluate() { #
  "$python" -I -S -X utf8 "$here/boot.pysrc" "$@" #
  result=$? #
  if [ $result -ge 100 ] && [ $result -lt 120 ]; then exit $((result - 100)); fi #
} #
#
# The real interpreter is remembered, because a version manager's shim costs ten times its start.
cached= #
[ ! -r "$state/python" ] || IFS= read -r cached <"$state/python" #
python=$cached #
[ ! -x "$python" ] || evaluate "$@" #
#
locate='import os,sys;sys.version_info<(3,9) or print(os.path.realpath(sys.executable))' #
for name in python3 python python3.15 python3.14 python3.13 python3.12 python3.11 python3.10 python3.9 /usr/bin/python3; do #
  python=$("$name" -I -S -c "$locate" </dev/null 2>/dev/null) && [ -x "$python" ] && break #
  python= #
done #
if [ -z "$python" ]; then #
  echo "construct: Python 3.9 or later is needed, and none is on PATH." >&2 #
  exit 127 #
fi #
if [ "$python" != "$cached" ]; then #
  { mkdir -p "$state" && printf '%s\n' "$python" >"$state/python"; } 2>/dev/null #
  evaluate "$@" #
fi #
echo "construct: the evaluator did not finish. Run: construct sync" >&2 #
exit 126 #
} #
