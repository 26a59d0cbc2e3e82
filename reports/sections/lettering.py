"""Telling the user which names print with stand-ins, and the ways out."""

import unicodedata
from collections.abc import Iterable

from rankwise._files.errors import listed, quoted
from rankwise.reports.document import Block, Bullets
from rankwise.reports.render.characters import code_point
from rankwise.reports.render.latex_text import OWN_SCRIPT, is_settable


def lettering(names: Iterable[str]) -> list[Block]:
    lacking = {
        name: character
        for name in names
        if not name.isascii()
        for character in reversed(unicodedata.normalize("NFC", name))
        if not (is_settable(character) or character.isspace())
    }
    if not lacking:
        return []
    note = (
        f"Characters of {listed([quoted(name) for name in lacking], most=3)} appear as code "
        f"points, such as {code_point(next(iter(lacking.values())))}, in LaTeX, and may do so in "
        "PDF and PNG figures. Give names in Latin letters with --label NAME=LABEL. Or, if your "
        f"manuscript’s fonts have the characters, put \\def{OWN_SCRIPT}{{}} in its preamble, and "
        "use the TikZ and SVG figures."
    )
    return [Bullets([note])]
