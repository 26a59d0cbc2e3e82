import gzip
import io
import zipfile

import pandas as pd
import pytest
import xlsxwriter

from rankwise._files.errors import InputError
from rankwise._files.tables import read_tables


def workbook(*cells):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        for cell in cells:
            sheet.write(*cell)
    return data.getvalue()


def refused(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_tables(tmp_path / name)


def test_rows_know_their_lines(tmp_path):
    (tmp_path / "x.csv").write_bytes(b'a,b\n\n"two\nlines",1\nz,2')
    assert read_tables(tmp_path / "x.csv")[0].cells[0].to_dict() == {
        1: "a",
        2: "",
        3: "two\nlines",
        5: "z",
    }


def test_a_workbook_keeps_every_digit(tmp_path):
    (tmp_path / "x.xlsx").write_bytes(workbook((0, 0, 1), (0, 1, 1.234567890123e-300)))
    assert read_tables(tmp_path / "x.xlsx")[0].cells.iloc[0].tolist() == [
        "1",
        "1.234567890123e-300",
    ]


def test_a_workbook_that_unpacks_past_the_limit(tmp_path):
    data = io.BytesIO(workbook((0, 0, "x")))
    with (
        zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet2.xml", "w") as member,
    ):
        for _ in range(257):
            member.write(bytes(2**20))
    refused(tmp_path, "x.xlsx", data.getvalue(), "limit of 256 MiB")


def test_a_stray_cell_in_a_far_corner(tmp_path):
    refused(tmp_path, "x.xlsx", workbook((0, 0, 1), (1_000_000, 16_000, 1)), "16,001 columns")


def test_a_long_text_in_many_cells(tmp_path):
    text = "x" * 30_000
    refused(tmp_path, "x.xlsx", workbook(*((i, 0, text) for i in range(9000))), "256 MiB")


def test_a_damaged_parquet_file(tmp_path):
    data = pd.DataFrame({"x": [1]}).to_parquet()
    refused(tmp_path, "x.parquet", b"PAR1" + data[-40:], "damaged")


def test_an_ods_cell_that_is_repeated_without_end(tmp_path):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(
            "content.xml",
            '<table:table-row table:number-rows-repeated="50000">'
            '<table:table-cell table:number-columns-repeated="1000" office:value-type="float">',
        )
    refused(tmp_path, "x.ods", data.getvalue(), "50,000 rows by 1,000 columns")


def test_other_limits(tmp_path):
    refused(tmp_path, "x.csv.gz", gzip.compress(bytes(2**20)) * 257, "limit of 256 MiB")
    refused(tmp_path, "x.csv", b"a,1\n" * 5_000_001, "5,000,000 lines")
    refused(tmp_path, "x.csv", b"a," * 10_000 + b"\n1" * 10_000, "60,000,000 cells")
    refused(tmp_path, "x.md", b"a|b\n-|-\n\n" * 1001, "1,000 tables")
    refused(tmp_path, "x.tex", b"a & b \\\\\n" * 2**20, "8 MiB")
    refused(tmp_path, "x.json", b"[" * 100_000, "not a table")
    tall = pd.DataFrame({"x": [True]}).reindex(range(5_000_001), method="ffill").to_parquet()
    refused(tmp_path, "x.parquet", tall, "5,000,000 lines")


def test_results_between_blanks_have_the_limit_of_typeset_text(tmp_path):
    (tmp_path / "x.txt").write_bytes(b"x 0.5 0.6\n" * 2**20)
    with pytest.raises(InputError, match="8 MiB"):
        read_tables(tmp_path / "x.txt", results=True)
