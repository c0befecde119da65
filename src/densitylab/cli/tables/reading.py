"""Reading of delimited text, Excel and Parquet into a `Table`."""

import csv
import io
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
import pandas as pd

from densitylab.cli.tables.layout import (
    MAX_PREVIEW_ROWS,
    Rows,
    detect_layout,
    detect_separator,
    split_preview_rows,
)
from densitylab.cli.tables.number_formats import detect_decimal_mark
from densitylab.cli.tables.table import Table
from densitylab.utils.errors import InputError

MAX_INPUT_BYTES = 2**31
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_MAX_PREVIEW_CHARACTERS = 2**22
_PARQUET_SIGNATURE = b"PAR1"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # These start .xlsx and .xls files.


class ReadOptions(NamedTuple):
    """The values of --separator, --decimal, --header and --sheet. None requests detection."""

    separator: str | None = None
    decimal_mark: str | None = None
    header_row: int | None = None
    sheet_name: str | None = None


def read_table(input_path: str, requested_columns: Sequence[str], options: ReadOptions) -> Table:
    """Read `input_path`, or standard input if it is "-", detecting the format from the content.

    The names in `requested_columns` help to identify the header.
    """
    content = _read_bytes(input_path)
    if content.startswith(_PARQUET_SIGNATURE):
        return _parse_parquet(content, options)
    if content.startswith(_WORKBOOK_SIGNATURES):
        return _parse_workbook(content, requested_columns, options)
    decoded = charset_normalizer.from_bytes(content, threshold=1.0, cp_isolation=_ENCODINGS).best()
    if decoded is None or "\0" in str(decoded):
        raise InputError(
            "the file is not text, Excel or Parquet; if it is compressed, decompress it first"
        )
    text = str(decoded).replace("\r\n", "\n").replace("\r", "\n")
    try:
        return _parse_text(text, requested_columns, options)
    except (csv.Error, pd.errors.ParserError) as error:
        reason = str(error).rpartition("C error: ")[2]
        raise InputError(f"cannot read the table: {reason}") from None


def _read_bytes(input_path: str) -> bytes:
    """Read `input_path`, or standard input if it is "-", up to `MAX_INPUT_BYTES`."""
    requirement = f"the input must be at most {MAX_INPUT_BYTES >> 30} GiB"
    if input_path == "-":
        content = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
    elif (byte_count := Path(input_path).stat().st_size) > MAX_INPUT_BYTES:
        raise InputError(f"{requirement}; {input_path} has {byte_count:,} bytes")
    else:
        content = Path(input_path).read_bytes()
    if len(content) > MAX_INPUT_BYTES:  # The size of a pipe is not known in advance.
        raise InputError(f"{requirement}; got more than {MAX_INPUT_BYTES:,} bytes")
    return content


def _parse_text(text: str, requested_columns: Sequence[str], options: ReadOptions) -> Table:
    """Parse delimited `text` whose line endings are normalised."""
    preview = text[:_MAX_PREVIEW_CHARACTERS]
    separator = options.separator or detect_separator(preview, options.decimal_mark)
    rows = split_preview_rows(preview, separator)
    layout = detect_layout(rows, requested_columns, options.header_row)
    data_rows = rows[layout.first_data_index :]
    fallback_mark = _infer_fallback_mark(data_rows, layout.numeric_columns, separator)
    cells = pd.read_csv(
        io.BytesIO(text.encode()),
        sep=r"\s+" if separator == " " else separator,
        names=range(max(map(len, [layout.column_names, *data_rows, [""]]))),
        index_col=False,
        skiprows=layout.first_data_index,
        skip_blank_lines=False,
        skipinitialspace=True,
        # pandas parses numbers with decimal points directly. All other cells are read as strings.
        dtype=None if (options.decimal_mark or fallback_mark) == "." else str,
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
    )
    cells.index += layout.first_data_index + 1
    return Table(cells, layout, options.decimal_mark, fallback_mark)


def _infer_fallback_mark(rows: Rows, numeric_columns: list[int], separator: str = "") -> str | None:
    """Infer the decimal mark for ambiguous columns from the unambiguous cells in `rows`.

    If those cells do not determine it, return ".", unless a comma in a cell or a semicolon as the
    `separator` suggests a decimal comma. Then return None.
    """
    cells = [row[j] for row in rows for j in numeric_columns if j < len(row)]
    is_ambiguous = separator == ";" or any("," in cell for cell in cells)
    return detect_decimal_mark(cells) or (None if is_ambiguous else ".")


def _parse_workbook(
    content: bytes, requested_columns: Sequence[str], options: ReadOptions
) -> Table:
    """Parse the sheet `options.sheet_name` of an Excel workbook, or its only non-empty sheet."""
    try:
        sheets = pd.read_excel(
            io.BytesIO(content), sheet_name=None, header=None, dtype=object, engine="calamine"
        )
    except Exception as error:  # The engine raises a different class for each kind of failure.
        raise InputError(f"cannot read the workbook: {error}") from None
    if options.sheet_name is None:
        candidates = [name for name, sheet in sheets.items() if sheet.notna().any(axis=None)]
    else:
        candidates = [name for name in sheets if name.casefold() == options.sheet_name.casefold()]
    if len(candidates) != 1 and (candidates or options.sheet_name):
        sheet_list = ", ".join(map(repr, sheets))
        if options.sheet_name:
            raise InputError(f"--sheet must be one of {sheet_list}; got {options.sheet_name!r}")
        raise InputError(f"the workbook has several sheets; select one with --sheet: {sheet_list}")
    cells = sheets[candidates[0]] if candidates else pd.DataFrame()
    rows = [
        ["" if pd.isna(cell) else str(cell).strip() for cell in row]
        for row in cells[:MAX_PREVIEW_ROWS].to_numpy()
    ]
    layout = detect_layout(rows, requested_columns, options.header_row)
    cells.index += 1
    fallback_mark = _infer_fallback_mark(rows[layout.first_data_index :], layout.numeric_columns)
    return Table(cells.iloc[layout.first_data_index :], layout, options.decimal_mark, fallback_mark)


def _parse_parquet(content: bytes, options: ReadOptions) -> Table:
    """Parse a Parquet file, whose schema provides the column names."""
    try:
        cells = pd.read_parquet(io.BytesIO(content))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read the Parquet file: {error}") from None
    header = [str(name) for name in cells]
    data_rows = [[str(cell) for cell in row] for row in cells[:MAX_PREVIEW_ROWS].to_numpy(object)]
    cells.index, cells.columns = pd.RangeIndex(1, len(cells) + 1), pd.RangeIndex(len(header))
    layout = detect_layout([header, *data_rows], requested_columns=(), header_row=1)
    fallback_mark = _infer_fallback_mark(data_rows, layout.numeric_columns)
    return Table(cells, layout, options.decimal_mark, fallback_mark)
