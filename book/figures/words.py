"""Figures for chapter 1, Words as vectors."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Arc

from figures.diagram import (
    arrow,
    box,
    canvas,
    grid,
    label,
    outline,
    row,
    sentence,
    text,
    word_width,
)
from wordvec import palette
from wordvec.corpus import Corpus, tokenize
from wordvec.vectors import Vectors

TINY_VOCABULARY = ["cat", "coffee", "iron", "river", "tea"]


def pipeline(line: str) -> None:
    tokens = tokenize(line)
    tiny = Corpus.from_passages([tokens])
    ax = canvas(7.4)
    for y, name in [(1.2, "text"), (3.7, "tokens"), (6.2, "ids")]:
        text(ax, (0.2, y), name, ha="left", color=palette.NEUTRAL)
    repeated = {t: palette.INPUT for t, word in enumerate(tokens) if word == tiny.words[0]}
    boxes = sentence(ax, (2.8, 3.7), tokens, repeated)
    middle = (boxes[0].x + boxes[-1].right[0]) / 2
    text(ax, (middle, 1.2), f"“{line}”", fontsize=12)
    arrow(ax, (middle, 1.7), (middle, 3))
    for t, rect in enumerate(boxes):
        color = repeated.get(t, palette.FAINT)
        arrow(ax, rect.bottom, box(ax, (rect.center[0], 6.2), str(tiny.ids[t]), color, 1.1).top)
    ids = np.arange(len(tiny.words))[:, None]
    table = grid(ax, (19.6, 1.7), ids, palette.NEUTRAL, numbers="d", rows=tiny.words, scale=np.inf)
    text(ax, (19, table.y - 0.8), "vocabulary", color=palette.NEUTRAL)


def zipf(corpus: Corpus) -> None:
    ranks = np.unique(np.geomspace(1, len(corpus.words), 600).astype(int))
    _, ax = plt.subplots()
    ax.loglog(ranks, corpus.counts[ranks - 1], label="our corpus")
    ax.loglog(ranks, corpus.counts[0] / ranks, "--", color=palette.NEUTRAL, label="∝ 1 / rank")
    for word in ["the", "with", "water", "river", "coffee", "zebra"]:
        at = (corpus.index[word] + 1, corpus.counts[corpus.index[word]])
        ax.plot(*at, "o", color=palette.OUTPUT)
        ax.annotate(word, at, (6, 6), textcoords="offset points", fontsize=11)
    ax.set(xlabel="rank of the word (1 is the commonest)", ylabel="count", ylim=(0.6, 8e5))
    ax.legend()


def one_hot() -> None:
    ax = canvas(9)
    shown = ["tea", "coffee", "iron"]
    for i, word in enumerate(shown):
        values = [int(word == other) for other in TINY_VOCABULARY]
        names = TINY_VOCABULARY if i == 0 else ()
        grid(
            ax, (2.8, 3 + 1.7 * i), values, cell=(1.2, 1.2), numbers="d", rows=[word], columns=names
        )
    origin, tips = (16, 5.6), [(16, 1.3), (20, 7.4), (12, 7.4)]
    for i, (word, tip) in enumerate(zip(shown, tips, strict=True)):
        arrow(ax, origin, tip, palette.INPUT, lw=2, shrinkA=0, shrinkB=0)
        text(ax, (tip[0], tip[1] + (0.7 if i else -0.6)), word)
        side = np.array([tip, tips[i - 1]])
        edges = (side - origin) / 4
        corner = origin + np.array([[0, 0], edges[0], edges.sum(axis=0), edges[1]])
        ax.fill(*corner.T, color=palette.INPUT, alpha=0.12 + 0.1 * i, lw=0)
        ax.plot(*side.T, "--", color=palette.NEUTRAL, lw=1)
        middle = side.mean(axis=0)
        outward = (middle - origin) / np.linalg.norm(middle - origin)
        x, y = middle + 0.8 * outward
        text(ax, (x, y), r"$\sqrt{2}$")


def concordance(word: str, lines: Sequence[str], clues: dict[str, str]) -> None:
    """Lines of text with `word` in one column. `clues` gives some other words a colour."""
    ax = canvas(1.45 * len(lines) + 0.4)
    for i, line in enumerate(lines):
        tokens = line.split()
        place = tokens.index(word)
        colors = {t: clues[token] for t, token in enumerate(tokens) if token in clues}
        before = sum(word_width(token) + 0.2 for token in tokens[:place])
        sentence(ax, (10 - before, 0.9 + 1.45 * i), tokens, colors | {place: palette.CENTER})


def angles(points: dict[str, tuple[int, int]]) -> None:
    _, ax = plt.subplots(figsize=(6.4, 3.4))
    colors = {"tea": palette.INPUT, "cocoa": palette.GOOD, "iron": palette.BAD}
    for word, point in points.items():
        arrow(ax, (0, 0), point, colors[word], lw=2.2, shrinkA=0, shrinkB=0, clip_on=False)
        ax.annotate(f"{word} {point}", point, (5, 6), textcoords="offset points", fontsize=11)
    degrees = {word: np.degrees(np.arctan2(y, x)) for word, (x, y) in points.items()}
    for low, high, radius in [("tea", "cocoa", 3.6), ("cocoa", "iron", 1.5)]:
        start, end = degrees[low], degrees[high]
        ax.add_patch(Arc((0, 0), 2 * radius, 2 * radius, theta1=start, theta2=end, lw=1))
        middle = np.radians((start + end) / 2)
        at = ((radius + 0.6) * np.cos(middle), (radius + 0.6) * np.sin(middle))
        text(ax, at, f"{end - start:.0f}°")
    ax.set(xlim=(-0.3, 14.8), ylim=(0, 6.3), aspect="equal")
    ax.set(xlabel="times seen near “drink”", ylabel="times seen near “hot”")


def dense(vectors: Vectors, words: Sequence[str], shown: int = 40) -> None:
    table = np.array([vectors[word] / np.linalg.norm(vectors[word]) for word in words])[:, :shown]
    figure, ax = plt.subplots(figsize=(6.6, 2.3))
    limit = float(np.abs(table).max())
    image = ax.imshow(table, cmap=palette.DIVERGING, vmin=-limit, vmax=limit, aspect="auto")
    ax.hlines(np.arange(len(words) - 1) + 0.5, -0.5, shown - 0.5, "white", lw=[1, 7, 1, 7, 1])
    ax.set_yticks(range(len(words)), words, fontsize=11)
    ax.set_xlabel(f"coordinate (the first {shown} of {vectors.dim})")
    figure.colorbar(image, label="value", aspect=12)


def cosine_tables(vectors: Vectors, words: Sequence[str]) -> None:
    ax = canvas(10.9)
    cosines = [[vectors.similarity(a, b) for b in words] for a in words]
    style: dict[str, Any] = {"cell": (1.4, 1.2), "columns": words}
    left = grid(ax, (2.7, 2.4), np.eye(len(words)), numbers=".0f", rows=words, **style)
    right = grid(ax, (12.3, 2.4), np.round(cosines, 1) + 0, numbers=".1f", **style)
    label(ax, left, "bottom", "one-hot vectors", 0.4)
    label(ax, right, "bottom", "dense vectors", 0.4)


def lookup(table: np.ndarray, word: int) -> None:
    ax = canvas(8)
    size = len(table)
    pick = grid(ax, (0.4, 3.7), np.eye(size, dtype=int)[word], palette.NEUTRAL, numbers="d")
    label(ax, pick, "top", r"$x_\mathrm{" + TINY_VOCABULARY[word] + r"}^\top$")
    label(ax, pick, "bottom", "$1 × |V|$", color=palette.NEUTRAL)
    text(ax, (6.3, 4.2), "×", fontsize=15)
    style: dict[str, Any] = {"cell": (1.5, 1), "numbers": ".1f", "scale": 2}
    whole = grid(ax, (9.3, 1.7), table, rows=TINY_VOCABULARY, **style)
    label(ax, whole, "top", "the table $W$")
    label(ax, whole, "bottom", "$|V| × d$", color=palette.NEUTRAL)
    chosen = outline(ax, row(whole, word, size))
    text(ax, (15.4, 4.2), "=", fontsize=15)
    result = outline(ax, grid(ax, (17, 3.7), table[word], **style))
    label(ax, result, "top", r"$v_\mathrm{" + TINY_VOCABULARY[word] + r"}^\top$")
    label(ax, result, "bottom", "$1 × d$", color=palette.NEUTRAL)
    arrow(ax, chosen.right, result.at(0, 0.1), palette.INK, -0.25)
