#!/bin/sh
# Creates an empty .venv/ with the Python version in .python-version. If no such interpreter is
# found, installs one from conda-forge into .python/. The variable PYTHON names the first candidate.
set -eu
version=$(cat .python-version)
prefix=$PWD/.python

# Prints the interpreter's path if it has the required version and can create an environment.
check_interpreter() {
    "$1" -c "import ensurepip, sys
assert '%d.%d' % sys.version_info[:2] == '$version'
print(sys.executable)" 2>/dev/null
}

find_interpreter() {
    for candidate in "${PYTHON:-python3}" "python$version" "$prefix/bin/python3"; do
        check_interpreter "$candidate" && return
    done
    return 1
}

install_interpreter() {
    echo "Python $version was not found. Installing it from conda-forge into .python/" >&2
    rm -rf "$prefix"
    for client in micromamba mamba conda; do
        if command -v $client >/dev/null; then
            $client create --yes --quiet --prefix "$prefix" \
                --override-channels --channel conda-forge "python=$version" >&2
            return
        fi
    done
    bootstrap=$(mktemp -d)
    trap 'rm -rf "$bootstrap"' EXIT
    # Outside the checkout, since a pyenv shim fails on a .python-version that it does not have.
    (cd "$bootstrap" && python3 -m venv . && bin/pip install --quiet "py-rattler~=0.30.2") >&2 &&
        "$bootstrap/bin/python" workflow/setup/install_python.py "$version" "$prefix"
}

if ! interpreter=$(find_interpreter); then
    install_interpreter && interpreter=$(check_interpreter "$prefix/bin/python3") || {
        echo "Python $version could not be installed. Install it, and run: make PYTHON=<its path>" >&2
        exit 1
    }
fi
"$interpreter" -m venv --clear .venv
