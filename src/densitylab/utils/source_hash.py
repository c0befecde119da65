"""Hashes of source code, which decide what the compilation cache and the workflow must redo."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

SOURCE_ROOT = Path(__file__).parents[2]
_MODEL_SUFFIXES = (".npz", ".onnx")
_BLOCK_FIELDS = ("body", "orelse", "finalbody", "handlers", "cases")


@cache
def find_source_file(module: str) -> Path | None:
    """Find the file of a `module` in this package or beside it, without importing the module."""
    stem = SOURCE_ROOT.joinpath(*module.split("."))
    return next((p for p in (stem.with_suffix(".py"), stem / "__init__.py") if p.is_file()), None)


@cache
def hash_sources(*modules: str, prefix: str = "") -> str:
    """Hash the source of `modules` and of every project module that they import, at any depth.

    Only ``import`` statements are followed, so a module that is loaded by name, as the registry
    loads an estimator, is not part of its loader's hash. A trained model, ``name.npz`` or
    ``name.onnx``, counts as part of ``name.py``. Modules whose names lack `prefix` are skipped.
    """
    visited, pending = set(), list(modules)
    while pending:
        name = pending.pop()
        if name not in visited and name.startswith(prefix):
            visited.add(name)
            pending.extend(_read_module(name)[1])
    file_hashes = (_read_module(name)[0] for name in sorted(visited))
    return hashlib.sha256(b"".join(file_hashes)).hexdigest()[:16]


def find_imports(source: bytes, top_level_packages: Iterable[str], package: str = "") -> list[str]:
    """List the modules of `top_level_packages` that `source`, a file in `package`, imports."""
    imported = _walk_imports(ast.parse(source), package)
    return [module for module in imported if module.partition(".")[0] in top_level_packages]


@cache
def _read_module(module: str) -> tuple[bytes, list[str]]:
    """Return the hash of a module's own files, and the project modules that it imports."""
    path = find_source_file(module)
    if path is None:
        raise ModuleNotFoundError(f"module {module!r} has no source file in {SOURCE_ROOT}")
    source = path.read_bytes()
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    imports = find_imports(source, {"densitylab", module.partition(".")[0]}, package)
    models = (path.with_suffix(suffix) for suffix in _MODEL_SUFFIXES)
    content = source + b"".join(model.read_bytes() for model in models if model.is_file())
    return hashlib.sha256(content).digest(), imports


def _walk_imports(node: ast.AST, package: str) -> Iterator[str]:
    """Yield the modules that `node` imports. Expressions are skipped, since they hold no import."""
    match node:
        case ast.Import():
            yield from (alias.name for alias in node.names)
        case ast.ImportFrom():
            parent = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                child = f"{parent}.{alias.name}"
                yield child if find_source_file(child) else parent
        case _:
            for field in _BLOCK_FIELDS:
                for statement in getattr(node, field, ()):
                    yield from _walk_imports(statement, package)
