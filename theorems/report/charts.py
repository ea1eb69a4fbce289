"""A figure as one Vega-Lite specification, which serves the page and the SVG file alike."""

from __future__ import annotations

import itertools
import math
import re
from typing import Any, NamedTuple

from theorems.records.run import Axis, FigureRecord, Series

# Each colour has a contrast of 3:1 or more on both backgrounds. Shapes and dashes repeat what they say.
_COLOURS = ("#2b83c6", "#d55e00", "#009e73", "#c2589b", "#a98200", "#7f7f7f", "#8a6fdf")
# Each shape as a path too, for a legend in which a line may run through it.
_SHAPES = {
    "circle": "M-.3,0A.3,.3 0 1 1 .3,0A.3,.3 0 1 1 -.3,0",
    "triangle-up": "M0,-.32L.34,.27H-.34Z",
    "square": "M-.27,-.27H.27V.27H-.27Z",
    "diamond": "M0,-.38L.38,0L0,.38L-.38,0Z",
    "triangle-down": "M0,.32L.34,-.27H-.34Z",
    "triangle-left": "M-.32,0L.27,.34V-.34Z",
}
_SOLID = (1, 0)
_DASHES = (_SOLID, (7, 4), (2, 3), (10, 3, 2, 3), (4, 7), (14, 4), (2, 3, 2, 8))
_TEXT = {"labelFontSize": 14, "titleFontSize": 15, "titleFontWeight": "normal"}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Style(NamedTuple):
    colour: str
    #: The path of its symbol in the legend.
    shape: str
    dash: tuple[int, ...]
    marker: str = "circle"


def _all_series(figure: FigureRecord) -> list[Series]:
    return [series for frame in figure.frames for series in frame.series]


def styles(figure: FigureRecord) -> dict[str, Style]:
    """How each label looks. A line with its own dots is solid, and then no other line is."""
    marks: dict[str, set[str]] = {}
    for series in _all_series(figure):
        marks.setdefault(series.label, set()).add(series.mark)
    is_solid_taken = any({"dots", "line"} <= kinds for kinds in marks.values())
    markers, outlines = itertools.cycle(_SHAPES), itertools.cycle(_DASHES)
    dashes = itertools.cycle(_DASHES[is_solid_taken:])
    found = {}
    for (label, kinds), colour in zip(marks.items(), itertools.cycle(_COLOURS)):
        if "dots" in kinds:
            marker = next(markers)
            shape = "M-1,0H-.3M.3,0H1" * ("line" in kinds) + _SHAPES[marker]
            found[label] = Style(colour, shape, _SOLID, marker)
        elif "bars" in kinds:
            found[label] = Style(colour, "M-.8,-.4H.8V.4H-.8Z", next(outlines))
        else:
            found[label] = Style(colour, "M-1,0H1", next(dashes))
    return found


def _dot_size(series: Series, crowded: bool) -> int:
    """A few points are there to be pointed at, and many must not hide each other."""
    return 150 if len(series.x) <= 3 and not series.low else 20 if crowded else 55


def _line_width(series: Series, beside: list[Series]) -> float:
    """Many lines under one label are a background, and must not bury a single one."""
    alike = sum(other.mark == "line" and other.label == series.label for other in beside)
    return 1.1 if alike > 4 else 2.4


def _rows(figure: FigureRecord) -> list[dict[str, Any]]:
    """One row for each series, with its points as arrays."""
    rows, looks = [], styles(figure)
    crowded = any(s.mark == "dots" and len(s.x) > 80 for s in _all_series(figure))
    for position, frame in enumerate(figure.frames):
        bars = [series for series in frame.series if series.mark == "bars"]
        for number, series in enumerate(frame.series):
            row: dict[str, Any] = {
                "frame": position,
                "series": number,
                "mark": series.mark,
                "label": series.label,
            }
            columns = {"x": _placed(series.x, figure.x), "y": _placed(series.y, figure.y)}
            if series.low:
                columns |= {
                    "low": _placed(series.low, figure.y),
                    "high": _placed(series.high, figure.y),
                }
            if series.mark == "dots":
                row |= {"marker": looks[series.label].marker, "size": _dot_size(series, crowded)}
            if series.mark == "line":
                row["width"] = _line_width(series, frame.series)
            if series.mark == "bars":
                row["colour"] = looks[series.label].colour
                columns |= _bar_edges(series, bars)
            rows.append(row | columns)
    return rows


