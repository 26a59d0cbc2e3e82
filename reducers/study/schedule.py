"""The order of the fits, longest first, and the time that is left."""

import math
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterable

from rankwise.reducers.study.plan import Fit
from rankwise.reducers.study.tasks import Split

_MOST_AT_ONCE = 64


class Schedule:
    """A fit's time is guessed from its data's size and its method's pace so far."""

    def __init__(self, fits: Iterable[Fit]) -> None:
        self._waiting: dict[str, OrderedDict[Split, Fit]] = defaultdict(OrderedDict)
        self._size_left: dict[str, float] = defaultdict(float)
        self._size_done: dict[str, float] = defaultdict(float)
        self._seconds: dict[str, float] = defaultdict(float)
        self._latest: dict[str, float] = defaultdict(lambda: math.inf)
        self._started: Counter[str] = Counter()
        for fit in sorted(fits, key=_size):
            self._waiting[fit.variant.name][fit.split] = fit
            self._size_left[fit.variant.name] += _size(fit)

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def pop(self, seconds: float) -> list[Fit]:
        """Return the next fit, with as many more as should end within `seconds`, split by split.

        Sending and storing a quick fit on its own would take longer than the fit.
        """
        batch: list[Fit] = []
        while self._waiting:
            first = max(self._waiting, key=self._urgency)
            split = next(reversed(self._waiting[first]))
            others = [
                name for name, fits in self._waiting.items() if split in fits and name != first
            ]
            for name in (first, *others):
                # The data get smaller, so a method's latest time errs on the safe side.
                if not batch or (self._latest[name] < seconds and len(batch) < _MOST_AT_ONCE):
                    seconds -= self._latest[name]
                    batch.append(self._take(name, split))
                elif name == first:
                    return batch
        return batch

    def finished(self, fit: Fit, seconds: float) -> None:
        """`seconds` is 0 if the fit failed before its time could tell."""
        name = fit.variant.name
        self._latest[name] = seconds or math.inf
        self._size_left[name] -= _size(fit)
        self._size_done[name] += _size(fit)
        self._seconds[name] += seconds

    def seconds_left(self) -> float | None:
        """Return the work left for one process, or None until each method has been timed."""
        if self._size_left.keys() - self._size_done.keys():
            return None
        return max(0.0, sum(self._pace(name) * size for name, size in self._size_left.items()))

    def _take(self, name: str, split: Split) -> Fit:
        self._started[name] += 1
        fit = self._waiting[name].pop(split)
        if not self._waiting[name]:
            del self._waiting[name]
        return fit

    def _pace(self, name: str) -> float:
        return self._seconds[name] / self._size_done[name]

    def _urgency(self, name: str) -> tuple[bool, float]:
        """A method that has not been timed may be the slowest, so each gets a turn first."""
        if name not in self._size_done:
            return True, -self._started[name]
        return False, self._pace(name) * _size(next(reversed(self._waiting[name].values())))


def _size(fit: Fit) -> float:
    # The methods range from linear to quadratic in the rows.
    return fit.split.training_rows**1.5 * len(fit.split.dataset.features)
