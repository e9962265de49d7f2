"""Figures for chapter 3, Language models."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from figures.diagram import Rect, arrow, canvas, grid, label, outline, sentence, text, tint
from wordvec import palette

type Model = Callable[[str, str], float]
"""The probability of a word, given the one before it."""


def chain_rule(tokens: Sequence[str]) -> None:
    ax = canvas(1.5 * len(tokens) + 0.4)
    for t, word in enumerate(tokens):
        y = 0.95 + 1.5 * t
        colors = dict.fromkeys(range(t), palette.INPUT) | {t: palette.OUTPUT}
        sentence(ax, (1.2, y), tokens[: t + 1], colors)
        given = " | " + " ".join(tokens[:t]) if t else ""
        text(ax, (12.2, y), "×" if t else "")
        text(ax, (12.9, y), f"$P$({word}{given})", ha="left")


def memories(tokens: Sequence[str]) -> None:
    ax = canvas(8.6)
    last = len(tokens) - 1
    for i, (name, reach) in enumerate([("chain rule", last), ("bigram", 1), ("unigram", 0)]):
        y = (3, 5.7, 7.6)[i]
        seen = range(last - reach, last)
        colors = dict.fromkeys(seen, palette.INPUT) | {last: palette.OUTPUT}
        boxes = sentence(ax, (5, y), tokens, colors)
        text(ax, (0.6, y), name, ha="left")
        for t in seen:
            arrow(ax, boxes[t].top, boxes[last].at(0.8 - 0.12 * t, 0), palette.INPUT, -0.28)


def bigram_table(
    pairs: Counter[tuple[str, str]], words: Sequence[str], tokens: Sequence[str]
) -> None:
    ax = canvas(11)
    before = [a for a in ["<s>", *words] if any(pairs[a, b] for b in words)]
    counts = np.array([[pairs[a, b] for b in words] for a in before])
    whole = grid(ax, (4, 3.4), counts, numbers="d", rows=before, columns=words)
    label(ax, whole, "left", "previous word", 2.9, rotation=90, color=palette.NEUTRAL)
    label(ax, whole, "top", "next word", 2.3, color=palette.NEUTRAL)
    for a, b in pairwise(["<s>", *tokens]):
        i, j = before.index(a), words.index(b)
        outline(ax, Rect(whole.x + j, whole.y + i, 1, 1), palette.OUTPUT, 2.5)
        fraction = f"$P$({b} | {a}) = {counts[i, j]}/{counts[i].sum()}"
        text(ax, (12.7, whole.y + i + 0.5), fraction, ha="left")


def smoothing(words: Sequence[str], before: Sequence[float], after: Sequence[float]) -> None:
    _, axes = plt.subplots(1, 2, figsize=(6.6, 2.9), sharex=True, sharey=True)
    colors = [palette.INPUT if p else palette.OUTPUT for p in before]
    for ax, values, name in zip(axes, [before, after], ["as counted", "with k = 1"], strict=True):
        ax.bar_label(ax.barh(words, values, color=colors), fmt="%.2g", padding=3)
        ax.set(title=name, xlabel="$P$(word | like)", xlim=(0, 1.1))
    axes[0].invert_yaxis()


def surprises(tokens: Sequence[str], models: Mapping[str, Model]) -> None:
    _, ax = plt.subplots(figsize=(6.6, 3.2))
    for i, (name, model) in enumerate(models.items()):
        losses = [-np.log(model(a, b)) for a, b in pairwise(["<s>", *tokens])]
        color = (palette.NEUTRAL, palette.INPUT)[i]
        ax.bar(np.arange(len(tokens)) + 0.38 * (i - 0.5), losses, 0.38, color=color, label=name)
    ax.set_xticks(range(len(tokens)), tokens)
    ax.set_ylabel(r"surprise, $-\log P$")
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)


def perplexity_by_k(ks: Sequence[float], train: Sequence[float], held_out: Sequence[float]) -> None:
    _, ax = plt.subplots(figsize=(6.4, 3.4))
    ax.semilogx(ks, held_out, "o-", label="held-out text")
    ax.semilogx(ks, train, "o-", color=palette.NEUTRAL, label="training text")
    best = (ks[int(np.argmin(held_out))], min(held_out))
    pointer = {"arrowstyle": "->", "color": palette.INK}
    ax.annotate("best", best, (0, 30), textcoords="offset points", ha="center", arrowprops=pointer)
    ax.set(xlabel="$k$, added to every count", ylabel="perplexity (lower is better)", ylim=0)
    ax.legend(loc="lower right")


def sampling(previous: str, followers: Sequence[str], shown: int = 4) -> None:
    ax = canvas(5.4)
    top = [(word, count / len(followers)) for word, count in Counter(followers).most_common(shown)]
    rest = ("all other words", 1 - sum(share for _, share in top))
    x, length, stretches = 1.0, 20, []
    for i, (word, share) in enumerate([*top, rest]):
        rect = Rect(x, 2, share * length, 1.3)
        color = palette.OUTPUT if i == 1 else palette.INPUT if i < shown else palette.NEUTRAL
        ax.add_patch(Rectangle(rect[:2], rect.width, rect.height, fc=tint(color, 0.25), ec=color))
        text(ax, rect.center, word)
        label(ax, rect, "bottom", f"{share:.2f}", fontsize=10)
        stretches.append(rect)
        x += rect.width
    hit = stretches[1].at(0.4, 0)
    arrow(ax, (hit[0], 1), hit, palette.INK)
    text(ax, (hit[0], 0.6), f"a random number, {(hit[0] - 1) / length:.2f}")
    text(ax, (1, 1.5), "0")
    text(ax, (21, 1.5), "1")
    text(ax, (11, 4.8), f"$P$(word | {previous})", color=palette.NEUTRAL)


def unseen(shares: Mapping[int, float]) -> None:
    _, ax = plt.subplots(figsize=(6.4, 3))
    bars = ax.bar(list(shares), list(shares.values()), color=palette.BAD, width=0.6)
    ax.bar_label(bars, fmt="{:.0%}", padding=2)
    ax.set(
        xlabel="$n$, the number of words in a row", ylabel="never seen in training", ylim=(0, 1.05)
    )
    ax.yaxis.set_major_formatter(PercentFormatter(1))
