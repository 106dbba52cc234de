"""How long work reports back: the share that is done, and a few words on the present step."""

from collections.abc import Callable

Progress = Callable[[float, str], None]


def no_progress(share: float, text: str) -> None:
    """For work that nobody watches."""


def part_of(progress: Progress, low: float, high: float) -> Progress:
    """Progress for a step that fills this part of the whole."""
    return lambda share, text: progress(low + share * (high - low), text)
