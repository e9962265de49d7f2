"""Figures for chapter 10: what the vectors hold, and what the tests make of it."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Circle
from matplotlib.ticker import PercentFormatter

from figures.claims import ANALOGIES, Entry
from figures.diagram import arrow, box, canvas, grid, label, sentence, text
from wordvec import palette
from wordvec.book import VECTORS
from wordvec.labels import place_labels
from wordvec.vectors import Vectors
from wordvec.vectors.pairs import Pair
from wordvec.vectors.table import unit_rows


def cosine_scale(unrelated: Sequence[float], nearest: Sequence[float]) -> None:
    _, ax = plt.subplots(figsize=(6.4, 2.7))
    series = [
        (unrelated, palette.NEUTRAL, "two words at random"),
        (nearest, palette.INPUT, "a word and its nearest neighbour"),
    ]
    for values, color, name in series:
        ax.hist(values, np.linspace(-0.3, 1, 40).tolist(), density=True, color=color, alpha=0.6)
        ax.text(float(np.median(values)), 6.1, name, ha="center", color=color)
    ax.set(xlabel="cosine", ylabel="share of pairs", yticks=[], ylim=(0, 6.6))


def opposites(vectors: Vectors, triples: Sequence[Sequence[str]]) -> None:
    """Each triple is a word, a synonym and an opposite."""
    _, ax = plt.subplots(figsize=(6.4, 3.3))
    cosines = np.array([[vectors.similarity(word, x) for x in rest] for word, *rest in triples])
    places = range(len(triples))
    ax.hlines(places, *cosines.T, color=palette.FAINT, lw=3, zorder=1)
    ax.scatter(cosines[:, 0], places, color=palette.GOOD, label="synonym")
    ax.scatter(cosines[:, 1], places, color=palette.BAD, marker="s", label="opposite")
    for place, (_, *others) in enumerate(triples):
        for other, cosine in zip(others, cosines[place], strict=True):
            left = cosine == cosines[place].min()
            at = cosine + (-0.02 if left else 0.02)
            ax.text(at, place, other, ha="right" if left else "left", va="center")
    ax.set_yticks(places, [triple[0] for triple in triples], weight="bold")
    ax.set(xlabel="cosine with the word on the left", xlim=(0, 1), ylim=(len(triples) - 0.4, -0.6))
    ax.figure.legend(loc="outside upper center", ncols=2)


def senses(vectors: Vectors, word: str, groups: Mapping[str, Sequence[str]]) -> None:
    """Words placed by their cosines with the two keys of `groups`."""
    _, ax = plt.subplots(figsize=(5.2, 3.9))
    across, up = groups
    shown = [word, *groups[across], *groups[up]]
    points = np.array([[vectors.similarity(x, axis) for axis in groups] for x in shown])
    colors = [palette.OUTPUT] * len(groups[across]) + [palette.GOOD] * len(groups[up])
    ax.scatter(points[1:, 0], points[1:, 1], 28, colors)
    x, y = points[0]
    ax.scatter(x, y, 60, palette.INPUT, marker="D")
    ax.annotate(word, (x, y), (9, 3), textcoords="offset points", weight="bold", size=12)
    ax.set(xlabel=f"cosine with “{across}”", ylabel=f"cosine with “{up}”")
    ax.margins(0.12)
    place_labels(ax, points[1:], shown[1:], 10)


def two_orders(pairs: Sequence[Pair], cosines: Sequence[float]) -> None:
    """`pairs` come in the people's order."""
    ax = canvas(8.6)
    text(ax, (5, 0.5), "by people's rating", weight="bold")
    text(ax, (17, 0.5), "by cosine", weight="bold")
    ranks = np.argsort(np.argsort(np.negative(cosines)))
    for place, ((a, b, rating), cosine, rank) in enumerate(zip(pairs, cosines, ranks, strict=True)):
        left = box(ax, (5, 2 + 1.45 * place), f"{a}, {b}", palette.GOOD, 5.4)
        right = box(ax, (17, 2 + 1.45 * rank), f"{a}, {b}", palette.INPUT, 5.4)
        label(ax, left, "left", f"{rating:.2f}")
        label(ax, right, "right", f"{cosine:.2f}")
        arrow(ax, left.right, right.left, palette.NEUTRAL if rank == place else palette.BAD)


