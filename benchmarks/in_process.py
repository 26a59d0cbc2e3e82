"""Time Python calls beside their peers on one thread, after a first call has warmed them.

Usage: python benchmarks/in_process.py
"""

import timeit
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import scikit_posthocs
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits
from whole_process import random_table

from rankwise.reducers import OneNN
from rankwise.stats import compare

Call = Callable[[], object]


def cases() -> Iterator[tuple[str, str, Call, Call]]:
    for shape in ((50, 9), (128, 40), (1000, 100)):
        table = random_table(*shape)
        peer = partial(scikit_posthocs.posthoc_wilcoxon, table.T.to_numpy(), p_adjust="holm")
        yield (
            f"`compare`, {shape[0]} x {shape[1]}",
            "scikit-posthocs",
            partial(compare, table),
            peer,
        )
    rng = np.random.default_rng(0)
    for prototypes, features in ((10, 2), (10, 20), (20_000, 2), (20_000, 20)):
        X, y = rng.random((prototypes, features)), np.arange(prototypes) % 2
        rows = rng.random((10_000, features))
        ours, peer = (
            partial(m.fit(X, y).predict, rows) for m in (OneNN(), KNeighborsClassifier(1))
        )
        yield f"`predict`, {prototypes} prototypes x {features}", "scikit-learn", ours, peer


def main() -> None:
    print("| Call | Peer | rankwise (ms) | Peer (ms) | Ratio |\n|---|---|---|---|---|")
    with threadpool_limits(1):
        for name, peer, *calls in cases():
            ours, theirs = (1e3 * min(timeit.repeat(call, number=1, repeat=4)) for call in calls)
            print(f"| {name} | {peer} | {ours:.1f} | {theirs:.1f} | {theirs / ours:.2f} |")


if __name__ == "__main__":
    main()
