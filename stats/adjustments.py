"""The adjustments that `compare` offers, and when each keeps its promise."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rankwise.stats import adjust, logical
from rankwise.stats.arrays import Floats

_SIMES = (
    "keeps the chance of any false claim within α only if the tests are independent or positively "
    "dependent. That is usual against a control, and is not assured over all pairs"
)
_LOGICAL = (
    "assumes that two methods which each equal a third equal each other. That holds for mean "
    "ranks and mean scores, but not for this test, so the chance of a false claim may exceed α"
)
_FDR = "controls the expected share of false claims among those made, not the chance of any"


@dataclass(frozen=True)
class Adjustment:
    """`caveat` applies wherever the adjustment is used, unless `Options` knows that it holds."""

    name: str
    function: Callable[..., Floats]
    citation: str | None
    caveat: str = ""
    all_pairs_only: bool = False
    most_comparisons: float = math.inf

    @property
    def title(self) -> str:
        return f"{self.name}’s adjustment" if self.citation else "no adjustment"


ADJUSTMENTS = {
    "holm": Adjustment("Holm", adjust.holm, "holm1979"),
    "bonferroni": Adjustment("Bonferroni", adjust.bonferroni, "dunn1961"),
    "hochberg": Adjustment("Hochberg", adjust.hochberg, "hochberg1988", _SIMES),
    "hommel": Adjustment("Hommel", adjust.hommel, "hommel1988", _SIMES),
    "holland": Adjustment("Holland", adjust.holland, "holland1987", _SIMES),
    "rom": Adjustment("Rom", adjust.rom, "rom1990", _SIMES, most_comparisons=adjust.MAX_ROM),
    "finner": Adjustment(
        "Finner",
        adjust.finner,
        "finner1993",
        "keeps the chance of any false claim within α only if no method differs. Where some do, "
        "that chance can be several times α",
    ),
    "li": Adjustment(
        "Li",
        adjust.li,
        "li2008",
        "assumes independent tests. These share their methods, so the chance of a false claim "
        "may exceed α",
    ),
    "shaffer": Adjustment("Shaffer", logical.shaffer, "shaffer1986", _LOGICAL, True),
    "bergmann-hommel": Adjustment(
        "Bergmann and Hommel",
        logical.bergmann_hommel,
        "bergmann1988",
        _LOGICAL,
        True,
        math.comb(logical.MAX_BERGMANN_HOMMEL_METHODS, 2),
    ),
    # Nemenyi's works on z itself. Holm's stands in for it in every other test.
    "nemenyi": Adjustment("Nemenyi", adjust.holm, "nemenyi1963", all_pairs_only=True),
    "fdr-bh": Adjustment(
        "Benjamini and Hochberg",
        adjust.benjamini_hochberg,
        "benjamini1995",
        f"{_FDR}, and assumes independent or positively dependent tests",
    ),
    "fdr-by": Adjustment(
        "Benjamini and Yekutieli", adjust.benjamini_yekutieli, "benjamini2001", _FDR
    ),
    "none": Adjustment(
        "None", adjust.checked, None, "leaves the chance of some false claim well above α"
    ),
}


def adjusted(pvalues: Floats, adjustment: str, alpha: float) -> Floats:
    level = {"alpha": alpha} if adjustment == "rom" else {}
    return ADJUSTMENTS[adjustment].function(pvalues, **level)


def datasets_needed(comparisons: int, adjustment: str, alpha: float) -> int:
    """Return the fewest data sets on which clean sweeps pass an exact test with this adjustment.

    Winning all of n gives p = 2 ** (1 - n), which must at least reach alpha.
    """
    n = math.ceil(1 - math.log2(alpha))
    while adjusted(np.full(comparisons, 2.0 ** (1 - n)), adjustment, alpha).min() > alpha:
        n += 1
    return n
