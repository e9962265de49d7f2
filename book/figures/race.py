"""Chapter 9's race against gensim. Every figure and verdict comes from the benchmark's file."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np

from wordvec import palette

RACES = Path(__file__).resolve().parents[2] / "benchmarks" / "results" / "train.json"
TRAINERS = {"gensim": palette.NEUTRAL, "wordvec": palette.INPUT}
SETS = {"wordsim": "WordSim", "simlex": "SimLex"}
TOLERANCE = 0.02


class Mode(NamedTuple):
    name: str
    aim: int
    """How many times as fast as gensim it should be."""


MODES = {
    ("skipgram", "negative"): Mode("skip-gram with noise", 4),
    ("skipgram", "hierarchical"): Mode("skip-gram with the tree", 2),
    ("cbow", "negative"): Mode("CBOW with noise", 3),
    ("cbow", "hierarchical"): Mode("CBOW with the tree", 3),
}
type Races = dict[Mode, Any]


def recorded() -> tuple[Any, dict[str, Races]]:
    """The machine, and the races by their name, "default" first."""
    found = json.loads(RACES.read_text())
    named: dict[str, Races] = {"default": {}}
    for key, mode in MODES.items():
        for race in found["races"]:
            if (race["model"], race["loss"]) == key:
                named.setdefault(race["name"], {})[mode] = race
    return found["machine"], named


def bars(races: Races) -> None:
    figure, axes = plt.subplots(1, 2, figsize=(6.6, 3.7), sharey=True)
    panels = {"seconds": ("seconds: less is better", ".1f"), "wordsim": ("WordSim-353", ".2f")}
    for ax, (key, (title, layout)) in zip(axes, panels.items(), strict=True):
        for shift, (trainer, color) in zip([-0.19, 0.19], TRAINERS.items(), strict=True):
            places = np.arange(len(races)) + shift
            runs = [[run[key] for run in race[trainer]] for race in races.values()]
            medians = [np.median(values) for values in runs]
            ax.barh(places, medians, 0.36, color=color, alpha=0.5, label=trainer)
            for place, values, median in zip(places, runs, medians, strict=True):
                ax.plot(values, [place] * len(values), ".", color=color)
                words, end = format(median, layout), (max(values), place)
                ax.annotate(words, end, (5, 0), textcoords="offset points", va="center")
        ax.set(title=title, xlim=(0, 1.15 * ax.get_xlim()[1]))
    axes[0].set_yticks(range(len(races)), [mode.name.replace(" ", "\n", 1) for mode in races])
    axes[0].invert_yaxis()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)


def _shortfalls(race: Any) -> list[str]:
    """The similarity sets on which our mean is more than TOLERANCE below gensim's."""
    found = []
    for key, name in SETS.items():
        theirs, ours = (np.mean([run[key] for run in race[trainer]]) for trainer in TRAINERS)
        if theirs - ours > TOLERANCE:
            found.append(f"{theirs - ours:.3f} lower on {name}")
    return found


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _outcome(mode: Mode, race: Any) -> str:
    worse = _shortfalls(race)
    if race["ratio"] >= mode.aim:
        return f"is fast enough but scores {_listed(worse)}" if worse else "meets its aim"
    speed = "is slower than gensim" if race["ratio"] < 1 else "falls short"
    return f"{speed} and scores {_listed(worse)}" if worse else speed


def _verdict(name: str, races: Races) -> str:
    """A heading, and a line for each mode."""
    first = next(iter(races.values()))
    runs = min(len(race["wordvec"]) for race in races.values())
    lines = [
        f"**{'The race above' if name == 'default' else name.capitalize()}** "
        f"({first['tokens'] / 1e6:.1f} million tokens, *d*&nbsp;=&nbsp;{first['dim']}, "
        f"{'one run' if runs == 1 else f'{runs} runs'} each)\n"
    ]
    for mode, race in races.items():
        subject = mode.name[0].upper() + mode.name[1:]
        lines.append(f"- {subject}, at {race['ratio']:.2f}×, {_outcome(mode, race)}.")
    return "\n".join(lines)


def report(machine: Any, named: dict[str, Races]) -> str:
    """The aims, and how each race stands against them, as Markdown."""
    aims = [
        f"{aim}× gensim's speed for {_listed([m.name for m in MODES.values() if m.aim == aim])}"
        for aim in sorted({mode.aim for mode in MODES.values()}, reverse=True)
    ]
    opening = (
        f"We aimed for {', and '.join(aims)}. Speed counts only if the vectors are as good, so the"
        f" mean scores on {_listed([*SETS.values()])} may be at most {TOLERANCE} below gensim's."
        f" Here is how that went, on {machine['cores']} cores."
    )
    verdicts = [_verdict(name, races) for name, races in named.items()]
    return "\n\n".join([opening, *verdicts]).replace("'", "’")
