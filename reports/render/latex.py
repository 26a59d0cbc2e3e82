"""The document as LaTeX for pdflatex, with only the packages of a basic installation."""

from rankwise.reports.document import (
    Block,
    Bullets,
    Document,
    Figure,
    Paragraph,
    Passage,
    Section,
    Table,
)
from rankwise.reports.plots.chart import COLUMN
from rankwise.reports.references import REFERENCES
from rankwise.reports.render.latex_text import text_latex

_PREAMBLE = r"""\documentclass[10pt,a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage[margin=18mm,bottom=24mm]{geometry}
\usepackage{array,booktabs,graphicx}
\usepackage[font=small,labelfont=bf]{caption}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\setlength{\emergencystretch}{6em}
% Tables and figures stay where they are written.
\newcommand{\inplace}[2]{\renewenvironment{#1}[1][]%
  {\par\medskip\minipage[b]{\linewidth}\captionsetup{type=#2}}%
  {\par\kern0pt\endminipage\par\medskip}}
\inplace{table}{table}\inplace{table*}{table}\inplace{figure}{figure}\inplace{figure*}{figure}
"""
# In points: a taller figure might leave no room for its caption on a page.
_TALLEST = 440.0
_MOST_ROWS_INLINE = 100


def document_latex(document: Document) -> str:
    parts = [
        _PREAMBLE + r"\begin{document}",
        rf"{{\LARGE\bfseries\raggedright {text_latex(document.title)}\par}}",
        text_latex(document.subtitle),
        *(_block(section, depth=0) for section in document.sections),
        *_bibliography(document.cited),
        r"\end{document}",
    ]
    return "\n\n".join(parts) + "\n"


def figure_latex(figure: Figure, *, own_file: bool = False) -> str:
    """Return a float that includes figures/NAME.pdf at its own size, or less if it must.

    In its `own_file`, it first looks for the PDF beside that file, wherever the folder was put.
    """
    width, height = figure.picture.size
    environment = "figure*" if width > 1.1 * COLUMN else "figure"
    size = rf"width=\ifdim{width:.1f}bp>\linewidth\linewidth\else {width:.1f}bp\fi"
    if height > _TALLEST:
        size += r",height=0.8\textheight,keepaspectratio"
    graphic = f"\\includegraphics[{size}]{{figures/{figure.name}.pdf}}"
    if own_file:
        beside = rf"\CurrentFilePath/{figure.name}.pdf"
        graphic = (
            f"\\providecommand{{\\CurrentFilePath}}{{}}\\IfFileExists{{{beside}}}\n"
            f"  {{\\includegraphics[{size}]{{{beside}}}}}\n  {{{graphic}}}"
        )
    return (
        f"\\begin{{{environment}}}[!tp]\\centering\n{graphic}\n"
        f"\\caption[]{{{text_latex(figure.caption)}}}\\label{{fig:{figure.name}}}\n"
        f"\\end{{{environment}}}\n"
    )


def _block(block: Block | Section, depth: int) -> str:
    match block:
        case Section():
            heading = "\\" + "sub" * min(depth, 2) + f"section*{{{text_latex(block.title)}}}"
            return "\n\n".join([heading, *(_block(part, depth + 1) for part in block.blocks)])
        case Paragraph() | Passage():
            return text_latex(block.text)
        case Bullets():
            items = (rf"\item {text_latex(item)}" for item in block.items)
            return "\n".join(
                [r"\begin{itemize}\setlength{\itemsep}{0pt}", *items, r"\end{itemize}"]
            )
        case Table():
            long = len(block.rows) > _MOST_ROWS_INLINE
            return rf"\input{{tables/{block.name}}}" if long else block.to_latex()
        case Figure():
            return figure_latex(block)


def _bibliography(keys: list[str]) -> list[str]:
    """Spell the references out, so that the report needs no run of BibTeX."""
    items = [rf"\bibitem{{{key}}} {text_latex(REFERENCES[key].full)}" for key in keys]
    return [r"\begin{thebibliography}{99}", *items, r"\end{thebibliography}"] if keys else []
