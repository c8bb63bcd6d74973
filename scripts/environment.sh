# Sourced by the scripts beside it, with $root set. `prepare EXTRAS` makes .venv and installs what it lacks.
venv="$root/.venv"
# The install compiles nothing, so that it is quick. Each module is compiled once, when it is first used.
unset PYTHONDONTWRITEBYTECODE

find_python() {
    for python in python3 python python3.14 python3.13 python3.12 python3.11; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    done
    echo "Python 3.11 or later was not found. Install it from python.org, then try again." >&2
    exit 1
}

locate_bin() {
    if [ -d "$venv/Scripts" ]; then bin="$venv/Scripts"; else bin="$venv/bin"; fi
}

install_with_uv() { # Where there is one, since it takes a tenth of the time.
    uv venv --allow-existing --python "$(command -v "$python")" "$venv" && uv pip install --python "$venv" --editable "$root$1"
}

install_with_pip() {
    "$python" -m venv "$venv"
    locate_bin
    "$bin/python" -m pip install --quiet --disable-pip-version-check --no-compile --editable "$root$1"
}

prepare() {
    # The stamp names the folder too: a virtual environment does not survive a move.
    stamp="$venv/installed$1"
    wanted="$root $(cksum <"$root/pyproject.toml")"
    if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        echo "Installing into .venv; this happens once." >&2
        find_python
        install_with_uv "$1" >/dev/null 2>&1 || install_with_pip "$1" >&2 </dev/null
        echo "$wanted" >"$stamp"
    fi
    locate_bin
}
