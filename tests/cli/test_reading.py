"""Each supported file format gives the same values, and invalid files give a specific error."""

import io

import numpy as np
import pandas as pd
import pytest

from densitylab import InputError
from densitylab.cli.options import read_column

VALUES = [1234.5, -0.25, 17.0, 3.125, 98765.75]
PLAIN_CSV = "site,Größe\n" + "".join(f"s{i},{value}\n" for i, value in enumerate(VALUES))
DECIMAL_COMMA_CSV = PLAIN_CSV.replace(",", ";").replace(".", ",")
HEADERLESS_COLUMN = "".join(f"{value}\n" for value in VALUES)
FRAME = pd.read_csv(io.StringIO(PLAIN_CSV))


@pytest.fixture
def read_content(tmp_path):
    def write_and_read(content, column=None, weights=None, **read_options):
        path = tmp_path / "data"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_column(str(path), column, weights, read_options)

    return write_and_read


def make_workbook(**sheets):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as writer:
        for name, rows in sheets.items():
            pd.DataFrame(rows).to_excel(writer, sheet_name=name, header=False, index=False)
    return buffer.getvalue()


CONTENT_BY_FORMAT = {
    "plain": PLAIN_CSV,
    "tabs": PLAIN_CSV.replace(",", "\t"),
    "semicolons": PLAIN_CSV.replace(",", ";"),
    "spaces": PLAIN_CSV.replace(",", "   "),
    "padding": PLAIN_CSV.replace(",", " , "),
    "decimal commas": DECIMAL_COMMA_CSV,
    "thousands separators, decimal commas": DECIMAL_COMMA_CSV.replace("1234,", "1.234,").replace(
        "98765", "98 765"
    ),
    "thousands separators": PLAIN_CSV.replace("1234.5", '"1,234.5"'),
    "quoted decimal commas": "site,Größe\n"
    + "".join(f's,"{value}"\n'.replace(".", ",") for value in VALUES),
    "unicode minus": PLAIN_CSV.replace("-", "−"),
    "windows": PLAIN_CSV.replace("\n", "\r\n").encode("cp1252"),
    "carriage returns": PLAIN_CSV.replace("\n", "\r"),
    "byte-order mark": PLAIN_CSV.encode("utf-8-sig"),
    "utf-16": PLAIN_CSV.replace(",", "\t").encode("utf-16"),
    "title": "Sizes, by site, in 2024\nExported by hand\n\n" + PLAIN_CSV,
    "padded title": "Sizes;\n;\n" + DECIMAL_COMMA_CSV,
    "separator line": "sep=;\n" + DECIMAL_COMMA_CSV,
    "comments": "# made by R\n# second line\n" + PLAIN_CSV,
    "units": PLAIN_CSV.replace("e\n", "e\n,m^2\n", 1),
    "empty rows": PLAIN_CSV.replace("\n", "\n\n,\n"),
    "trailing separators": PLAIN_CSV.replace("\n", ",,\n"),
    "row labels": FRAME.to_csv(),
    "one column": "Größe\n" + HEADERLESS_COLUMN,
    "one column, titled": "Sizes in 2024\n\nGröße\n" + HEADERLESS_COLUMN,
    "one column, decimal commas": "Größe\n" + HEADERLESS_COLUMN.replace(".", ","),
    "parquet": FRAME.to_parquet(),
    "excel": make_workbook(
        data=[["Sizes", None], [None, None], ["site", "Größe"], *FRAME.to_numpy()], blank=[]
    ),
    "excel with text": make_workbook(
        data=[["Größe"], ["1234,5"], *([value] for value in VALUES[1:])]
    ),
}


@pytest.mark.parametrize("format_name", CONTENT_BY_FORMAT)
@pytest.mark.parametrize("column", [None, " gRÖSSE"])
def test_every_format_gives_the_same_column(read_content, format_name, column):
    name, values, _ = read_content(CONTENT_BY_FORMAT[format_name], column)
    assert (name, values.tolist()) == ("Größe", VALUES)


@pytest.mark.parametrize(
    ("content", "column"),
    [
        (HEADERLESS_COLUMN, None),
        (HEADERLESS_COLUMN.replace(".", ",").replace("17,0", "17"), None),
        (PLAIN_CSV.partition("\n")[2], None),
        (PLAIN_CSV.partition("\n")[2], "2"),
        (PLAIN_CSV.replace("Größe", "2024"), "2024"),
        (pd.Series(VALUES).to_csv(), None),
    ],
)
def test_first_data_row_is_not_mistaken_for_header(read_content, content, column):
    assert read_content(content, column).values.tolist() == VALUES


def test_column_may_be_named_inf(read_content):
    name, values, _ = read_content("inf\n" + HEADERLESS_COLUMN)
    assert (name, values.tolist()) == ("inf", VALUES)


