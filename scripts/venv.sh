# shellcheck shell=sh
# Sourced by the other scripts, which then call `prepare_venv` or `prepare_venv dev`.
# It installs the checkout into .venv unless that is current, and puts .venv first on PATH.

checkout=$(cd "$(dirname "$0")/.." && pwd)
venv=$checkout/.venv

prepare_venv() {
  if ! "$venv/bin/python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    python=$(find_python)
    echo "Creating .venv with $python" >&2
    "$python" -m venv "$venv"
  fi
  if ! is_installed "${1:-}"; then
    echo "Installing Construct into .venv. The first time takes a minute or two." >&2
    "$venv/bin/python" -m pip --version >/dev/null 2>&1 || "$venv/bin/python" -m ensurepip >/dev/null
    (cd "$checkout" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable ".${1:+[$1]}")
  fi
  PATH=$venv/bin:$PATH
}

find_python() {
  for name in python3 python3.15 python3.14 python3.13 python3.12 python3.11 python; do
    "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo "$name" && return
  done
  echo "Construct needs Python 3.11 or later, and none is on PATH." >&2
  return 1
}

# Each install writes the command anew, so an older one may lack a dependency.
is_installed() {
  "$venv/bin/construct" --version >/dev/null 2>&1 &&
    [ -z "$(find "$checkout/pyproject.toml" -newer "$venv/bin/construct")" ] &&
    { [ -z "$1" ] || "$venv/bin/python" -c 'import xdist' 2>/dev/null; }
}
