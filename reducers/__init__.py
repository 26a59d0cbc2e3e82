"""Data reduction for nearest neighbours, and studies that cross-validate it."""

from rankwise._files.errors import InputError
from rankwise.reducers.base import Reducer
from rankwise.reducers.data.dataset import Dataset
from rankwise.reducers.data.keel import read_keel
from rankwise.reducers.generation.ipade import IPADE
from rankwise.reducers.generation.lvq3 import LVQ3
from rankwise.reducers.one_nn import OneNN
from rankwise.reducers.study.run import run_study
from rankwise.reducers.study.tables import Study

__all__ = [
    "IPADE",
    "LVQ3",
    "Dataset",
    "InputError",
    "OneNN",
    "Reducer",
    "Study",
    "read_keel",
    "run_study",
]
