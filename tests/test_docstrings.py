"""Every public name is documented and listed, and every example gives what it shows."""

import doctest
import importlib
import inspect
import pkgutil

import pytest

from manual.pages import Page
from support import PUBLIC_PACKAGES, ROOT

PACKAGES = [importlib.import_module(name) for name in PUBLIC_PACKAGES]
PUBLIC = {name: getattr(package, name) for package in PACKAGES for name in package.__all__}


def modules_with_examples():
    for package in [*PACKAGES, importlib.import_module("rankwise._files")]:
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            module = importlib.import_module(found.name)
            if any(test.examples for test in doctest.DocTestFinder().find(module)):
                yield module


@pytest.mark.parametrize("module", list(modules_with_examples()), ids=lambda m: m.__name__)
def test_examples_give_what_they_show(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert doctest.testmod(module).failed == 0


def test_every_public_name_and_method_has_a_docstring():
    # Without a docstring, a dataclass gets its signature as one.
    bare = [name for name, v in PUBLIC.items() if not v.__doc__ or v.__doc__.startswith(f"{name}(")]
    bare += [
        f"{name}.{method}"
        for name, value in PUBLIC.items()
        if inspect.isclass(value)
        for method, function in inspect.getmembers(value, inspect.isfunction)
        if method in vars(value) and not method.startswith("_") and not inspect.getdoc(function)
    ]
    assert bare == []


def test_every_function_estimator_and_report_has_an_example():
    """A result class is shown by the function that returns it."""
    called = {
        name: value
        for name, value in PUBLIC.items()
        if not inspect.isclass(value) or hasattr(value, "fit") or name.endswith("Report")
    }
    assert [name for name, value in called.items() if ">>>" not in value.__doc__] == []


def test_the_api_page_has_every_public_name_and_no_other():
    assert set(filter(str.isidentifier, Page.read(ROOT / "docs/api.md").spans())) == {
        *PUBLIC,
        "ValueError",
    }
