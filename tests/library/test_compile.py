"""The compilation cache, tested in subprocesses on a small package beside a copy of the library."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import densitylab as dl
from densitylab.utils.source_hash import SOURCE_ROOT

HELPER = """
from densitylab.numerics.compile import jit_inline

@jit_inline
def scale(x):
    return 2 * x
"""
CALLER = """
from densitylab.numerics.compile import jit_compile
from densitylab.example.helper import scale

@jit_compile
def scale_and_increment(x):
    return scale(x) + 1
"""
PROGRAM = """
from densitylab.example.caller import scale_and_increment as function
print(function(1.0), sum(function.stats.cache_hits.values()))
"""
COMPILED, LOADED = "3.0 0", "3.0 1"


@pytest.fixture
def package(tmp_path):
    """Create a package named densitylab with only the decorators and two small functions."""
    package = tmp_path / "densitylab"
    for name in ("numerics/compile.py", "numerics/linking.py", "utils/source_hash.py"):
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(SOURCE_ROOT / "densitylab" / name, package / name)
    (package / "__init__.py").touch()
    (package / "example").mkdir()
    (package / "example/helper.py").write_text(HELPER)
    (package / "example/caller.py").write_text(CALLER)
    return package


def run_program(package, program=PROGRAM, **variables):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")}
    return subprocess.check_output(
        [sys.executable, "-B", "-c", program],
        env=environment | {"PYTHONPATH": str(package.parent), **variables},
        stderr=subprocess.STDOUT,
        text=True,
    ).splitlines()


def test_cache_is_used_until_a_helper_in_another_file_changes(package):
    notice, result = run_program(package)
    assert result == COMPILED
    assert "later runs reuse the result" in notice
    assert run_program(package) == [LOADED]
    (package / "example/helper.py").write_text(HELPER.replace("2 * x", "3 * x"))
    assert run_program(package)[-1] == "4.0 0"


def test_each_processor_has_its_own_cache_files(package):
    run_program(package)
    assert run_program(package, NUMBA_CPU_NAME="generic")[-1] == COMPILED
    assert len(list(package.rglob("*.nbi"))) == 2


@pytest.mark.parametrize(("suffix", "size"), [("nbi", 0), ("nbc", 100)])
def test_truncated_cache_file_is_rebuilt(package, suffix, size):
    run_program(package)
    (path,) = package.rglob(f"*.{suffix}")
    os.truncate(path, size)
    assert run_program(package)[-1] == COMPILED
    assert run_program(package) == [LOADED]


def test_cache_directory_is_configurable_and_numba_settings_are_never_assigned(package, tmp_path):
    # Another thread could observe any assignment, however brief.
    read_only_config = """
import types, numba
class ReadOnly(types.ModuleType):
    def __setattr__(self, name, value):
        assert name != "CACHE_DIR" or value == self.CACHE_DIR
numba.config.__class__ = ReadOnly
"""
    cache = tmp_path / "cache"
    assert (
        run_program(package, read_only_config + PROGRAM, NUMBA_CACHE_DIR=str(cache))[-1] == COMPILED
    )
    assert list(cache.rglob("*.nbi"))
    assert not list(package.rglob("*.nbi"))


def test_function_is_compiled_when_no_cache_directory_is_writable(package):
    blocker = package / "example/__pycache__"
    blocker.touch()  # a file, since the superuser ignores permissions
    notice, result = run_program(package, HOME=str(blocker), XDG_CACHE_HOME=str(blocker))
    assert result == COMPILED
    assert "no cache directory is writable" in notice


def test_every_method_gives_the_compiled_result_without_jit():
    program = """
import json, numpy as np, densitylab as dl
x = np.random.default_rng(0).normal(size=40)
results = {method: dl.fit(x, method).pdf([-1, 0, 1]).tolist() for method in dl.methods()}
print(json.dumps(results))
"""
    output = run_program(SOURCE_ROOT / "densitylab", program, NUMBA_DISABLE_JIT="1")
    x = np.random.default_rng(0).normal(size=40)
    for method, values in json.loads(output[-1]).items():
        assert values == pytest.approx(dl.fit(x, method).pdf([-1, 0, 1]), rel=1e-4), method