def against_ratings(vectors: Vectors, sets: Mapping[str, Sequence[Pair]], marks: Any) -> None:
    """`marks` names the pairs to pick out in each set."""
    _, axes = plt.subplots(1, 2, figsize=(6.8, 3.6), sharey=True)
    for ax, (name, pairs) in zip(axes, sets.items(), strict=True):
        points = {f"{a}, {b}": (rating, vectors.similarity(a, b)) for a, b, rating in pairs}
        ax.scatter(*np.transpose([*points.values()]), 9, palette.INPUT, alpha=0.3, linewidths=0)
        ax.set(title=name, xlabel="people's rating", xlim=(-0.3, 10.3), ylim=(-0.2, 1.03))
        for pair, at in marks[name].items():
            ax.scatter(*points[pair], 22, palette.BAD)
            line = {"arrowstyle": "-", "color": palette.NEUTRAL, "lw": 0.7}
            ax.annotate(pair, points[pair], at, ha="center", arrowprops=line)
    axes[0].set_ylabel("cosine")


def parallelogram() -> None:
    ax = canvas(8.2, 18)
    at = {"man": (2.5, 7), "king": (5.5, 2.8), "woman": (10.5, 6), "queen": (14.8, 2.4)}
    sum_, reach = (13.5, 1.8), Circle((13.5, 1.8), 1.45)
    reach.set(fill=False, ec=palette.NEUTRAL, ls=":")
    ax.add_patch(reach)
    for word, (x, y) in at.items():
        ax.plot(x, y, "o", color=palette.GOOD if word == "queen" else palette.INK)
        dx, dy = {"king": (-0.4, -0.7), "queen": (1.4, 0.2)}.get(word, (0, 0.7))
        text(ax, (x + dx, y + dy), word)
    for start, end in [(at["man"], at["woman"]), (at["king"], sum_)]:
        arrow(ax, start, end, palette.FAINT, arrowstyle="-", zorder=0)
    arrow(ax, at["man"], at["king"], palette.INPUT, lw=2, shrinkB=5)
    arrow(ax, at["woman"], sum_, palette.INPUT, lw=2, ls="--", shrinkB=5)
    ax.plot(*sum_, "x", color=palette.BAD, markeredgewidth=2)
    text(ax, (3.7, 4.6), "king − man", ha="right", color=palette.INPUT)
    text(ax, (12.2, 4.7), "the same step", ha="left", color=palette.INPUT)
    text(ax, (13.5, 1.1), "$q$", color=palette.BAD)


def sections(scores: Mapping[str, Sequence[float]]) -> None:
    """For each section, the share answered by the arithmetic, and by c's neighbour alone."""
    figure, ax = plt.subplots(figsize=(6.4, 3.9))
    names = sorted(scores, key=lambda name: scores[name][0])
    places, (whole, lazy) = np.arange(len(names)), np.transpose([scores[name] for name in names])
    ax.barh(places + 0.2, whole, 0.4, color=palette.INPUT, label="nearest to $b - a + c$")
    ax.barh(places - 0.2, lazy, 0.4, color=palette.OUTPUT, label="nearest to $c$")
    ax.set_yticks(places, names)
    ax.xaxis.set_major_formatter(PercentFormatter(1, 0))
    ax.set_xlabel("questions answered rightly")
    figure.legend(loc="outside upper right", ncols=2)


def given_word_wins(vectors: Vectors, questions: Sequence[Sequence[str]]) -> float:
    """The share of questions for which a word of the question beats every other."""
    wins = []
    for *given, _ in questions:
        a, b, c = rows = unit_rows(vectors.subset(given).table)
        ((_, best),) = vectors.analogy(given[0], given[1], given[2], 1)
        wins.append((rows @ (b - a + c)).max() > best * np.linalg.norm(b - a + c))
    return float(np.mean(wins))


