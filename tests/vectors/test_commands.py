from pathlib import Path

import pytest
from typer.testing import CliRunner

from wordvec.cli import app
from wordvec.errors import WordvecError

COMMANDS = ["neighbors v.txt king", "analogy v.txt man king woman", "evaluate v.txt", "plot v.txt"]


@pytest.fixture(autouse=True)
def saved(royals, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    royals.save("v.txt")


def wordvec(line, *more):
    result = CliRunner().invoke(app, [*line.split(), *map(str, more)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_neighbors():
    assert wordvec("neighbors v.txt King -k 2") == " 0.707  man\n 0.500  queen\n"


def test_analogy():
    assert wordvec("analogy v.txt man king woman").splitlines()[1].endswith("queen")


def test_evaluate_with_pairs():
    Path("mine.csv").write_text("king,queen,8\nman,woman,9\nking,unicorn,1\n")
    last = wordvec("evaluate v.txt --pairs mine.csv --no-analogies").splitlines()[-1]
    assert last.split() == ["mine.csv", "Spearman", "-1.000", "67%", "(2", "of", "3)"]


@pytest.mark.parametrize(
    ("options", "name", "start"),
    [
        ("", "v.txt.png", b"\x89PNG"),
        ("king -o m.svg", "m.svg", b"<svg"),
        ("king man -o m.pdf", "m.pdf", b"%PDF"),
    ],
)
def test_plot(options, name, start):
    wordvec(f"plot v.txt {options}")
    assert Path(name).read_bytes().startswith(start)


def test_plot_never_overwrites_the_vectors():
    with pytest.raises(WordvecError, match="also the input"):
        wordvec("plot v.txt -o v.txt")


@pytest.mark.parametrize("line", COMMANDS)
def test_exercises_runs_that_folders_code(line, reference, tmp_path):
    assert wordvec(line, "--exercises", reference)
    names = ("cosine_similarities", "nearest_neighbors", "analogy", "truncated_svd")
    stubs = [f"def {name}(*args): raise NotImplementedError\n" for name in names]
    Path("a1_counts.py").write_text("".join(stubs))
    with pytest.raises(WordvecError, match="still to do"):
        wordvec(line, "--exercises", tmp_path)
