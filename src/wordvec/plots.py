"""A map of words and a loss curve, for notebooks, commands and feedback pages.

The figures are made without pyplot, so nothing opens a window or needs closing. In a notebook,
end a cell with the call.
"""

import io
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from wordvec import palette
from wordvec.errors import WordvecError
from wordvec.labels import place_labels
from wordvec.vectors import Vectors

MOST_WORDS = 300
THEMES = {
    "animals": ["dog", "cat", "horse", "sheep", "wolf", "rabbit", "deer"],
    "countries": ["france", "germany", "italy", "spain", "china", "japan", "india"],
    "family": ["father", "mother", "son", "daughter", "brother", "sister", "wife"],
    "food": ["bread", "butter", "cheese", "milk", "sugar", "wine", "meat"],
    "music": ["music", "song", "piano", "violin", "opera", "melody", "jazz"],
    "numbers": ["two", "three", "four", "five", "six", "seven", "ten"],
}
"""The words that a map shows when none are named."""

# matplotlib's own font has no Chinese; it falls back on these where they are installed.
_CHINESE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Microsoft YaHei")
_MARKERS = "os^DvPX"


class _Figure(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows this even when pyplot has never been imported."""
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def word_map(
    vectors: Vectors,
    words: Sequence[str] | Mapping[str, Sequence[str]] | None = None,
    *,
    ax: Axes | None = None,
    title: str | None = None,
    skip_unknown: bool = False,
) -> Figure:
    """Plot the words' unit vectors along their two principal components.

    `words` is a list, or a dict of named groups, which get a colour and a marker each. By
    default they are the THEMES, or frequent words if the vectors lack those. No label covers
    another: any that finds no room is left off, and a note says how many. With several axes
    in a figure, give them their titles first, since labels are placed for the layout as it is.
    """
    groups = _groups(vectors, words, skip_unknown)
    shown = [word for group in groups.values() for word in group]
    if not 2 <= len(shown) <= MOST_WORDS:
        raise WordvecError(f"A map shows 2 to {MOST_WORDS} words, and this one has {len(shown)}.")
    points = vectors.project(shown)
    with matplotlib.rc_context(_style(shown)):
        width = float(np.clip(np.sqrt(len(shown)), 7, 14))
        ax = ax or _Figure(figsize=(width, 0.8 * width)).add_subplot()
        parts = np.split(points, np.cumsum([len(group) for group in groups.values()]))
        for name, part, color, marker in zip(groups, parts, cycle(palette.SERIES), cycle(_MARKERS)):
            ax.scatter(
                part[:, 0], part[:, 1], 22, color=color, marker=marker, linewidths=0, label=name
            )
        ax.set(xticks=[], yticks=[], xlabel="principal component 1", ylabel="principal component 2")
        ax.set_aspect("equal", adjustable="datalim")
        ax.margins(0.07)
        if title:
            ax.set_title(title, parse_math=False)
        if len(groups) > 1:
            ax.legend(
                loc="upper center",
                bbox_to_anchor=(0.5, -0.05),
                ncols=min(len(groups), 6),
                handletextpad=0,
                columnspacing=1,
            )
        if left_out := place_labels(ax, points, list(map(_label, shown))):
            ax.set_xlabel(f"{ax.get_xlabel()} (no room for {len(left_out)} of the labels)")
    return ax.figure.figure


def loss_curve(
    losses: ArrayLike | Mapping[str, ArrayLike],
    *,
    ax: Axes | None = None,
    title: str | None = None,
    xlabel: str = "step",
    ylabel: str = "loss",
) -> Figure:
    """Plot one run's losses, or several runs' by name. A long run gets a moving average."""
    runs = losses if isinstance(losses, Mapping) else {"": losses}
    with matplotlib.rc_context(palette.STYLE):
        ax = ax or _Figure().add_subplot()
        for (name, run), color in zip(runs.items(), cycle(palette.SERIES)):
            values = np.asarray(run, dtype=float)
            steps = np.arange(1.0, len(values) + 1)
            if (span := len(values) // 50) > 1:
                ax.plot(steps, values, color=color, alpha=0.25, linewidth=0.8)
                mean = np.full(span, 1 / span)
                steps, values = (np.convolve(each, mean, "valid") for each in (steps, values))
            ax.plot(steps, values, "o-" if len(values) <= 20 else "-", color=color, label=name)
        ax.set(xlabel=xlabel, ylabel=ylabel)
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        ax.grid(axis="y")
        if title:
            ax.set_title(title, parse_math=False)
        if any(runs):
            ax.legend()
    return ax.figure.figure


def to_svg(figure: Figure) -> str:
    """The figure as an <svg> element for an HTML page. Its labels stay text, escaped."""
    text = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "wordvec"}):
        unset = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(text, format="svg", metadata=unset)
    return "<svg" + text.getvalue().partition("<svg")[2]


def _groups(
    vectors: Vectors, words: Sequence[str] | Mapping[str, Sequence[str]] | None, skip_unknown: bool
) -> dict[str, list[str]]:
    if words is None:
        themes = _groups(vectors, THEMES, skip_unknown=True)
        if sum(map(len, themes.values())) >= 15:
            return themes
        first = min(100, max(len(vectors) - 60, 0))  # the very commonest words say little
        return {"": vectors.words[first : first + 60]}
    named = words if isinstance(words, Mapping) else {"": words}
    groups = {}
    for name, group in named.items():
        listed = group.split() if isinstance(group, str) else group
        if kept := [word for word in dict.fromkeys(listed) if not skip_unknown or word in vectors]:
            groups[name] = kept
    return groups


def _label(word: str) -> str:
    shown = word if word.isprintable() else repr(word)[1:-1]  # SVG forbids control characters
    return shown if len(shown) <= 30 else f"{shown[:29]}…"


def _style(words: Sequence[str]) -> dict[Any, Any]:
    if "".join(words).isascii():
        return palette.STYLE
    installed = set(font_manager.get_font_names())
    fallbacks = [font for font in _CHINESE_FONTS if font in installed]
    return palette.STYLE | {"font.family": ["DejaVu Sans", *fallbacks, "sans-serif"]}
