"""The commands that read a file of vectors: `neighbors`, `analogy`, `evaluate` and `plot`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wordvec.errors import WordvecError

if TYPE_CHECKING:
    from wordvec.vectors import Vectors

File = Annotated[
    Path, typer.Argument(metavar="FILE", help="Vectors: word2vec, fastText .vec or GloVe.")
]
Exercises = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Compute with the a1 functions in this folder."),
]
Limit = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Read only the file's first N words.")
]
Top = Annotated[int, typer.Option("--top", "-k", metavar="K", min=1, help="How many to show.")]


def register(app: typer.Typer) -> None:
    for command in (neighbors, analogy, evaluate, plot):
        app.command()(command)


def neighbors(
    file: File,
    word: Annotated[str, typer.Argument(metavar="WORD")],
    top: Top = 10,
    limit: Limit = None,
    exercises: Exercises = None,
) -> None:
    """The words nearest to WORD, by cosine."""
    _show(_load(file, limit, exercises).neighbors(word, top))


def analogy(
    file: File,
    a: Annotated[str, typer.Argument(metavar="A")],
    b: Annotated[str, typer.Argument(metavar="B")],
    c: Annotated[str, typer.Argument(metavar="C")],
    top: Top = 5,
    limit: Limit = None,
    exercises: Exercises = None,
) -> None:
    """A is to B as C is to what? Try: man king woman."""
    answers = _load(file, limit, exercises).analogy(a, b, c, top)
    print(f"{a} is to {b} as {c} is to")
    _show(answers)


def evaluate(
    file: File,
    pairs: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Also your own lines of: word, word, score. Repeatable."),
    ] = None,
    analogies: Annotated[bool, typer.Option(help="Analogies take most of the time.")] = True,
    limit: Limit = None,
    exercises: Exercises = None,
) -> None:
    """Scores on WordSim-353, SimLex-999 and the Google analogies."""
    from wordvec import vectors

    print(vectors.evaluate(_load(file, limit, exercises), pairs or (), analogies))


def plot(
    file: File,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="WORD", help="One word brings its neighbours along."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="A .png, .svg or .pdf. Default: FILE.png"
        ),
    ] = None,
    limit: Limit = None,
    exercises: Exercises = None,
) -> None:
    """Draw a map of some words, in two dimensions."""
    from wordvec.files import replacing
    from wordvec.inputs import check_output
    from wordvec.plots import to_svg, word_map

    output = output or Path(f"{file.name}.png")
    check_output(output, file)
    if output.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise WordvecError(f"{output} names no kind of picture. End it in .png, .svg or .pdf.")
    vectors = _load(file, limit, exercises)
    chosen: list[str] | dict[str, list[str]] | None = words or None
    if words and len(words) == 1:
        chosen = {"the word": words, "neighbours": [w for w, _ in vectors.neighbors(words[0], 25)]}
    figure = word_map(vectors, chosen, title=file.name)
    with replacing(output) as scratch:
        if output.suffix.lower() == ".svg":
            scratch.write_text(to_svg(figure), encoding="utf-8")
        else:
            figure.savefig(scratch, dpi=150)
    print(f"Wrote {output}")


def _load(file: Path, limit: int | None, exercises: Path | None) -> "Vectors":
    from wordvec.vectors import StudentVectors, load_vectors

    vectors = load_vectors(file, limit)
    return vectors if exercises is None else StudentVectors(vectors, exercises)


def _show(ranking: list[tuple[str, float]]) -> None:
    for word, cosine in ranking:
        print(f"{cosine:6.3f}  {word if word.isprintable() else repr(word)}")
