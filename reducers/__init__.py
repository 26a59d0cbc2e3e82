"""Data reduction for nearest neighbours, and studies that cross-validate it."""

import lazy_loader

from rankwise._files.errors import InputError

# scikit-learn and numba take most of a second to import, and reading data needs neither.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__ += ["InputError"]
__dir__ = __all__.copy
