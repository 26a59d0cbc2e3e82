import doctest
import importlib
import pkgutil

import pytest


def modules_with_examples():
    for package in ("rankwise.stats", "rankwise.reducers", "rankwise.reports"):
        for found in pkgutil.walk_packages(
            importlib.import_module(package).__path__, f"{package}."
        ):
            module = importlib.import_module(found.name)
            if any(test.examples for test in doctest.DocTestFinder().find(module)):
                yield module


@pytest.mark.parametrize("module", list(modules_with_examples()), ids=lambda m: m.__name__)
def test_examples_give_what_they_show(module):
    assert doctest.testmod(module).failed == 0
