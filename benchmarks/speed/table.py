"""A table of features by inputs: running its races, and printing it as Markdown."""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from jobs import Command, Job, Recorded, median_seconds, peak_bytes, seconds_once

GOAL = 2
UNITS = ((1, "s"), (1e-3, "ms"), (0, "µs"))
# Past these seconds, the run that measured the memory gives the time too.
TOO_LONG_TO_REPEAT = 20


class Race(NamedTuple):
    """A `floor` is work that the feature cannot avoid. It gets a row, beside the same peers."""

    feature: str
    ours: Job
    peers: Mapping[str, Job | Recorded] = {}
    floor: tuple[str, Job] | None = None


class Table(NamedTuple):
    """If `grows`, the second input is ten times the first."""

    title: str
    inputs: Mapping[str, Any]
    races: Callable[[Any], Iterable[Race]]
    grows: bool = True


class Outcome(NamedTuple):
    seconds: float
    memory: int
    peer: str
    peer_time: Recorded | None


def print_table(table: Table, wanted: re.Pattern[str], *, usual: bool) -> None:
    inputs = list(table.inputs)[: 1 if usual else None]
    rows: dict[str, dict[str, Outcome]] = defaultdict(dict)
    for label in inputs:
        for race in table.races(table.inputs[label]):
            if wanted.search(race.feature):
                ours, *floors = _run(race, first=race.feature not in rows)
                rows[race.feature][label] = ours
                for floor in floors:
                    rows[f"{race.feature}\n{race.floor[0]}"][label] = floor
    if not rows:
        return
    grows = table.grows and not usual
    print(f"\n### {table.title}\n\n| | Fastest peer | {' | '.join(inputs)} |{' Growth |' * grows}")
    print("|---|---|" + "--:|" * (len(inputs) + grows))
    for feature, outcomes in rows.items():
        peers = ", ".join(dict.fromkeys(o.peer for o in outcomes.values() if o.peer))
        cells = [_cell(outcomes[label]) if label in outcomes else "" for label in inputs]
        if grows:
            small, large = map(outcomes.get, inputs[:2])
            cells.append(f"{large.seconds / small.seconds:.1f}" if small and large else "")
        if floor := feature.partition("\n")[2]:
            feature, peers, cells = f"↳ {floor}", "", cells[: len(inputs)] + [""] * grows
        print(f"| {feature} | {peers} | {' | '.join(cells)} |", flush=True)


def _run(race: Race, *, first: bool) -> list[Outcome]:
    live = {name: job for name, job in race.peers.items() if not isinstance(job, Recorded)}
    # Imports, compiling and a cold disk cache have their own rows.
    if first:
        for job in (race.ours, *(job for job in live.values() if not isinstance(job, Command))):
            seconds_once(job)
    started = time.perf_counter()
    memory = peak_bytes(race.ours)
    watched = time.perf_counter() - started
    rivals = [*live.values(), *(race.floor or ())[1:]]
    if watched > TOO_LONG_TO_REPEAT:
        ours, others = watched, median_seconds(rivals)
    else:
        ours, *others = median_seconds([race.ours, *rivals])
    times = {name: job for name, job in race.peers.items() if isinstance(job, Recorded)}
    times |= {name: Recorded(taken, False) for name, taken in zip(live, others, strict=False)}
    fastest = min(times, key=lambda name: times[name].seconds, default="")
    best = Outcome(ours, memory, fastest, times.get(fastest))
    return [best, *(best._replace(seconds=taken, memory=0) for taken in others[len(live) :])]


def _cell(outcome: Outcome) -> str:
    scale, unit = next(u for u in UNITS if outcome.seconds >= 0.9995 * u[0])
    parts = [f"{_short(outcome.seconds / (scale or 1e-6))} {unit}"]
    if outcome.peer_time:
        ratio = outcome.peer_time.seconds / outcome.seconds
        shown = f"{'>' * outcome.peer_time.stopped}{_short(ratio)}x"
        parts.append(f"**{shown}**" if ratio < GOAL else shown)
    if outcome.memory >= 2**20:
        parts.append(f"{outcome.memory / 2**20:,.0f} MiB")
    return ", ".join(parts)


def _short(number: float) -> str:
    return f"{number:,.{(number < 10) + (number < 1)}f}"
