"""Published result tables to try things on.

They are Tables 8 to 10 of the complementary material to I. Triguero, S. García and F. Herrera,
"IPADE: Iterative Prototype Adjustment for Nearest Neighbor Classification", IEEE Transactions on
Neural Networks, 2010, as printed but without the average row.
"""

from dataclasses import replace
from pathlib import Path

from rankwise._files.errors import unknown_name
from rankwise.stats.reading import read_results
from rankwise.stats.scores import Scores

_SOURCE = (
    "The scores are Table {table} of the complementary material to Triguero, García and Herrera, "
    "IPADE, IEEE Transactions on Neural Networks, 2010, analysed as printed."
)
_OPTIMISM = (
    "For each data set the study kept the best of 300, 500 and 1000 iterations by test accuracy, "
    "so the accuracies of its iterative methods are optimistic."
)
_RSP3_MISPLACED = (
    "Some cells are misplaced. RSP3's rows from page-blocks down appear to belong to other data "
    "sets: re-running it on segment gives exactly the figures printed for splice."
)
_ACCURACY_IMPOSSIBLE = (
    "Titanic's 0.9838 (RSP3) and 0.8885 (LVQ3) are impossible, since the best labelling of its 14 "
    "distinct inputs scores 0.7905. LVQ3's ring (0.9218) and splice (0.8481) measure 0.655 and "
    "0.774 when re-run."
)
_HYB_MISPLACED = (
    "HYB's reduction column is one row too low: iris's 0.0807 is printed for led7digit, and "
    "glass's 0.0083 for haberman. LVQPRU's reduction, about 0.90 on most data sets but 0.95 or "
    "0.98 on seven, suggests mixed settings."
)
_INHERITED = (
    "This table inherits the misplaced cells of the accuracy and reduction tables: RSP3 from "
    "page-blocks down, all of HYB, and LVQ3 on titanic, ring and splice."
)

# Name: the measure, the table's number, and what to know before trusting its cells.
EXAMPLES = {
    "ipade_accuracy": ("accuracy", 8, (_RSP3_MISPLACED, _ACCURACY_IMPOSSIBLE, _OPTIMISM)),
    "ipade_reduction": ("reduction", 9, (_RSP3_MISPLACED, _HYB_MISPLACED)),
    "ipade_acc_red": ("accuracy × reduction", 10, (_INHERITED,)),
}


def load_example(name: str = "ipade_accuracy") -> Scores:
    """Return "ipade_accuracy", "ipade_reduction" or "ipade_acc_red": 50 data sets, 9 methods.

    The notes give the source, and the cells that should not be trusted.

    >>> load_example().table.shape
    (50, 9)
    """
    if name not in EXAMPLES:
        raise unknown_name("example", name, EXAMPLES)
    measure, table, cautions = EXAMPLES[name]
    scores = read_results(Path(__file__).with_name(f"{name}.csv"))
    notes = (_SOURCE.format(table=table), *cautions)
    return replace(scores, measure=measure, higher_is_better=True, notes=notes)
