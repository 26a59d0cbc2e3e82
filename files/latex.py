"""The tables of a LaTeX document, or the bare rows of one, as grids of text."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

import pandas as pd

from rankwise._files.errors import InputError
from rankwise._files.grid import MAX_TABLES, Table, grid_of, require_table_count

_WIDEST_SPAN = 1000
_LONGEST_CELL = 2000
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_OPTION = r"(?:\[[^\[\]\n]*+\])?"
_KINDS = r"(?:tabular[xy*]?|longtable|x?tabu|xltabular|supertabular|(?:long)?tblr|NiceTabular)"
_EDGE = re.compile(rf"\\(begin|end)\{{{_KINDS}\}}")
# The patterns with groups in braces are slow to compile, so that waits until they are used.
_COLUMN_TYPES = rf"{_OPTION}(?:\{{[\d.]*(?:\\[a-z]+|cm|in|pt|mm)\}})?\s*{_GROUP}"
_COMMENT = re.compile(r"(\\.)|%.*")
_CAPTION = rf"\\caption\*?{_OPTION}({_GROUP})"
_TOKEN = re.compile(r"\\begin\b|\\end\b|(?:\\\\|\\tabularnewline)\*?(?:\[[-\d.]+\w*\])?|\\.|[{}&]")
_LAYOUT = rf"""(?x)
         \\(?:(?:top|mid|bottom)rule|hline|hdashline|addlinespace)\b{_OPTION}
       | \\(?:cmidrule|cline|hhline|noalign|rowcolor|label|caption|Xhline)\*?{_OPTION}
         (?:\([lr]*\))?{_GROUP}
       | \\specialrule(?:{_GROUP}){{3}}"""
# Our own tables give a word that pdflatex cannot set, and then a stand-in for it.
_OUR_UNICODE = r"\\ifdefined\\rankwiseunicode(\S{,999}?)\\else\S{,9999}?\\fi\{\}"
_REPEATED_PART = re.compile(r"\\end(?:firsthead|head|foot|lastfoot)\b")
_SPAN = rf"\s*\\multicolumn\s*\{{(\d{{1,9}})\}}\s*{_GROUP}"
# These take arguments that are not the cell's text. Left in, their digits would join the score's.
_UNSEEN = rf"""(?x)
         \\multirow{_OPTION}{_GROUP}{_OPTION}(?:{_GROUP}|\*){_OPTION}
       | \\(?:rule|fontsize|resizebox)\*?{_OPTION}{_GROUP}{_GROUP}
       | \\begin\{{{_KINDS}\}}{_OPTION}{_GROUP} | \\end{_GROUP}
       | \\(?:cellcolor|textcolor|color|colorbox|[hv]?phantom|footnote|tnote|cite[a-z]*|[hv]space
             |rotatebox|raisebox|scalebox|parbox)\*?{_OPTION}{_GROUP}
       | \\(?:footnotemark|makecell|shortstack|thead)\b{_OPTION}"""
# 0.91_{0.02}, 0.91{\tiny 0.02} and \res{91}{2} are a score and its spread.
_SMALL_PRINT = r"""(?x)
         (?<=\d)([\s{}$]*+)
        (?: _ | (?<=\}\{)
          | \\(?!pm|times|cdot|textpm|allowbreak|textbf|mathbf|underline)[a-zA-Z]++ )
        (?=[\s{$]*+(?:\.?\d|\\pm))"""
_BARE_MACRO = re.compile(r"\\([a-zA-Z]++)(?!\s*(?:\{[^}]|[\d.\\$]))")
_SWITCH = re.compile(
    r"bf|it|em|sc|tt|sf|rm|tiny|small|[lL]arge|centering|allowbreak|hfill|xspace|newline|relax"
    r"|.*(?:size|series|shape|family|math|strut|rule|line)"
)


def is_latex(sample: str) -> bool:
    if "\\" not in sample:
        return False
    rows = re.findall(r"&[^&\n]*\\\\", sample)
    return bool(_EDGE.search(sample)) or len(rows) > max(1, sample.count("\n") // 10)


def read_latex(text: str) -> list[Table]:
    text = _COMMENT.sub(lambda match: match[1] or "", text.replace("\r", "\n"))
    text = re.sub(_OUR_UNICODE, r"\1", text)
    pieces: list[list[Table]] = []
    found = list(islice(_environments(text), MAX_TABLES + 1))
    require_table_count(len(found))
    for caption, body in found or [("", text)]:
        if not (pieces and "continued" in caption.lower()):
            pieces.append([])
        rows = [row for row in _rows(_without_running_heads(body)) if any(row)]
        pieces[-1].append(Table(grid_of(rows), caption))
    return [table for parts in pieces for table in _rejoined(parts)]


def _rejoined(parts: list[Table]) -> list[Table]:
    """A table too large for the page goes on with its first column or its header repeated."""
    bands: dict[tuple[str, ...], list[pd.DataFrame]] = {}
    for part in parts:
        band = bands.setdefault(tuple(part.cells[0]), [])
        band.append(part.cells.iloc[:, 1:] if band else part.cells)
    blocks = [pd.concat(band, axis=1, ignore_index=True) for band in bands.values()]
    if len({tuple(block.head(1).to_numpy().flat) for block in blocks}) > 1:
        return parts
    return [Table(pd.concat(blocks, ignore_index=True), parts[0].name)]


def _environments(text: str) -> Iterator[tuple[str, str]]:
    """Yield the caption and the rows of each table that is not inside another."""
    depth = start = floor = 0
    for edge in _EDGE.finditer(text):
        if edge[1] == "begin":
            depth += 1
            if depth == 1:
                types = re.compile(_COLUMN_TYPES).match(text, edge.end())
                start = (types or edge).end()
        elif depth and not (depth := depth - 1):
            opening = text.rfind(r"\begin{table", floor, start)
            closing = text.find(r"\end{table", edge.end()) if opening >= 0 else -1
            caption = re.compile(_CAPTION).search(
                text, opening if opening >= 0 else start, max(closing, edge.end())
            )
            yield latex_as_text(caption[1]) if caption else "", text[start : edge.start()]
            floor = edge.end()
    if depth:
        yield "", text[start:]


def _without_running_heads(body: str) -> str:
    """A longtable starts with its first head, then the heads and feet of later pages."""
    first, *others = _REPEATED_PART.split(body)
    return first + "".join(others[-1:])


def _rows(body: str) -> Iterator[list[str]]:
    body = re.sub(_LAYOUT, "", body) + r"\\"
    row: list[str] = []
    depth = start = 0
    for token in _TOKEN.finditer(body):
        mark = token[0]
        depth += (mark in ("{", r"\begin")) - (mark in ("}", r"\end") and depth > 0)
        ends_row = mark.startswith((r"\\", r"\tabularnewline"))
        if depth or not (ends_row or mark == "&"):
            continue
        cell, start = body[start : token.start()], token.end()
        span = re.compile(_SPAN).match(cell)
        text = latex_as_text(cell[span.end() :] if span else cell)
        row += [text] * (min(int(span[1]), _WIDEST_SPAN) if span else 1)
        if ends_row:
            # One cell across the whole row is a title.
            yield [f"{text}:"] if span and len(row) == int(span[1]) > 1 else row
            row = []
    if depth:
        raise InputError("The LaTeX table has a brace or an environment that is never closed.")


def latex_as_text(source: str) -> str:
    if len(source) > _LONGEST_CELL or "frac" in source or not re.search(r"[\\${}~]|--", source):
        return " ".join(source.split())
    visible = re.sub(_UNSEEN, "", source).replace(r"\\", " ").replace(r"\textsuperscript", "^")
    named = _BARE_MACRO.sub(_own_name, visible)
    spreads_marked = re.sub(_SMALL_PRINT, r"\1 ±", named)
    try:
        text = " ".join(_converter().latex_to_text(spreads_marked).split())
    except Exception:  # the library fails in many ways on a macro that lacks its arguments
        return source.strip()
    return re.sub(r"±\s*±", "±", text)


def _own_name(macro: re.Match[str]) -> str:
    r"""Call a method that is written as \ours 'ours'. Beside a score, such a macro is a mark."""
    known = _converter().latex_context.get_macro_spec(macro[1]) or _SWITCH.fullmatch(macro[1])
    return macro[0] if known or re.search(r"\d[.,]\d", macro.string) else macro[1]


@cache
def _converter() -> Any:
    from pylatexenc import latex2text

    context = latex2text.get_default_latex_context_db()
    symbols = {"textbar": "|", "textquotedbl": '"', "textasciicircum": "^", "textless": "<"}
    symbols |= {"textgreater": ">", "dag": "†", "ddag": "‡", "textpm": "±", "textunderscore": "_"}
    kept = ("texttt", "textsf", "mbox", "mathbf", "mathit", "mathsf", "mathtt", "boldsymbol")
    context.add_context_category(
        "tables",
        prepend=True,
        macros=[latex2text.MacroTextSpec(*pair) for pair in symbols.items()]
        + [latex2text.MacroTextSpec(name, discard=False) for name in kept],
    )
    return latex2text.LatexNodes2Text(context)
