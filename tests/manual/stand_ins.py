"""What the manual's examples get in place of the network and of long runs.

- `rankwise fetch` and `keel:NAME` see a local site with made-up sets of 40 rows. The catalogue
  has iris, wine and the sets that the page names.
- `rankwise run` on those sets or on a study file uses two folds, once.

Run as a script, this is the `rankwise` of the shell examples.
"""

import os
import sys
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from unittest import mock

ROWS, FEATURES, CLASSES = 40, 3, 2


@contextmanager
def local_catalogue():
    from rankwise.reducers.data import catalogue, download

    named = {"iris", "wine", *os.environ["MANUAL_WORDS"].split()}
    small = tuple(
        replace(entry, rows=ROWS, complete_rows=ROWS, features=FEATURES, classes=CLASSES)
        for entry in catalogue.catalogue()
        if named & {entry.name, entry.keel_name}
    )
    with (
        mock.patch.object(catalogue, "catalogue", lambda: small),
        mock.patch.object(download, "ADDRESSES", (os.environ["MANUAL_SITE"],)),
    ):
        yield


def _shortened(arguments):
    is_long = any(a.startswith(("keel:", "study:")) or a.endswith(".toml") for a in arguments)
    if arguments[:1] == ["run"] and is_long and "--test-data" not in arguments:
        return [*arguments, "--folds", "2", "--repeats", "1"]
    return arguments


if __name__ == "__main__":
    from rankwise.cli import main

    with local_catalogue() if {"fetch", "run"} & set(sys.argv) else nullcontext():
        main(_shortened(sys.argv[1:]), prog_name="rankwise")