def two_maps(vectors: Vectors, words: Sequence[str], k: int = 10) -> None:
    """Each word's true neighbours on both maps, titled by how many of those a map keeps."""
    _, axes = plt.subplots(1, 2, figsize=(6.8, 3.6))
    with np.load(VECTORS) as stored:
        maps = {"PCA": vectors.project(vectors.words), "t-SNE": stored["places"].astype(float)}

    def near(word: str) -> list[int]:
        return [vectors.index[other] for other, _ in vectors.neighbors(word, k)]

    tested = {row: near(vectors.words[row]) for row in range(0, len(vectors), 25)}
    for ax, (name, points) in zip(axes, maps.items(), strict=True):
        kept = [
            np.isin(true, np.argpartition(((points - points[row]) ** 2).sum(1), k)[: k + 1]).mean()
            for row, true in tested.items()
        ]
        ax.scatter(*points.T, 2, palette.FAINT, linewidths=0, rasterized=True)
        for word, color, marker in zip(words, palette.SERIES, "os^D", strict=False):
            ax.scatter(*points[near(word)].T, 18, color, marker=marker, label=word, linewidths=0)
        ax.set_title(f"{name}: keeps {np.mean(kept):.0%} of neighbours")
        ax.set_axis_off()
    handles = axes[0].get_legend_handles_labels()
    axes[0].figure.legend(*handles, loc="outside lower center", ncols=len(words), markerscale=1.5)


def leanings(lean: Mapping[str, float]) -> None:
    _, ax = plt.subplots(figsize=(6.0, 4.0))
    names = sorted(lean, key=lean.__getitem__)
    colors = [palette.OUTPUT if lean[name] > 0 else palette.GOOD for name in names]
    ax.barh(names, [lean[name] for name in names], color=colors)
    ax.axvline(0, color=palette.INK, lw=0.8)
    ax.set(xlabel="← towards he      cosine with the direction      towards she →")
    ax.set(xlim=(-0.36, 0.36), ylim=(-0.7, len(names) - 0.3))


def side_by_side(methods: Mapping[str, Entry], measures: Sequence[str]) -> None:
    """A bar for each method's mean, and a dot for each seed."""
    _, axes = plt.subplots(1, len(measures), figsize=(6.6, 2.9), sharey=True)
    family = {"CBOW": palette.OUTPUT, "skip-gram": palette.INPUT}
    for ax, measure in zip(axes, measures, strict=True):
        layout = {ANALOGIES: ".1%", "seconds": ".0f"}.get(measure, ".2f")
        for name, method in methods.items():
            color, seeds = family.get(name.partition(",")[0], palette.GOOD), method.seeds(measure)
            ax.barh(name, method[measure], color=color, alpha=0.5)
            ax.plot(seeds, [name] * len(seeds), ".", color=color)
            words, end = format(method[measure], layout), (max(seeds), name)
            ax.annotate(words, end, (6, 0), textcoords="offset points", va="center")
        title = "CPU seconds" if measure == "seconds" else measure
        ax.set(title=title, xticks=[], xlim=(0, 1.2 * ax.get_xlim()[1]))
        ax.spines.bottom.set_visible(False)
    axes[0].invert_yaxis()


def two_ways_on(word: str, pieces: Sequence[str]) -> None:
    """A vector from a word's pieces, and a vector from its sentence."""
    ax, rng = canvas(10.6), np.random.default_rng(0)
    text(ax, (0.3, 0.5), f"Subwords: a vector for “{word}”", ha="left", weight="bold")
    parts = sentence(ax, (0.5, 2), pieces)
    total = box(ax, (11, 4.1), "add their vectors", width=5.4)
    for place, part in enumerate(parts):
        arrow(ax, part.bottom, total.at((place + 0.5) / len(parts), 0))
    arrow(ax, total.right, grid(ax, (16.5, 3.7), rng.random(6), cell=(0.8, 0.8)).left)

    text(ax, (0.3, 6), "Context: a vector for each use of “bank”", ha="left", weight="bold")
    network = box(ax, (13, 8.5), "one\nnetwork", width=3, height=3.2)
    lines = [("on the river bank", palette.GOOD), ("a bank loan", palette.OUTPUT)]
    for y, (line, color) in zip([7.6, 9.4], lines, strict=True):
        last = sentence(ax, (0.5, y), line.split(), {line.split().index("bank"): color})[-1]
        arrow(ax, last.right, (network.x, y))
        result = grid(ax, (16.5, y - 0.4), rng.random(6), color, cell=(0.8, 0.8))
        arrow(ax, (network.right[0], y), result.left)
