"""The document as LaTeX for pdflatex, with only the packages of a basic installation."""

from collections.abc import Mapping

from rankwise.reports.document import Block, Bullets, Document, Figure, Paragraph, Section, Table
from rankwise.reports.render.latex_text import text_latex

_PREAMBLE = r"""\documentclass[10pt,a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage[margin=18mm,bottom=24mm]{geometry}
\usepackage{array,booktabs,longtable,graphicx}
\usepackage[font=small,labelfont=bf]{caption}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\setlength{\emergencystretch}{6em}
"""


def document_latex(document: Document, tables: Mapping[str, str]) -> str:
    """`tables` holds each table's LaTeX, by name. Figures are included from figures/NAME.pdf."""
    parts = [
        _PREAMBLE + r"\begin{document}",
        rf"{{\LARGE\bfseries\raggedright {text_latex(document.title)}\par}}",
        text_latex(document.subtitle),
        *(_block(section, tables, depth=0) for section in document.sections),
        r"\end{document}",
    ]
    return "\n\n".join(parts) + "\n"


def _block(block: Block | Section, tables: Mapping[str, str], depth: int) -> str:
    match block:
        case Section():
            heading = "\\" + "sub" * depth + f"section*{{{text_latex(block.title)}}}"
            return "\n\n".join(
                [heading, *(_block(part, tables, depth + 1) for part in block.blocks)]
            )
        case Paragraph():
            return text_latex(block.text)
        case Bullets():
            items = (rf"\item {text_latex(item)}" for item in block.items)
            return "\n".join(
                [r"\begin{itemize}\setlength{\itemsep}{0pt}", *items, r"\end{itemize}"]
            )
        case Table():
            return tables[block.name]
        case Figure():
            # A float that lands on a longtable's page can push rows off its foot.
            return "\n".join(
                [
                    r"\begin{minipage}{\linewidth}\centering",
                    r"\includegraphics[width=0.85\linewidth,height=0.85\textheight,keepaspectratio]"
                    rf"{{figures/{block.name}.pdf}}",
                    rf"\captionof{{figure}}[]{{{text_latex(block.caption)}}}"
                    rf"\label{{fig:{block.name}}}",
                    r"\end{minipage}",
                ]
            )
