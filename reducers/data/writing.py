"""Prototypes as the bytes of a file."""

import csv
import gzip
import io
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from rankwise._files.dialect import BLANKS
from rankwise._files.errors import InputError, listed, quoted
from rankwise._files.grid import to_csv
from rankwise.reducers.arrays import Floats
from rankwise.reducers.data.columns import spelled
from rankwise.reducers.data.datafile import DataFile, Source
from rankwise.reducers.data.dataset import Attribute
from rankwise.reducers.data.prototypes import Prototypes
from rankwise.reducers.data.rows import text_rows, typed_rows

_FORMATS = (".csv", ".tsv", ".dat", ".arff", ".parquet", ".xlsx")
_OWN = "own"
_WORKBOOK_ROWS, _WORKBOOK_COLUMNS, _WORKBOOK_CHARACTERS = 2**20 - 1, 2**14, 2**15 - 1


def output_format(file: DataFile, path: Path) -> str:
    """Choose by the name's ending. With the input's ending, or none, the input is imitated."""
    ending = _unpacked(path).suffix.lower()
    if file.source and ending in ("", _unpacked(file.source.path).suffix.lower()):
        return _OWN
    if ending not in _FORMATS:
        raise InputError(
            f"Cannot tell a format that rankwise writes from the name {quoted(path.name)}. End it "
            f"in one of {listed(_FORMATS)}."
        )
    return ending


def written(file: DataFile, prototypes: Prototypes, path: Path) -> bytes:
    kind = output_format(file, path)
    if file.source and kind == _OWN:
        data = _in_own_format(file, file.source, prototypes)
    elif kind in (".dat", ".arff"):
        data = _with_declarations(prototypes, arff=kind == ".arff").encode()
    else:
        data = _as_table(typed_rows(file, prototypes), kind)
    if path.suffix.lower() == ".zip":
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            name = (
                path.stem if _unpacked(path).suffix or file.kind != "keel" else path.stem + ".dat"
            )
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()
    return gzip.compress(data, mtime=0) if path.suffix.lower() == ".gz" else data


def _unpacked(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in (".gz", ".zip") else path


def _in_own_format(file: DataFile, source: Source, prototypes: Prototypes) -> bytes:
    lines = io.StringIO(source.data.decode(source.written_encoding), newline="").readlines()
    newline = lines[0][len(lines[0].rstrip("\r\n")) :] or "\n"
    starts = np.append(source.starts, len(lines) + 1)

    def copied(numbers: list[int]) -> list[str]:
        ends = starts[np.searchsorted(starts, numbers, side="right")]
        spans = zip(numbers, ends, strict=True)
        return ["".join(lines[start - 1 : end - 1]).rstrip("\r\n") for start, end in spans]

    if prototypes.kept is not None:
        body = copied(file.cells.index[prototypes.kept].tolist())
    elif file.kind == "text":
        body = _delimited(text_rows(file, prototypes), source)
    else:
        rows = text_rows(file, prototypes).to_numpy()
        body = [
            source.separator.join(_token(cell) if cell else "?" for cell in row) for row in rows
        ]
    text = "".join(line + newline for line in [*copied(source.head), *body])
    return text.encode(source.written_encoding)


def _delimited(rows: pd.DataFrame, source: Source) -> list[str]:
    if source.separator == BLANKS:
        return [BLANKS.join(cell or "?" for cell in row) for row in rows.to_numpy()]
    grid = np.full((len(rows), source.width), "", dtype=object)
    grid[:, source.positions] = rows.to_numpy()
    lines = []
    for row in grid:
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=source.separator).writerow(row)
        lines.append(buffer.getvalue().removesuffix("\r\n"))
    return lines


def _with_declarations(prototypes: Prototypes, *, arff: bool) -> str:
    """Write KEEL or ARFF for data that came in another format."""
    dataset = prototypes.dataset
    attributes = dataset.attributes
    *inputs, output = (_token(attribute.name) for attribute in attributes)
    declarations = zip(attributes, [*dataset.X.T, dataset.y.astype(np.float64)], strict=True)
    return "".join(
        f"{line}\n"
        for line in [
            f"@relation {_token(dataset.name)}",
            *(f"@attribute {_token(a.name)} {_type(a, x, arff=arff)}" for a, x in declarations),
            *([] if arff else [f"@inputs {', '.join(inputs)}", f"@outputs {output}"]),
            "@data",
            *(
                ",".join(map(_value, attributes, row))
                for row in np.column_stack([prototypes.X, prototypes.y]).tolist()
            ),
        ]
    )


def _type(attribute: Attribute, column: Floats, *, arff: bool) -> str:
    if attribute.values is not None:
        return "{" + ", ".join(map(_token, attribute.values)) + "}"
    kind = "integer" if attribute.integer else "real"
    low, high = attribute.bounds or (np.fmin.reduce(column), np.fmax.reduce(column))
    return kind if arff or np.isnan(low) else f"{kind} [{spelled(low)}, {spelled(high)}]"


def _value(attribute: Attribute, value: float) -> str:
    if np.isnan(value):
        return "?"
    return spelled(value) if attribute.values is None else _token(attribute.values[int(value)])


def _token(text: str) -> str:
    if re.fullmatch(r"[^\s,'\"{}%\\]+", text):
        return text
    return "'" + re.sub(r"(['\\])", r"\\\1", re.sub(r"[\r\n]+", " ", text)) + "'"


def _as_table(rows: pd.DataFrame, kind: str) -> bytes:
    if kind == ".csv":
        return to_csv(rows).encode()
    if kind == ".tsv":
        cells = pd.read_csv(io.StringIO(to_csv(rows)), header=None, dtype=str, na_filter=False)
        return cells.to_csv(sep="\t", header=False, index=False, lineterminator="\n").encode()
    if kind == ".parquet":  # whose columns have one type each
        mixed = [name for name in rows if _mixes_text(rows[name])]
        return _with_text(rows, mixed).to_parquet(index=False)
    texts = rows.select_dtypes(exclude="number").to_numpy().ravel()
    too_long = any(isinstance(text, str) and len(text) > _WORKBOOK_CHARACTERS for text in texts)
    if too_long or len(rows) > _WORKBOOK_ROWS or rows.shape[1] > _WORKBOOK_COLUMNS:
        raise InputError("The prototypes do not fit a workbook. Write .csv or .parquet instead.")
    book = io.BytesIO()
    as_text = {"options": {"strings_to_formulas": False, "strings_to_urls": False}}
    rows = _with_text(rows, list(rows.select_dtypes("datetimetz")))  # Excel has no time zones
    rows.to_excel(book, index=False, engine="xlsxwriter", engine_kwargs=as_text)
    return book.getvalue()


def _mixes_text(cells: pd.Series) -> bool:
    return cells.dtype == object and len({isinstance(c, str) for c in cells.dropna()}) > 1


def _with_text(rows: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    return rows.astype(dict.fromkeys(columns, "string"))
