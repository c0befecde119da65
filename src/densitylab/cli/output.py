"""Output of a command's results. Files are written atomically, and never replace the input."""

import io
import json
import math
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from densitylab.utils.errors import InputError

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_FIGURE_SUFFIXES = (".png", ".pdf", ".svg", ".eps", ".jpg", ".jpeg")
_NON_CSV_SUFFIXES = (".xlsx", ".xls", ".parquet", ".json", *_FIGURE_SUFFIXES)
_FORMULA_PREFIXES = ("=", "+", "-", "@")
_MAX_LABEL_LENGTH = 100


class OutputWriter:
    """The destinations given by --out, --plot and --json.

    The constructor validates the paths, so create the writer before the computation starts.
    """

    def __init__(
        self, input_path: str, csv_path: str | None, plot_path: str | None, as_json: bool
    ) -> None:
        self.csv_path, self.plot_path, self.as_json = csv_path, plot_path, as_json
        if csv_path == "-" and as_json:
            raise InputError("--out - cannot be combined with --json; both use standard output")
        if csv_path and Path(csv_path).suffix.lower() in _NON_CSV_SUFFIXES:
            raise InputError(f"--out must name a CSV file; got {csv_path!r}")
        if plot_path is not None and Path(plot_path).suffix.lower() not in _FIGURE_SUFFIXES:
            raise InputError(
                f"--plot must end in one of {', '.join(_FIGURE_SUFFIXES)}; got {plot_path!r}"
            )
        for output_path in (csv_path, plot_path):
            if output_path is not None and output_path != "-":
                _check_output_path(Path(output_path), input_path)

    def write_results(
        self,
        summary: str,
        metadata: dict[str, Any],
        make_table: "Callable[[], pd.DataFrame]",
        plot_result: "Callable[[Axes], object]",
    ) -> None:
        """Render all requested outputs in memory, and then write them.

        `make_table` is called only for --out, and `plot_result` only for --plot. Standard output
        receives `metadata` for --json, the table for `--out -`, and `summary` otherwise.
        """
        contents = {}
        if self.csv_path:
            contents[self.csv_path] = _render_csv(make_table())
        if self.plot_path:
            contents[self.plot_path] = _render_figure(plot_result, Path(self.plot_path).suffix)
        stdout_content = contents.pop("-", None)
        if self.as_json:
            json_text = json.dumps(_replace_non_finite(metadata), allow_nan=False)
            stdout_content = json_text.encode() + b"\n"
        _write_files({Path(name): content for name, content in contents.items()})
        click.echo(stdout_content or summary + "\n", nl=False)


def sanitise_text(text: str) -> str:
    """Replace the control characters in `text` and truncate it, for a terminal or a plot label."""
    printable_text = "".join(character if character.isprintable() else " " for character in text)
    return printable_text[:_MAX_LABEL_LENGTH]


def _check_output_path(path: Path, input_path: str) -> None:
    """Raise `InputError` if `path` is a directory, has no parent directory or is the input."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a directory")
    if not path.resolve().parent.is_dir():
        raise InputError(f"cannot write {path}: its parent directory does not exist")
    if path.is_file():
        input_stat = os.fstat(sys.stdin.fileno()) if input_path == "-" else Path(input_path).stat()
        if os.path.samestat(path.stat(), input_stat):
            raise InputError(f"cannot write {path}: it would overwrite the input file")


def _render_csv(frame: "pd.DataFrame") -> bytes:
    """Encode `frame` as CSV, escaping column names that a spreadsheet would run as formulas."""
    header = [
        "'" + name if name.lstrip().startswith(_FORMULA_PREFIXES) else name
        for name in map(sanitise_text, frame.columns)
    ]
    return frame.to_csv(index=False, header=header, lineterminator="\n").encode()


def _render_figure(plot_result: "Callable[[Axes], object]", suffix: str) -> bytes:
    """Call `plot_result` on new axes, and encode the figure in the format that `suffix` names."""
    from matplotlib.figure import Figure  # Deferred because the import is slow.

    figure, buffer = Figure((7, 4.2), layout="constrained"), io.BytesIO()
    ax = figure.subplots()
    ax.spines[["top", "right"]].set_visible(False)
    plot_result(ax)
    figure.savefig(buffer, format=suffix[1:].lower(), dpi=150)
    return buffer.getvalue()


def _replace_non_finite(value: Any) -> Any:
    """Replace NaN and infinity in `value` by None, recursively, since JSON has neither."""
    if isinstance(value, dict):
        return {key: _replace_non_finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_replace_non_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _write_files(contents: dict[Path, bytes]) -> None:
    """Write all `contents` to temporary files, and then rename those to their final paths.

    A pipe or a device cannot be replaced by renaming, so it is written directly.
    """
    final_paths: dict[Path, Path] = {}  # The keys are the temporary paths.
    try:
        for path, content in contents.items():
            write_path = path
            if path.is_file() or not path.exists():
                temporary_name = f".densitylab-{os.getpid()}-{len(final_paths)}"
                write_path = path.resolve().with_name(temporary_name)
                final_paths[write_path] = path.resolve()
                write_path.touch(path.stat().st_mode if path.exists() else 0o666)
            write_path.write_bytes(content)
        for temporary_path, path in final_paths.items():
            temporary_path.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        for temporary_path in filter(Path.exists, final_paths):
            temporary_path.unlink()
