"""What users install: the source archive, the wheel built from it, and their metadata."""

import ast
import importlib
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import packages_distributions

import pytest
import yaml

from support import PUBLIC_PACKAGES, ROOT

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PROJECT = SETTINGS["project"]
FOLDERS = SETTINGS["tool"]["setuptools"]["package-dir"]
LITTER = ("__pycache__", ".DS_Store", ".ipynb_checkpoints", "*.egg-info")


def files_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {p.as_posix() for p in paths if not any(map(p.match, [*LITTER, "*.pyc"]))}


def build(kind, source, target):
    code = f"import sys, setuptools.build_meta as m; m.build_{kind}(sys.argv[1])"
    subprocess.run([sys.executable, "-P", "-c", code, target], cwd=source, check=True)
    (archive,) = target.iterdir()
    return archive


@pytest.fixture(scope="module")
def sdist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdist")
    ignored = shutil.ignore_patterns(".git", ".venv", ".*_cache", "build", *LITTER)
    clone = shutil.copytree(ROOT, folder / "clone", ignore=ignored)
    shutil.unpack_archive(build("sdist", clone, folder / "dist"), folder)
    return folder / f"rankwise-{PROJECT['version']}"


@pytest.fixture(scope="module")
def installed(sdist, tmp_path_factory):
    """Return the paths of an environment that has the wheel and nothing else."""
    folder = tmp_path_factory.mktemp("wheel")
    wheel = build("wheel", shutil.copytree(sdist, folder / "source"), folder / "dist")
    venv.create(folder / "env", symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", dict.fromkeys(["base", "platbase"], str(folder / "env")))
    shutil.unpack_archive(wheel, paths["purelib"], "zip")
    return {name: folder / path for name, path in paths.items()}


def test_the_source_archive_can_be_read_and_tested(sdist):
    folders = [*FOLDERS.values(), "docs", "notebooks", "tests"]
    assert {f: files_in(sdist / f) for f in folders} == {f: files_in(ROOT / f) for f in folders}
    assert {"CHANGELOG.md", "CITATION.cff", "LICENSE", "Makefile", "README.md"} <= files_in(sdist)


def test_the_wheel_has_the_packages_and_no_more(installed):
    expected = {
        f"{package.replace('.', '/')}/{name}"
        for package, folder in FOLDERS.items()
        for name in files_in(ROOT / folder)
    }
    assert {n for n in files_in(installed["purelib"]) if ".dist-info/" not in n} == expected


def test_a_users_type_checker_sees_every_public_name(installed, tmp_path):
    lines = ["import rankwise.reducers, rankwise.reports, rankwise.stats"]
    lines += [
        f"reveal_type({package}.{name})"
        for package in PUBLIC_PACKAGES
        for name in importlib.import_module(package).__all__
    ]
    mistakes = ["rankwise.reducers.IPADE(iterations='many')", "rankwise.reports.Report(3)"]
    (tmp_path / "user.py").write_text("\n".join(lines + mistakes), encoding="utf-8")
    python = shutil.which("python", path=installed["scripts"])
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", python, "user.py"]
    said = subprocess.run(mypy, cwd=tmp_path, capture_output=True, encoding="utf-8").stdout
    assert re.findall(r"error: .*\[(.+)\]$", said, re.M) == ["arg-type"] * len(mistakes), said
    assert said.count('Revealed type is "') == len(lines) - 1
    assert 'Revealed type is "Any"' not in said


def test_the_dependencies_are_what_the_code_imports():
    imported = set()
    for path in (path for folder in FOLDERS.values() for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    # numba fixes llvmlite's version, and the extra "dask" brings distributed.
    imported -= {*sys.stdlib_module_names, "rankwise", "llvmlite", "dask", "distributed"}
    providers = packages_distributions()
    used = {providers[module][0].lower().replace("_", "-") for module in imported}
    assert used == {line.partition(">=")[0] for line in PROJECT["dependencies"]}


def test_the_citation_is_of_this_release():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_bytes())
    keys = {"title": "name", "abstract": "description"} | {
        key: key for key in ("version", "license", "authors")
    }
    assert {key: citation[key] for key in keys} == {key: PROJECT[keys[key]] for key in keys}
