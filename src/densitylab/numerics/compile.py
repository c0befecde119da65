"""Decorators that compile functions with numba and cache the machine code on disk.

numba's cache is invalidated only by an edit to a function's own file, so it would return stale code
after an edit to a helper in another file. The cache files are therefore named by a hash of the
function's module, of everything that the module imports, and of the processor.
"""

import hashlib
import logging
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, cast, overload, override

import numba
from llvmlite import binding as llvm
from numba.core import event

from densitylab.numerics.linking import SelfContainedCompiler
from densitylab.utils.source_hash import find_source_file, hash_sources

# Sums may be reordered so that they vectorise. NaN and infinity keep their meaning.
_FASTMATH_FLAGS = {"reassoc", "contract", "arcp", "nsz"}
_JIT_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
_config: Any = numba.config  # its attributes are created at run time


@overload
def jit_compile[F: Callable[..., Any]](function: F) -> F: ...
@overload
def jit_compile[F: Callable[..., Any]](*, exact: bool) -> Callable[[F], F]: ...
def jit_compile(function: Any = None, *, exact: bool = False) -> Any:
    """Compile `function` on its first call, or load it from the cache.

    With `exact`, floating-point operations are not reordered, so they round as NumPy's do.
    """
    if function is None:
        return partial(jit_compile, exact=exact)
    if _config.DISABLE_JIT:
        return function
    njit: Any = partial(
        numba.njit,
        **_JIT_OPTIONS,
        fastmath=False if exact else _FASTMATH_FLAGS,
        pipeline_class=SelfContainedCompiler,
    )
    if (
        find_source_file(function.__module__) is None
    ):  # outside the project, so there is no source hash
        return njit(function)
    # numba names the cache files after the function, at the time when it is decorated.
    name, cache_key = function.__qualname__, _compute_cache_key(function.__module__)
    function.__qualname__ = f"{name}.{cache_key}"
    try:
        dispatcher = njit(function, cache=True)
        _remove_truncated_files(dispatcher.stats.cache_path, cache_key)
    except RuntimeError:  # no cache directory is writable
        dispatcher, _NOTICE.has_cache = njit(function), False
    dispatcher.__qualname__ = function.__qualname__ = name
    return dispatcher


def jit_inline[F: Callable[..., Any]](function: F) -> F:
    """Compile a small `function` into its callers, so that their loops can vectorise."""
    return cast(F, numba.njit(**_JIT_OPTIONS, fastmath={"contract"}, forceinline=True)(function))


@cache
def _compute_cache_key(module: str) -> str:
    """Hash the sources that `module` depends on, and the processor that numba compiles for.

    numba's index tells processors apart too, but the nodes of a cluster would update one index
    concurrently, and could pair an entry with machine code for another processor.
    """
    processor = (
        _config.CPU_NAME or llvm.get_host_cpu_name(),
        _config.CPU_FEATURES or llvm.get_host_cpu_features().flatten(),
    )
    return hashlib.sha256(repr((hash_sources(module), processor)).encode()).hexdigest()[:16]


@cache
def _remove_truncated_files(directory: str, cache_key: str) -> None:
    """Delete the cache files of `cache_key` that are not complete pickles.

    A crash can leave such a file, and numba would raise an error on every later call.
    """
    for path in Path(directory).glob(f"*.{cache_key}-*.nb[ic]"):
        with suppress(OSError), path.open("rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
            if file.read() != pickle.STOP:
                path.unlink()


class _CompilationNotice(event.Listener):
    """Listener that logs one message when the library first compiles a function."""

    is_logged = False
    has_cache = True

    @override
    def on_start(self, event: Any) -> None:
        module = event.data["dispatcher"].py_func.__module__ or ""
        if not self.is_logged and module.startswith("densitylab."):
            self.is_logged = True
            outcome = (
                "later runs reuse the result"
                if self.has_cache
                else "no cache directory is writable, so set NUMBA_CACHE_DIR to keep the result"
            )
            logging.getLogger("densitylab").warning(
                "densitylab: compiling for this processor, which takes some seconds; %s", outcome
            )

    @override
    def on_end(self, event: Any) -> None:
        pass


_NOTICE = _CompilationNotice()
event.register("numba:compile", _NOTICE)
