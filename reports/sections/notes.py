"""What a reader must know about the input and the choices made."""

from rankwise.reports.document import Block, Bullets
from rankwise.stats import Comparison


def notes(result: Comparison) -> list[Block]:
    return [Bullets(result.notes)] if result.notes else []
