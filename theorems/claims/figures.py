"""What a claim's figure shows. The report decides how it looks."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from theorems.records.run import Axis, FigureRecord, Frame, Series
from theorems.support.errors import StatementError

MAX_POINTS = 20_000


def _series(mark: Any, label: str, *columns: ArrayLike) -> Series:
    try:
        arrays = np.broadcast_arrays(*(np.atleast_1d(np.asarray(c, dtype=float)) for c in columns))
    except ValueError:
        arrays = []  # type: ignore[assignment]
    if not arrays or arrays[0].ndim != 1:
        raise StatementError(f"The series {label!r} needs one-dimensional arrays of one length.")
    rounded = (
        [float(f"{v:.6g}") if math.isfinite(v) else None for v in a.tolist()] for a in arrays
    )
    return Series(mark, str(label), *rounded)


def Line(label: str, x: ArrayLike, y: ArrayLike) -> Series:
    """A curve through the points in their order, for what theory says. NaN makes a gap."""
    return _series("line", label, x, y)


def Dots(label: str, x: ArrayLike, y: ArrayLike, error: ArrayLike | None = None) -> Series:
    """Points, for what data or a simulation gave, with bars of ± `error`."""
    if error is None:
        return _series("dots", label, x, y)
    return _series("dots", label, x, y, np.subtract(y, error), np.add(y, error))


def Bars(label: str, x: ArrayLike, y: ArrayLike) -> Series:
    """Bars from zero, as in a histogram."""
    return _series("bars", label, x, y)


class Plot:
    """Series on one pair of axes. Those with the same label share a colour and a legend entry."""

    def __init__(
        self,
        *series: Series,
        x: str,
        y: str,
        log_x: bool = False,
        log_y: bool = False,
        x_range: tuple[float, float] | None = None,
        y_range: tuple[float, float] | None = None,
        note: str = "",
    ) -> None:
        self.series, self.note = list(series), note
        self.x, self.y = Axis(x, log_x, _limits(x_range)), Axis(y, log_y, _limits(y_range))


def _limits(pair: tuple[float, float] | None) -> tuple[float, float] | None:
    return None if pair is None else (float(pair[0]), float(pair[1]))


@dataclass(frozen=True, eq=False)
class Figure:
    caption: str
    plot: Callable[..., Plot]
    slider: str | None
    values: Sequence[Any]
    start: Any

    def draw(self, stream: Callable[[], np.random.Generator]) -> FigureRecord:
        """Each position of the slider gets the same random numbers, so that only it changes."""
        plots = (
            [self.plot(stream(), v) for v in self.values] if self.slider else [self.plot(stream())]
        )
        if not all(isinstance(plot, Plot) and plot.series for plot in plots):
            raise StatementError("A figure must return a Plot with at least one series.")
        if sum(len(series.x) for plot in plots for series in plot.series) > MAX_POINTS:
            raise StatementError(
                f"A figure holds at most {MAX_POINTS:,} points over all its frames."
            )
        labels = [f"{v:.4g}" if isinstance(v, float) else str(v) for v in self.values] or [""]
        frames = [
            Frame(label, plot.series, plot.note) for label, plot in zip(labels, plots, strict=True)
        ]
        start = 0 if self.start is None else list(self.values).index(self.start)
        return FigureRecord(self.caption, plots[0].x, plots[0].y, self.slider, start, frames)
