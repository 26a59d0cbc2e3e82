"""Every example in the manual runs, and everything that it mentions exists.

A page's blocks run from top to bottom in one folder. `manual/surroundings.py` furnishes it, and
`manual/stand_ins.py` says what is mocked or shortened.
"""

import os
import re
import sys

import matplotlib
import platformdirs
import pytest

from manual.blocks import run_block
from manual.mentions import check_link, check_span
from manual.pages import PAGES, Page
from manual.surroundings import furnish, site
from support import ROOT

every_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """Give a function that does what a page says, as a reader with a new home folder."""

    def follow(page):
        monkeypatch.setenv("MANUAL_WORDS", " ".join(set(re.findall(r"[\w-]+", page.text))))
        printed = ""
        for block in page.blocks():
            try:
                printed = run_block(block, printed)
            except Exception as error:
                error.add_note(f"In the block at line {block.line}:\n{block.code}")
                raise

    furnish(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    with site() as address:
        environment = {
            "NUMBA_CACHE_DIR": os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir(),
            "MPLCONFIGDIR": matplotlib.get_cachedir(),
            "HOME": str(tmp_path),
            "RANKWISE_DATA": str(tmp_path / "downloads"),
            "PYTHONIOENCODING": "utf-8",
            "no_proxy": "127.0.0.1",
        } | dict.fromkeys(["MANUAL_SITE", "http_proxy", "https_proxy"], address)
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        yield follow
    for module in tmp_path.glob("*.py"):
        sys.modules.pop(module.stem, None)


def faults(page, path):
    checks = [(check_span, span) for span in dict.fromkeys(page.spans())]
    checks += [(lambda link: check_link(link, path), link) for link in page.links()]
    for check, mention in checks:
        try:
            check(mention)
        except (AssertionError, AttributeError, ImportError, ValueError) as error:
            yield f"{mention}: {error}"


@every_page
def test_examples_run(path, follow):
    follow(Page.read(path))


@every_page
def test_mentions_and_links_exist(path):
    assert list(faults(Page.read(path), path)) == []


def test_the_readme_lists_every_page():
    linked = {ROOT / link.partition("#")[0] for link in Page.read(PAGES[0]).links()}
    assert set(ROOT.glob("docs/*.md")) <= linked


@pytest.mark.parametrize(
    "text",
    [
        "```ruby\nputs 1\n```",
        "    an indented block",
        "```sh\nfalse | cat\n```",
        "```sh\nmake nothing\n```",
        "```python\nprint('one')\n```\n```text\ntwo\n```",
        """```python\nprint('{"p": 0.126}')\n```\n```json\n{"p": 0.12}\n```""",
    ],
)
def test_a_wrong_example_is_caught(text, follow):
    with pytest.raises(AssertionError):
        follow(Page(text))


def test_wrong_mentions_are_caught():
    wrong = [
        *("`rankwise compute`", "`rankwise demo --json`", "`--adjust holms`", "--colour"),
        *("`rankwise run study:none`", "`pip install rankwise`", "`rankwise.stats.nothing`"),
        *("`stats/nothing.py`", "[a](docs/nothing.md)", "[b](docs/input.md#nothing)"),
    ]
    assert len(list(faults(Page(" ".join(wrong)), PAGES[0]))) == len(wrong)


def test_shown_output_may_be_rounded_and_shortened(follow):
    printing = """```sh\necho '{"p": 0.126, "names": ["a", "b"], "n": 3}' | cat\n```\n"""
    json = """```json\n{"p": 0.13, "names": ["a", "…"]}\n```\n"""
    follow(Page(printing + json + """```text\n{"p":   0.126, ... "n": 3}\n```"""))
