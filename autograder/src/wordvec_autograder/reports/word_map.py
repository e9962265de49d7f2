"""Lay out a student's vectors for an inline SVG. matplotlib would cost more than grading them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordvec.vectors.table import Vectors, unit_rows

WIDTH, HEIGHT = 720, 420
_MARGIN, _LETTER, _LINE = 24, 6.6, 13
_PAIRS = 8

type _Box = tuple[float, float, int]


@dataclass(frozen=True)
class Dot:
    word: str
    x: int
    y: int
    paired: bool
    anchor: str
    """Which end of the label touches the dot, or "" where a label would cover another."""


@dataclass(frozen=True)
class WordMap:
    dots: list[Dot]
    pairs: list[tuple[Dot, Dot, float]]
    """The closest pairs with their cosines, no word twice."""
    dimensions: int


def word_map(words: Sequence[str], vectors: Sequence[Sequence[float]]) -> WordMap | None:
    """The unit vectors on their two principal axes; None when they have nothing to show."""
    table = np.array(vectors, dtype=float)
    if table.ndim != 2 or min(table.shape) < 3 or not table.any():
        return None
    unit = unit_rows((table / np.abs(table).max()).astype(np.float32))
    rows = [str(index) for index in range(len(words))]  # a sample may hold a word twice
    plane = Vectors(rows, unit).project(rows)
    if (spread := np.ptp(plane, axis=0)).min() < 1e-4:
        return None
    room = np.array([WIDTH, HEIGHT]) - 2 * _MARGIN
    places = ((plane - plane.min(axis=0)) / spread * room + _MARGIN).astype(int).tolist()

    pairs = _closest_pairs(unit @ unit.T)
    paired = {index for i, j, _ in pairs for index in (i, j)}
    boxes: defaultdict[int, list[_Box]] = defaultdict(list)
    dots = {}
    for index in sorted(range(len(words)), key=lambda index: index not in paired):
        x, y = places[index]
        anchor = _find_room(boxes, x, y, _LETTER * len(words[index]) + 8)
        dots[index] = Dot(words[index], x, y, index in paired, anchor)
    return WordMap([*dots.values()], [(dots[i], dots[j], c) for i, j, c in pairs], table.shape[1])


def _closest_pairs(cosines: np.ndarray) -> list[tuple[int, int, float]]:
    np.fill_diagonal(cosines, -np.inf)
    pairs = []
    for _ in range(min(_PAIRS, len(cosines) // 2)):
        i, j = divmod(int(cosines.argmax()), len(cosines))
        pairs.append((i, j, float(cosines[i, j])))
        cosines[[i, j], :] = cosines[:, [i, j]] = -np.inf
    return pairs


def _find_room(boxes: defaultdict[int, list[_Box]], x: int, y: int, width: float) -> str:
    """`boxes` has the labels so far, by the line of the picture that they are on."""
    line = y // _LINE
    around = boxes[line - 1] + boxes[line] + boxes[line + 1]
    near = [(left, right) for left, right, level in around if -_LINE < level - y < _LINE]
    for anchor, start in (("start", x), ("end", x - width)):
        end = start + width
        if start >= 0 and end <= WIDTH and all(end <= a or start >= b for a, b in near):
            boxes[line].append((start, end, y))
            return anchor
    return ""
