"""Time every feature beside its fastest peer, and print the tables of docs/benchmarks.md."""

import argparse
import contextlib
import re
import tempfile
from pathlib import Path

import commands
import reading
import reducing
import statistical
from table import print_table


def main() -> None:
    parser = argparse.ArgumentParser(prog="python benchmarks/speed", description=__doc__)
    parser.add_argument("--table", default="", metavar="REGEX", help="only these tables")
    parser.add_argument("--feature", default="", metavar="REGEX", help="only these rows")
    parser.add_argument("--usual", action="store_true", help="time each table's first input alone")
    parser.add_argument("--keel", type=Path, metavar="CSV", help=reducing.keel_times.__doc__)
    parser.add_argument("--inputs-for-keel", type=Path, metavar="DIR", help="write them, and stop")
    options = parser.parse_args()
    if options.inputs_for_keel:
        reducing.write_inputs(options.inputs_for_keel)
        return
    keel = reducing.keel_times(options.keel) if options.keel else {}
    tables = [*commands.TABLES, *statistical.TABLES, *reading.TABLES, *reducing.tables(keel)]
    for table in tables:
        if re.search(options.table, table.title, re.I):
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                print_table(table, re.compile(options.feature, re.I), usual=options.usual)


if __name__ == "__main__":
    main()
