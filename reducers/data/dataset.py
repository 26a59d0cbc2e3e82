"""A classification data set, as its file describes it."""

import hashlib
from dataclasses import dataclass, field, replace

import numpy as np

from rankwise.reducers.arrays import Floats, Ints


@dataclass(frozen=True, kw_only=True)
class Attribute:
    """A column. A nominal one has `values`; a numeric one may have a declared range."""

    # The repr enters the fingerprints that studies store, so it must never change.
    name: str
    values: tuple[str, ...] | None = None
    bounds: tuple[float, float] | None = None
    integer: bool = False
    # The values were collected from the rows, test rows included, and not declared by a header.
    collected: bool = field(default=False, repr=False)


@dataclass(frozen=True, kw_only=True, eq=False)
class Dataset:
    """In `X` a nominal value is its position among the attribute's values, and a gap is NaN.

    `y` holds positions in `target.values`. `columns` names every column of the source, used or
    not, and `notes` says what was set aside and why. `read_dataset` and `as_dataset` make one.
    """

    name: str
    features: tuple[Attribute, ...] = field(repr=False)
    target: Attribute = field(repr=False)
    X: Floats = field(repr=False)
    y: Ints = field(repr=False)
    columns: tuple[str, ...] = field(default=(), repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)

    @property
    def attributes(self) -> list[Attribute]:
        """The features, and then the class."""
        return [*self.features, self.target]

    def fingerprint(self) -> str:
        """Return a hash of the content, whatever the file's name, spacing or compression."""
        content = repr((self.features, self.target)).encode() + self.X.tobytes() + self.y.tobytes()
        collected = [feature.name for feature in self.features if feature.collected]
        return hashlib.sha256(
            content + (repr(collected).encode() if collected else b"")
        ).hexdigest()

    def followed_by(self, test: "Dataset") -> "Dataset":
        """Append the rows of a data set that was read with `like=self`."""
        return replace(
            self,
            features=test.features,
            target=test.target,
            X=np.concatenate([self.X, test.X]),
            y=np.concatenate([self.y, test.y]),
        )