def _placed(values: list[float | None], axis: Axis) -> list[float | None]:
    return [None if value is None or (axis.log and value <= 0) else value for value in values]


def _bar_edges(series: Series, bars: list[Series]) -> dict[str, list[float | None]]:
    """Bars of several series stand side by side."""
    places = sorted({x for other in bars for x in other.x if x is not None})
    width = 0.86 * min((b - a for a, b in itertools.pairwise(places)), default=1.0) / len(bars)
    shift = (bars.index(series) - len(bars) / 2) * width
    return {
        name: [None if x is None else float(f"{x + offset:.6g}") for x in series.x]
        for name, offset in (("left", shift), ("right", shift + width))
    }


def _position(field: str, axis: Axis, values: list[float | None]) -> dict[str, Any]:
    """The axis stays the same as the slider moves, so that a change is seen as a change."""
    finite = [value for value in values if value is not None] or [1.0]
    low, high = axis.limits or (min(finite), max(finite))
    if axis.log and min(low, high) <= 0:
        low, high = min(finite), max(finite)
    if low == high:
        low, high = (low / 2, high * 2) if axis.log else (low - 1, high + 1)
    scale = {
        "type": "log" if axis.log else "linear",
        "domain": [low, high],
        "nice": False,
        "padding": 10,
    } | ({} if axis.log else {"zero": False})
    guide: dict[str, Any] = {"title": axis.title, "tickCount": 6}
    if axis.log:
        guide |= _log_ticks(min(low, high), max(low, high))
    elif max(abs(low), abs(high)) >= 1e6:
        guide["format"] = "~e"
    elif all(float(value).is_integer() for value in finite) and high - low >= 3:
        guide |= {"tickMinStep": 1, "format": ",d"}
    return {"field": field, "type": "quantitative", "scale": scale, "axis": guide}


