"""A document as the files of a report's folder."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from pathlib import Path

from rankwise._files.folder import write_files
from rankwise.reports.document import Block, Document, Figure, Passage, Table, blocks_of
from rankwise.reports.render.bibtex import bibliography
from rankwise.reports.render.html import document_html
from rankwise.reports.render.latex import document_latex, figure_latex

OWNER = "report"
# More than the cores, as each mostly waits for its turn at the interpreter.
_PAINTERS = 4

Files = dict[str, str | bytes]


def save_document(
    document: Document, folder: str | PathLike[str], more: Mapping[str, str] | None = None
) -> Path:
    """Write the document in every format, with `more` files by name, and return its page."""
    from rankwise.reports.render.png import picture_png

    blocks = blocks_of(document.sections)
    # Pillow does most of a PNG's work without the interpreter's lock, so a second core can.
    with ThreadPoolExecutor(_PAINTERS) as painters:
        pngs = {
            f"figures/{block.name}.png": painters.submit(picture_png, block.picture)
            for block in blocks
            if isinstance(block, Figure)
        }
        files: Files = {
            "report.html": document_html(document),
            "report.tex": document_latex(document),
            **(more or {}),
        }
        for block in blocks:
            files |= _files_of(block)
        files |= {name: png.result() for name, png in pngs.items()}
    if document.cited:
        files["references.bib"] = bibliography(document.cited)
    write_files(Path(folder), files, owner=OWNER)
    return Path(folder, "report.html")


def _files_of(block: Block) -> Files:
    contents: Files
    match block:
        case Table():
            stem = f"tables/{block.name}"
            contents = {".tex": block.to_latex(), ".md": block.to_markdown()}
            contents |= {".csv": block.to_csv(), ".xlsx": block.to_xlsx()}
        case Figure():
            stem = f"figures/{block.name}"
            contents = {f".{kind}": data for kind, data in block.files.items()}
            contents[".tex"] = figure_latex(block, own_file=True)
            if block.diagram:
                contents["-tikz.tex"] = block.to_bytes("tikz")
        case Passage():
            stem = f"text/{block.name}"
            contents = {".tex": block.to_latex(), ".md": block.to_markdown()}
        case _:
            return {}
    return {stem + ending: data for ending, data in contents.items()}
