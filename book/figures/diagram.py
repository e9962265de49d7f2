"""The parts that the book's diagrams are drawn from.

A canvas is measured in cells, from its top left corner. Each part returns the Rect that it fills,
whose sides are where arrows begin and end.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, Rectangle
from numpy.typing import ArrayLike

from wordvec import palette

CELL_INCHES = 0.3
FONT_SIZE = 11
type Point = tuple[float, float]


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def at(self, across: float, down: float) -> Point:
        """The point that is these fractions of the way across and down."""
        return self.x + across * self.width, self.y + down * self.height

    @property
    def left(self) -> Point:
        return self.at(0, 0.5)

    @property
    def right(self) -> Point:
        return self.at(1, 0.5)

    @property
    def top(self) -> Point:
        return self.at(0.5, 0)

    @property
    def bottom(self) -> Point:
        return self.at(0.5, 1)

    @property
    def center(self) -> Point:
        return self.at(0.5, 0.5)


def canvas(height: float, width: float = 22) -> Axes:
    """An empty figure. The default width fills the text column."""
    figure = plt.figure(figsize=(width * CELL_INCHES, height * CELL_INCHES), layout="none")
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    ax.set_axis_off()
    return ax


def tint(color: str, strength: float) -> tuple[float, float, float]:
    """A colour mixed with white: 0 is white, 1 the colour itself."""
    red, green, blue = (1 - strength * (1 - channel) for channel in to_rgb(color))
    return red, green, blue


def text(ax: Axes, at: Point, words: str, **style: Any) -> None:
    """Text centred on a point, unless `ha` or `va` says otherwise."""
    ax.text(*at, words, **{"ha": "center", "va": "center", "fontsize": FONT_SIZE, **style})


def label(ax: Axes, rect: Rect, side: str, words: str, gap: float = 0.25, **style: Any) -> None:
    """Text just outside the "left", "right", "top" or "bottom" of a part."""
    x, y = getattr(rect, side)
    at, alignment = {
        "left": ((x - gap, y), {"ha": "right"}),
        "right": ((x + gap, y), {"ha": "left"}),
        "top": ((x, y - gap), {"va": "bottom"}),
        "bottom": ((x, y + gap), {"va": "top"}),
    }[side]
    text(ax, at, words, **{**alignment, **style})


def box(
    ax: Axes,
    center: Point,
    words: str,
    color: str = palette.NEUTRAL,
    width: float = 3,
    height: float = 1.1,
    **style: Any,
) -> Rect:
    """A rounded box around a word or an operation."""
    rect = Rect(center[0] - width / 2, center[1] - height / 2, width, height)
    shape = "round,pad=0,rounding_size=0.25"
    ax.add_patch(FancyBboxPatch(rect[:2], width, height, shape, fc=tint(color, 0.16), ec=color))
    text(ax, center, words, **style)
    return rect


def word_width(word: str) -> float:
    """How wide a word's box is."""
    return 0.31 * len(word) + 0.65


def sentence(
    ax: Axes,
    start: Point,
    words: Sequence[str],
    colors: Mapping[int, str] | None = None,
    gap: float = 0.2,
) -> list[Rect]:
    """Words in a row of boxes, the first with its left side at `start`. `colors` is by position."""
    (x, y), rects = start, []
    for position, word in enumerate(words):
        width = word_width(word)
        color = (colors or {}).get(position, palette.FAINT)
        rects.append(box(ax, (x + width / 2, y), word, color, width))
        x += width + gap
    return rects


def grid(
    ax: Axes,
    corner: Point,
    values: ArrayLike,
    color: str = palette.INPUT,
    *,
    cell: Point = (1, 1),
    numbers: str | None = None,
    rows: Sequence[str] = (),
    columns: Sequence[str] = (),
    scale: float | None = None,
) -> Rect:
    """A matrix of cells, shaded by the size of each value. A vector is drawn as one row.

    `numbers` is a format such as ".1f" for writing the values in. `scale` is the value that gets
    the strongest shade; it is the largest one unless given.
    """
    matrix = np.atleast_2d(np.asarray(values))
    scale = scale or float(np.abs(matrix).max()) or 1
    whole = Rect(*corner, matrix.shape[1] * cell[0], matrix.shape[0] * cell[1])
    for (i, j), value in np.ndenumerate(matrix):
        rect = Rect(corner[0] + j * cell[0], corner[1] + i * cell[1], *cell)
        shade = tint(color, min(abs(value) / scale, 1) * (0.5 if numbers else 0.8))
        ax.add_patch(Rectangle(rect[:2], *cell, fc=shade, ec=tint(color, 0.35), lw=0.6))
        if numbers:
            ink = palette.INK if value else palette.NEUTRAL
            text(ax, rect.center, format(value, numbers).replace("-", "−"), fontsize=10, color=ink)
    outline(ax, whole, color, 1)
    for i, name in enumerate(rows):
        label(ax, row(whole, i, len(matrix)), "left", name)
    for j, name in enumerate(columns):
        at = (corner[0] + (j + 0.5) * cell[0], corner[1] - 0.3)
        text(ax, at, name, ha="left", rotation=55, rotation_mode="anchor")
    return whole


def row(rect: Rect, index: int, count: int) -> Rect:
    """One of the `count` rows of a grid."""
    return Rect(rect.x, rect.y + index * rect.height / count, rect.width, rect.height / count)


def column(rect: Rect, index: int, count: int) -> Rect:
    """One of the `count` columns of a grid."""
    return Rect(rect.x + index * rect.width / count, rect.y, rect.width / count, rect.height)


def outline(ax: Axes, rect: Rect, color: str = palette.INK, width: float = 2) -> Rect:
    """A frame that picks out a part."""
    ax.add_patch(
        Rectangle(rect[:2], rect.width, rect.height, fill=False, ec=color, lw=width, zorder=2)
    )
    return rect


def arrow(
    ax: Axes, start: Point, end: Point, color: str = palette.NEUTRAL, bend: float = 0, **style: Any
) -> None:
    """An arrow. A `bend` of about ±0.3 makes it an arc."""
    defaults: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 11, "lw": 1.2, "zorder": 3}
    curve = f"arc3,rad={bend}"
    ax.add_patch(
        FancyArrowPatch(start, end, color=color, connectionstyle=curve, **defaults | style)
    )
