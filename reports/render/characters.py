"""The stand-in for a character that a font or pdflatex cannot set."""


def code_point(character: str) -> str:
    return f"[U+{ord(character):04X}]"
