"""Text as LaTeX that pdflatex sets as it was typed."""

import re
import unicodedata
from functools import cache, lru_cache

from rankwise.reports.document import Cite, Footnote, Math, Strong, Text
from rankwise.reports.render.characters import code_point

# Harmless alone, but markup after a row's end, or half of a ligature.
_BRACED = "[]*"
_LIGATURE = re.compile(r"(?<=([-,'`]))(?=\1)|(?<=[!?])(?=`)")
_OWN = {
    **{
        digit: rf"\textsuperscript{{{value}}}"
        for digit, value in zip("⁻⁰⁴⁵⁶⁷⁸⁹", "-0456789", strict=True)
    },
    "−": r"\ensuremath{-}",
    "×": r"\ensuremath{\times}",
    "|": r"\textbar{}",
    "^": r"\textasciicircum{}",
    '"': r"\textquotedbl{}",
}
# pylatexenc knows many more, but those need packages or fonts that a paper may not load.
_SAFE = re.compile(
    "[ -~\xa0-\xff\u0100-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e"
    "Α-ΡΣ-Ωα-ω–—‘’“”„†‡•…‰€™←→↑↓↔∞√≈≠≤≥∈∑∏∂∇∼ℓ]"  # noqa: RUF001
)
_AS_TYPED = re.compile("[A-Za-z0-9./ ]*")
UNBROKEN, _PIECE = 24, 6
# A manuscript defines this if it can set the other characters. TeX cannot tell that by itself:
# where the font lacks a character, XeLaTeX and LuaLaTeX silently leave it out.
OWN_SCRIPT = r"\rankwiseunicode"
_JOINERS = "\u200c\u200d"


def text_latex(text: Text, unbroken: int = UNBROKEN) -> str:
    """Words longer than `unbroken` may break anywhere, so that long names stay on the page."""
    match text:
        case str() if len(text) <= unbroken and _AS_TYPED.fullmatch(text):
            return text
        case str():
            words = unicodedata.normalize("NFC", text).split(" ")
            return " ".join([_word(word, unbroken) for word in words])
        case Math():
            return f"${text.latex}$"
        case Cite():
            return rf"~\cite{{{','.join(text.keys)}}}"
        case Strong(text=Math()):
            return rf"{{\boldmath{text_latex(text.text)}}}"
        case Strong():
            return rf"\textbf{{{text_latex(text.text, unbroken)}}}"
        case Footnote():
            return rf"\footnote{{{text_latex(text.text)}}}"
    return "".join(text_latex(part, unbroken) for part in text)


def within_the_line(lines: list[str]) -> str:
    """Scale a table or picture down if it is wider than the line, provided graphicx is loaded."""
    opening = [
        r"\providecommand{\resizebox}[3]{#3}%",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
    ]
    return "\n".join([*opening, *lines]) + "%\n}"


def is_settable(character: str) -> bool:
    return character in _OWN or _SAFE.match(character) is not None


@lru_cache(maxsize=2**14)
def _word(word: str, unbroken: int) -> str:
    if len(word) <= unbroken and _AS_TYPED.fullmatch(word):
        return word
    known = [is_settable(c) or c.isspace() for c in word]
    if all(known):
        return _escaped(word, unbroken)
    stand_in = "".join(c if ok else code_point(c) for c, ok in zip(word, known, strict=True))
    # Joiners shape some scripts. Other unseen characters could stop TeX, even in a skipped branch.
    typed = "".join(
        _character(c) if ok else c if c.isprintable() or c in _JOINERS else code_point(c)
        for c, ok in zip(word, known, strict=True)
    )
    return rf"\ifdefined{OWN_SCRIPT}{{{typed}}}\else{{{_escaped(stand_in, unbroken)}}}\fi{{}}"


def _escaped(word: str, unbroken: int) -> str:
    size = _PIECE if len(word) > unbroken else unbroken
    pieces = (word[start : start + size] for start in range(0, len(word), size))
    return r"\allowbreak{}".join(
        "{}".join("".join(map(_character, part)) for part in _LIGATURE.split(piece)[::2])
        for piece in pieces
    )


@cache
def _character(character: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    if character in _OWN:
        return _OWN[character]
    if character in _BRACED:
        return f"{{{character}}}"
    if character.isspace():
        return " "
    return unicode_to_latex(character, replacement_latex_protection="braces-all")
