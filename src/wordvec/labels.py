"""Put a label beside each point of a plot, clear of the other labels and points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray

from wordvec.palette import INK, NEUTRAL

type Floats = NDArray[np.float64]

_DOT = 3.0  # all lengths are in points
_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, *np.arange(22.5, 360, 45)])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_NEAR = np.array([4.0, 6.5])
_FAR = np.array([11.0, 15, 20, 26, 33, 41, 50, 60])  # a label this far off gets a line to its point
_CROSSING = 40  # what a line through another label costs, as a distance
_LINE = {"arrowstyle": "-", "color": NEUTRAL, "lw": 0.5, "shrinkA": 1, "shrinkB": 2}


def place_labels(
    ax: Axes, points: NDArray[Any], labels: Sequence[str], size: float = 9
) -> list[str]:
    """Label the points of a finished plot; return the labels for which there was no room.

    Labels take a free place beside their point, in order. Those that find none then look
    further off, and get a line.
    """
    figure = ax.figure.figure
    figure.draw_without_rendering()  # settles the layout and the limits
    anchors = ax.transData.transform(points) * 72 / figure.dpi
    frame = ax.bbox.get_points() * 72 / figure.dpi
    font = FontProperties(size=size)
    widths = [text_to_path.get_text_width_height_descent(text, font, False)[0] for text in labels]
    halves = np.array([(0.53 * width + 1.5, 0.62 * size) for width in widths])

    taken = np.hstack([anchors, np.full_like(anchors, _DOT)])  # boxes: centre, then half size
    waiting = list(range(len(labels)))
    for gaps, line in ((_NEAR, None), (_FAR, _LINE)):
        for i in list(waiting):
            place = _best_place(anchors[i], halves[i], gaps, frame, taken, taken[len(anchors) :])
            if place is None:
                continue
            waiting.remove(i)
            taken = np.vstack([taken, [*place, *halves[i]]])
            ax.annotate(
                labels[i],
                points[i],
                tuple(place - anchors[i]),
                textcoords="offset points",
                arrowprops=line,
                bbox={"pad": 0, "fc": "none", "ec": "none"},
                ha="center",
                va="center",
                size=size,
                color=INK,
                parse_math=False,
                in_layout=False,
            )
    return [labels[i] for i in waiting]


def _best_place(
    anchor: Floats, half: Floats, gaps: Floats, frame: Floats, taken: Floats, labels: Floats
) -> Floats | None:
    # Push the box along each direction until its edge, not its centre, is a gap away.
    reach = np.clip(_DIRECTIONS * 2, -1, 1) * half
    places = (anchor + reach + gaps[:, None, None] * _DIRECTIONS).reshape(-1, 2)
    inside = ((places - half >= frame[0]) & (places + half <= frame[1])).all(axis=1)
    free = np.flatnonzero(inside & ~_touches(places, half, taken))
    if not free.size:
        return None
    along = anchor + np.linspace(0.1, 0.9, 9)[:, None, None] * (places[free] - anchor)
    crosses = _touches(along, np.zeros(2), labels).any(axis=0)
    return places[free[np.argmin(gaps[free // len(_DIRECTIONS)] + _CROSSING * crosses)]]


def _touches(centers: Floats, half: Floats, boxes: Floats) -> Any:
    apart = np.abs(centers[..., None, :] - boxes[:, :2])
    return (apart < half + boxes[:, 2:]).all(axis=-1).any(axis=-1)
