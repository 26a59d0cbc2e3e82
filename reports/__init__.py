"""Comparisons as prose, tables and figures, in HTML and LaTeX."""

import lazy_loader

# The names are in __init__.pyi. Each is imported on use, since `rankwise compare` needs few.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
