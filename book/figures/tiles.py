"""Diagrams for chapter 9: what a tile is, for each model."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from figures.diagram import Point, Rect, arrow, box, canvas, column, grid, label, outline, row, text
from wordvec import palette
from wordvec.backend import Array

type Span = tuple[int, int, int]
_CELL = (1.7, 1.0)


def _heads(ax: Axes, rect: Rect, words: Sequence[str]) -> None:
    for j, word in enumerate(words):
        label(ax, column(rect, j, len(words)), "top", word, fontsize=10)


def pairs_and_tile() -> None:
    ax = canvas(9.6)
    for x, cells, title in [(3.7, np.eye(5), "Pair by pair"), (14.7, np.ones((5, 5)), "A tile")]:
        scores = grid(ax, (x, 3.4), cells, palette.GOOD, scale=4)
        left = grid(ax, (x - 3, 3.4), np.ones((5, 1)), cell=(2.7, 1), scale=5)
        top = grid(ax, (x, 1.2), np.ones(5), palette.OUTPUT, cell=(1, 1.9), scale=5)
        text(ax, left.center, "5 inputs")
        text(ax, top.center, "5 outputs")
        label(ax, top, "top", title, weight="bold")
        label(ax, scores, "bottom", f"{cells.sum():.0f} scores")


def band(words: Sequence[str], passages: Sequence[int], weights: Array) -> None:
    ax, margin = canvas(6.4, 17), (len(words) - len(weights)) // 2
    centers = words[margin:-margin]
    whole = grid(ax, (3.2, 2.4), weights, palette.OUTPUT, cell=_CELL, numbers="g", rows=centers)
    _heads(ax, whole, words)
    edges = [0, margin, len(words) - margin, len(words)]
    for first, end, name in zip(edges, edges[1:], ["margin", "centres", "margin"], strict=False):
        middle = whole.x + (first + end) / 2 * _CELL[0]
        color = palette.CENTER if name == "centres" else palette.NEUTRAL
        box(ax, (middle, 0.75), name, color, (end - first) * _CELL[0] - 0.15, 0.95)
    for i in range(len(centers)):
        outline(ax, column(row(whole, i, len(centers)), i + margin, len(words)), palette.CENTER)
    x = whole.x + passages.count(passages[0]) * _CELL[0]
    ax.plot([x, x], [1.5, 5.7], color=palette.BAD, ls="--")
    text(ax, (x, 6.05), "a passage ends here", color=palette.BAD)


def weights(
    centers: Sequence[str], columns: Sequence[str], positive: Array, negative: Array
) -> None:
    ax, cell = canvas(9.2), (1.65, 1.0)
    for y, values, color, name in [
        (2.2, positive, palette.OUTPUT, "$p$: say\nyes"),
        (5.9, negative, palette.NOISE, "$n$: say\nno"),
    ]:
        whole = grid(ax, (3, y), values, color, cell=cell, numbers="g", rows=centers)
        label(ax, whole, "right", name, gap=0.4)
        if values is positive:
            _heads(ax, whole, columns)
    noise = int(negative.any(axis=0).sum())
    real = len(columns) - noise
    box(ax, (3 + real * cell[0] / 2, 0.7), "from the text", palette.OUTPUT, real * cell[0] - 0.15)
    box(ax, (3 + (real + noise / 2) * cell[0], 0.7), "noise", palette.NOISE, noise * cell[0] - 0.15)


def three_products(centers: int = 4, columns: int = 6, dim: int = 3) -> None:
    ax, side = canvas(12.6, 19), 0.55
    hidden, outputs = ((centers, dim), palette.INPUT), ((columns, dim), palette.OUTPUT)
    cells, turned = ((centers, columns), palette.GOOD), ((columns, centers), palette.GOOD)
    across = (dim, columns), palette.OUTPUT
    lines = [
        ("scores", [("$s$", *cells), ("$H$", *hidden), (r"$\tilde U^\top$", *across)]),
        ("gradient\nof $H$", [("", *hidden), ("$E$", *cells), (r"$\tilde U$", *outputs)]),
        ("gradient\nof $\\tilde U$", [("", *outputs), (r"$E^\top$", *turned), ("$H$", *hidden)]),
    ]
    letter = {centers: "B", columns: "C", dim: "d"}
    for y, (name, parts) in zip([1.4, 5.3, 9.9], lines, strict=True):
        text(ax, (3.2, y), name, ha="right")
        for x, (symbol, shape, color) in zip([5.6, 11, 16], parts, strict=True):
            corner = x - shape[1] * side / 2, y - shape[0] * side / 2
            rect = grid(ax, corner, np.ones(shape), color, cell=(side, side), scale=4)
            text(ax, rect.center, symbol, fontsize=16)
            size = rf"${letter[shape[0]]} \times {letter[shape[1]]}$"
            label(ax, rect, "bottom", size, 0.15, fontsize=10, color=palette.NEUTRAL)
        text(ax, (8.3, y), "=", fontsize=15)
        text(ax, (13.5, y), "×", fontsize=15)


def repeated(words: Sequence[str], gradients: Array, sums: Array) -> None:
    ax, distinct = canvas(len(words) + 1.8), list(dict.fromkeys(words))
    top = 1.5 + (len(words) - len(distinct)) / 2
    left = grid(ax, (2.6, 1.5), gradients, palette.OUTPUT, cell=_CELL, numbers="g", rows=words)
    right = grid(ax, (14.5, top), sums, palette.OUTPUT, cell=_CELL, numbers="g")
    label(ax, left, "top", "a gradient for\neach look-up", 0.15)
    label(ax, right, "top", "a sum for\neach row", 0.15)
    text(ax, (6.9, 1), "slot", color=palette.NEUTRAL)
    for slot, word in enumerate(distinct):
        label(ax, row(right, slot, len(distinct)), "right", word)
    for i, word in enumerate(words):
        slot, y = distinct.index(word), row(left, i, len(words)).center[1]
        text(ax, (6.9, y), str(slot))
        color = palette.BAD if words.count(word) > 1 else palette.NEUTRAL
        arrow(ax, (7.4, y), row(right, slot, len(distinct)).left, color)


def cbow(words: Sequence[str], centers: Sequence[str], shares: Array) -> None:
    ax, rng = canvas(10.2), np.random.default_rng(0)
    left = grid(ax, (2, 3.3), shares, cell=(1.45, 1), numbers=".2g", rows=centers)
    _heads(ax, left, words)
    inputs = grid(ax, (13.8, 1.3), rng.random((len(words), 2)), cell=(1, 1))
    hidden = grid(ax, (18.8, 3.3), rng.random((len(centers), 2)), cell=(1, 1))
    label(ax, left, "top", "shares $A$", 1.2)
    label(ax, inputs, "top", r"inputs $\tilde W$")
    label(ax, hidden, "top", "hidden $H$")
    text(ax, (13, 4.8), "×", fontsize=15)
    text(ax, (17.3, 4.8), "=", fontsize=15)
    arrow(ax, (19.8, 6.6), (16.1, 7.9), palette.BAD, -0.35)
    text(ax, (19, 9), "gradients go back\nthrough $A^\\top$", color=palette.BAD)


def _tree(ax: Axes, size: int, names: Mapping[Span, str], leaves: Sequence[int]) -> None:
    def draw(first: int, end: int, depth: int, parent: Point | None) -> None:
        at = 1 + 20 * (first + end) / 2 / size, 0.8 + 1.9 * depth
        used = any(first <= leaf < end for leaf in leaves)
        if parent:
            color = palette.OUTPUT if used else palette.FAINT
            ax.plot(*zip(parent, at, strict=True), color=color, zorder=0)
        if end - first == 1:
            box(ax, at, str(first), palette.GOOD if used else palette.FAINT, 1.2)
            return
        middle = (first + end) // 2
        name = names.get((first, middle, end))
        words = f"{name}: " * bool(name) + f"{first}, {middle}, {end}"
        box(ax, at, words, palette.OUTPUT if name else palette.FAINT, 3.7, fontsize=10)
        draw(first, middle, depth + 1, at)
        draw(middle, end, depth + 1, at)

    draw(0, size, 0, None)


def tree(
    names: Mapping[Span, str], leaves: Sequence[int], positive: Array, negative: Array
) -> None:
    ax = canvas(14.2)
    _tree(ax, max(span[2] for span in names), names, leaves)
    rows = [f"leaf {leaf}" for leaf in leaves]
    for x, values, color, title in [
        (4.2, positive, palette.OUTPUT, "$p$: turn left"),
        (14.2, negative, palette.NOISE, "$n$: turn right"),
    ]:
        whole = grid(ax, (x, 10), values, color, cell=(1.3, 1), numbers="g", rows=rows)
        _heads(ax, whole, list(names.values()))
        label(ax, whole, "top", title, 1.2)


def waiting() -> None:
    """Two timelines of a host that queues operations for a device."""
    ax = canvas(8.8)

    def lane(y: float, name: str, blocks: Sequence[Point], color: str) -> None:
        text(ax, (2.6, y), name, ha="right")
        ax.plot([3, 21.5], [y, y], color=palette.FAINT, zorder=0)
        for number, (x, width) in enumerate(blocks, start=1):
            box(ax, (3 + x + width / 2, y), str(number), color, width - 0.08, 0.95)

    for top, title, period in [
        (0.5, "Nothing is read back", 0),
        (5.1, "float(loss) each time", 4.5),
    ]:
        text(ax, (3, top), title, ha="left", weight="bold")
        lane(top + 1.3, "Python", [(i * (period or 1.5), 1.5) for i in range(4)], palette.INPUT)
        lane(top + 2.7, "GPU", [(1.5 + i * (period or 3), 3) for i in range(4)], palette.GOOD)
    for i in range(4):
        text(ax, (6 + 4.5 * i, 6.1), "waits", color=palette.BAD, fontsize=10)
    text(ax, (21.5, 0.5), "time →", ha="right", color=palette.NEUTRAL)