def _log_ticks(low: float, high: float) -> dict[str, Any]:
    """Ticks at 1, 2 and 5 over a few decades, and at the powers of ten over more."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    steps = (1, 2, 5) if high / low < 500 else (1,)
    ticks = {float(f"{step}e{power}"): power for power in powers for step in steps}
    values = [tick for tick in ticks if low <= tick <= high]
    if len(values) < 2:
        return {"format": ",~r"}
    if len(steps) > 1 or (low >= 1e-3 and high <= 1e4):
        labels = [f"{tick:,g}" for tick in values]
    else:
        labels = ["10" + str(ticks[tick]).translate(_SUPERSCRIPTS) for tick in values]
    lookup = f"{labels}[indexof({values}, datum.value)]"
    return {"values": values, "tickCount": len(values), "labelExpr": lookup}


def _columns(labels: list[str]) -> int:
    """As few rows of the legend as fit, evenly filled."""
    widths = [7 * len(label) + 58 for label in labels]
    for rows in range(1, len(labels)):
        columns = math.ceil(len(labels) / rows)
        if sum(max(widths[k::columns]) for k in range(columns)) <= 560:
            return columns
    return 1


def specification(figure: FigureRecord) -> dict[str, Any]:
    rows, looks = _rows(figure), styles(figure)
    has_bars = any(row["mark"] == "bars" for row in rows)
    xs = [value for row in rows for key in ("x", "left", "right") for value in row.get(key, [])]
    ys = [value for row in rows for key in ("y", "low", "high") for value in row.get(key, [])]
    x, y = (
        _position("x", figure.x, xs),
        _position("y", figure.y, ys + [0.0] * (has_bars and not figure.y.log)),
    )
    colour, shape, dash = (
        {
            "field": "label",
            "type": "nominal",
            "title": None,
            "scale": {"domain": list(looks), "range": [look[k] for look in looks.values()]},
        }
        for k in range(3)
    )

    def layer(
        kind: str, fields: list[str], mark: dict[str, Any], **encoding: Any
    ) -> dict[str, Any]:
        chosen = f"datum.frame == frame && datum.mark == '{kind}' && isValid(datum.{fields[-1]})"
        order = {"window": [{"op": "row_number", "as": "order"}]}
        return {
            "transform": [{"filter": chosen}, {"flatten": fields}, order],
            "mark": {"clip": True, "aria": False, **mark},
            "encoding": {"x": x, "y": y, "stroke": colour, **encoding},
        }

    floor = {"datum": y["scale"]["domain"][0] if figure.y.log else 0}
    layers = [
        layer(
            "bars",
            ["y", "left", "right"],
            {
                "type": "rect",
                "fillOpacity": 0.35,
                "fill": {"expr": "datum.colour"},
                "strokeDash": {"expr": "scale('strokeDash', datum.label)"},
            },
            x=x | {"field": "left"},
            x2={"field": "right"},
            y2=floor,
        ),
        layer(
            "dots",
            ["x", "low", "high"],
            {"type": "rule", "strokeWidth": 1.5},
            y=y | {"field": "low"},
            y2={"field": "high"},
        ),
        layer(
            "dots",
            ["x", "y"],
            {
                "type": "point",
                "shape": {"expr": "datum.marker"},
                "size": {"expr": "datum.size"},
                "strokeWidth": {"expr": "datum.size > 100 ? 3 : 1.8"},
                "opacity": 1,
            },
        ),
        # This layer has no points. It gives the legend its symbols.
        layer("legend", ["x", "y"], {"type": "point"}, shape=shape, strokeDash=dash),
        layer(
            "line",
            ["x", "y"],
            {"type": "line", "invalid": "break-paths-filter-domains"},
            strokeWidth={"field": "width", "type": "quantitative", "scale": None},
            strokeDash=dash,
            detail={"field": "series"},
            order={"field": "order"},
        ),
    ]
    legend = {
        "orient": "bottom",
        "columns": _columns(list(looks)),
        "labelFontSize": 14,
        "labelLimit": 0,
        "symbolSize": 1100,
        "clipHeight": 18,
        "symbolStrokeWidth": 2,
        "symbolOpacity": 1,
        "columnPadding": 18,
        "rowPadding": 4,
    }
    return {
        "width": 680,
        "height": 420,
        "autosize": {"type": "fit", "contains": "padding"},
        # Fitting can bring a wider tick into view after the room for the axis is measured.
        "padding": {"left": 16, "top": 8, "right": 5, "bottom": 5},
        "params": [{"name": "frame", "value": figure.start}],
        "data": {"values": rows},
        "layer": layers,
        "usermeta": {"labels": len(looks)},
        "config": {
            "font": "sans-serif",
            "axis": _TEXT
            | {"gridOpacity": 0.6, "labelOverlap": True, "labelSeparation": 8, "labelFlush": False},
            "legend": legend,
            "view": {"stroke": None},
        },
    }


def svg(figure: FigureRecord) -> str:
    """The figure at its slider's starting position."""
    import vl_convert

    frame = figure.frames[figure.start]
    chart = specification(figure)
    chart["data"]["values"] = [
        row for row in chart["data"]["values"] if row["frame"] == figure.start
    ]
    if figure.slider:
        chart["title"] = {
            "text": f"{figure.slider} = {frame.value}",
            "fontSize": 15,
            "fontWeight": "normal",
        }
    # Vega numbers its clipping paths through the whole process, and equal runs must give equal files.
    numbers: dict[str, int] = {}
    return re.sub(
        r'(?:(?<=<clipPath id="clip)|(?<=clip-path="url\(#clip))\d+',
        lambda found: str(numbers.setdefault(found[0], len(numbers))),
        vl_convert.vegalite_to_svg(chart, allowed_base_urls=[]),
    )
