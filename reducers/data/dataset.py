"""A classification data set, as its file describes it."""

import hashlib
from dataclasses import dataclass, field

from rankwise.reducers.kernels import Floats, Ints


@dataclass(frozen=True, kw_only=True)
class Attribute:
    """A column. A nominal one has `values`; a numeric one may have a declared range."""

    name: str
    values: tuple[str, ...] | None = None
    bounds: tuple[float, float] | None = None
    integer: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Dataset:
    """In `X` a nominal value is its position among the attribute's values, and a gap is NaN.

    `y` holds positions in `target.values`.
    """

    name: str
    features: tuple[Attribute, ...] = field(repr=False)
    target: Attribute = field(repr=False)
    X: Floats = field(repr=False)
    y: Ints = field(repr=False)

    def fingerprint(self) -> str:
        """Return a hash of the content, whatever the file's name, spacing or compression."""
        content = repr((self.features, self.target)).encode() + self.X.tobytes() + self.y.tobytes()
        return hashlib.sha256(content).hexdigest()
