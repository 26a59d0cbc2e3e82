"""Shell completion of values that click cannot know."""

import click

from rankwise.reducers.registry import CLASS_NAMES


def complete_methods(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    """Complete a reducer's name, or the last one in a list."""
    earlier, comma, start = typed.rpartition(",")
    names = (name.lower() for name in CLASS_NAMES)
    return [earlier + comma + name for name in names if name.startswith(start.lower())]