def test_header_that_may_be_malformed_data_gives_warning(read_content):
    with pytest.warns(UserWarning, match="using row 2, 'about 12', as the header; pass --header 1"):
        assert read_content("x\nabout 12\n" + HEADERLESS_COLUMN).values.tolist() == VALUES


def test_missing_value_markers_become_nan(read_content):
    values = read_content(PLAIN_CSV + "a,\nb,NA\nc,n/a\nd,-\ne,#N/A\nf\n").values
    np.testing.assert_array_equal(values, VALUES + [np.nan] * 6)


def test_total_row_is_skipped_with_warning(read_content):
    with pytest.warns(UserWarning, match="skipped row 7"):
        assert read_content(PLAIN_CSV + "Total,100020.125\n").values.tolist() == VALUES


def test_weight_column_is_excluded_from_column_detection(read_content):
    name, _, weights = read_content("w,x\n1,5\n2,6\n", weights="W")
    assert (name, weights.tolist()) == ("x", [1, 2])


@pytest.mark.parametrize(
    ("content", "read_options", "expected"),
    [
        ("a;b\nx;1.234\ny;2.500\n", {"decimal_mark": ","}, [1234, 2500]),
        ("a;b\nx;1.234\ny;2.500\n", {"decimal_mark": "."}, [1.234, 2.5]),
        ("a,b\nx,1.234\ny,2.500\n", {}, [1.234, 2.5]),
        ("1,5\n2,25\n", {"decimal_mark": ","}, [1.5, 2.25]),
        ("1,5\n2,25\n", {"separator": ",", "column": "2"}, [5, 25]),
        ("7\n1\n2\n", {"header_row": 1}, [1, 2]),
        (make_workbook(a=[[1], [2]], b=[[3], [4]]), {"sheet_name": "B"}, [3, 4]),
    ],
)
def test_read_option_resolves_ambiguity(read_content, content, read_options, expected):
    assert read_content(content, **read_options).values.tolist() == expected


@pytest.mark.parametrize(
    ("content", "options", "expected_message"),
    [
        ("", {}, "empty"),
        ("x,y\n", {}, "no data rows"),
        ("a,b\n1,2\n3,4\n", {}, "2 numeric columns; select 1 with --column: 'a', 'b'"),
        ("a,b\nx,y\nu,v\n", {}, "expected 1 numeric column; found 0"),
        (PLAIN_CSV, {"column": "size"}, "no column 'size'; the columns are 'site', 'Größe'"),
        ("x,X\n1,2\n3,4\n", {"column": " x"}, "select one by number: 1 or 2"),
        (PLAIN_CSV.replace("17.0", "17 kg"), {}, "row 4 of column 'Größe' contains '17 kg'"),
        (PLAIN_CSV.replace("1234.5", "12x4.5"), {}, "row 2 of column 'Größe' contains '12x4.5'"),
        ("x\n12x4\n" + HEADERLESS_COLUMN, {}, "row 2 of column 'x' contains '12x4'"),
        (PLAIN_CSV.replace("17.0", "inf"), {}, "row 4 .* not finite"),
        ("x\ninf\n" + HEADERLESS_COLUMN, {}, "row 2 .* not finite"),
        ("site,x\na,-inf\nb,1\nc,2\nd,3\n", {}, "row 2 .* not finite"),
        (PLAIN_CSV.replace("17.0", "17,5"), {}, "row 4 has more fields"),
        (DECIMAL_COMMA_CSV.replace("17,0", "17.5"), {}, "row 4 .* the decimal mark is ','"),
        ("a;b\nx;1.234\ny;2.500\n", {}, "row 2 .* decimal mark or a thousands separator"),
        ("1,5\n2,25\n", {}, "one number or several"),
        (PLAIN_CSV + 's,"1\n', {}, "cannot read the table"),
        ("w,x\n1,5\n-2,6\n", {"weights": "w"}, "--weights must be non-negative; row 3 "),
        ("when\n2024-01-02\n2024-01-03\n", {}, "row 2 .* '2024-01-02'"),
        (b"\x1f\x8b\x08\x00\x81\x8d\x00\x00\x00", {}, "not text"),
        (b"PK\x03\x04 truncated", {}, "cannot read the workbook"),
        (CONTENT_BY_FORMAT["parquet"][:-30], {}, "cannot read the Parquet"),
        (make_workbook(a=[[1], [2]], b=[[3], [4]]), {}, "--sheet: 'a', 'b'"),
        (make_workbook(a=[[1], [2]]), {"sheet_name": "c"}, "--sheet must be one of 'a'; got 'c'"),
        (PLAIN_CSV, {"header_row": 9}, "--header must be at most 6 for this file; got 9"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_invalid_file_raises_input_error_with_cause(
    read_content, content, options, expected_message
):
    with pytest.raises(InputError, match=expected_message):
        read_content(content, **options)
