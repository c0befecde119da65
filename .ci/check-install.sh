#!/bin/sh
# Installs the library alone, from a wheel and from a git URL, and uses it outside the checkout.
set -eu
repository=$PWD
directory=$(mktemp -d)
trap 'chmod -R u+w "$directory"; rm -rf "$directory"' EXIT
.venv/bin/python -m venv "$directory/env"
PATH=$directory/env/bin:$PATH
unset PYTHONPATH NUMBA_CACHE_DIR
pip wheel --quiet --no-deps --wheel-dir "$directory" .
cd "$directory"
pip install --quiet --no-compile --constraint "$repository/requirements.txt" densitylab-*.whl
pip install --quiet --no-compile --no-deps --target from_git "git+file://$repository"
PYTHONPATH=from_git python -c "
import densitylab as dl
assert 'from_git' in dl.__file__
assert 1 < dl.fit([0, 1, 2, 3], 'kde').ppf(0.5) < 2"

# The superuser ignores permissions, so files also block the package's own cache directories.
package=$(echo env/lib/*/site-packages/densitylab)
find "$package" -name __init__.py -execdir touch __pycache__ \;
chmod -R a-w "$package"
export HOME="$directory" XDG_CACHE_HOME="$directory/cache"

python - <<'END'
from importlib.util import find_spec

import pandas as pd

import densitylab as dl
from densitylab import datasets

extras = [name for name in ("snakemake", "sklearn", "torch", "study") if find_spec(name)]
assert not extras, f"the wheel pulled in {extras}"
faithful = pd.DataFrame(datasets.old_faithful())
faithful.to_csv("faithful.csv", index=False)
faithful.to_parquet("faithful.parquet")
assert 70 < dl.fit(faithful["waiting"], "selector").ppf(0.5) < 80
END
densitylab fit faithful.parquet --column waiting --plot fit.png --json | grep '"n": 272'
densitylab separate faithful.csv | grep '2 groups'
find "$XDG_CACHE_HOME" -name '*.nbi' | grep -q numba
echo "The installed library works."
