"""Whole runs in one process: they learn, repeat, and survive awkward corpora."""

from dataclasses import replace

import numpy as np
import pytest

from support.topics import MODES, purity
from wordvec.corpus import Corpus
from wordvec.errors import WordvecError
from wordvec.training import Diverged, Settings
from wordvec.training.command import load_work, train_tables
from wordvec.training.steps import a6
from wordvec.training.tuning import tuning_for

AWKWARD = {
    "tiny": lambda: [["a", "b"]],
    "repetitive": lambda: [["the", "cat", "sat"]] * 8000,
    "one giant line": lambda: [["ping", "pong"] * 20_000],
    "skewed": lambda: np.random.default_rng(0).zipf(4, (400, 100)).astype(str).tolist(),
    "halving counts": lambda: [[str(n)] * 2**n for n in range(15)],
}


@pytest.mark.parametrize(("model", "loss"), [*MODES, ("cbow", "softmax"), ("skipgram", "softmax")])
def test_it_finds_the_topics_and_repeats_exactly(topics, reference, model, loss):
    settings = Settings(model, loss, dim=16, epochs=2, sample=0, seed=3)
    work = load_work(settings, reference)
    first, again, other = (train_tables(topics, work, replace(settings, seed=s)) for s in (3, 3, 4))
    assert purity(topics.words, first.input_vectors) > 0.95
    assert first.losses[-1] < first.losses[0]
    assert np.array_equal(first.input_vectors, again.input_vectors)
    assert not np.array_equal(first.input_vectors, other.input_vectors)


@pytest.mark.parametrize("workers", [1, 6])
@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize(("model", "loss"), MODES)
def test_the_defaults_do_not_diverge(work, model, loss, kind, workers, monkeypatch):
    # The loss of every tile: on so little text, the usual sample may hold only a rare word's.
    monkeypatch.setattr(a6, "_LOSS_STRIDE", 1)
    monkeypatch.setattr(a6, "tuning_for", lambda *given: replace(tuning_for(*given), loss_every=1))
    corpus = Corpus.from_passages(AWKWARD[kind]())
    trained = train_tables(corpus, work, Settings(model, loss, 16, sample=0, workers=workers))
    assert trained.losses[-1] < 1.1 * np.log(2)  # log 2 is the loss of knowing nothing
    assert np.abs(trained.input_vectors).max() < 50


@pytest.mark.parametrize(("model", "loss"), MODES)
def test_text_without_pairs_is_refused(work, model, loss):
    with pytest.raises(WordvecError, match="nothing to learn"):
        train_tables(
            Corpus.from_passages([["a"], ["b"], ["a"]]), work, Settings(model, loss, sample=0)
        )


def test_one_word_is_refused(work):
    with pytest.raises(WordvecError, match="two different words"):
        train_tables(Corpus.from_passages([["a", "a"]]), work, Settings())


def test_a_non_finite_loss_stops_the_run_at_once(topics, edited):
    settings = Settings(dim=8, epochs=100_000, sample=0)
    work = load_work(settings, edited("-rate / xp.sqrt(totals)", "-rate + 0 * totals"))
    with pytest.raises(Diverged, match="no longer finite"):
        train_tables(topics, work, settings)


def test_the_softmax_refuses_a_large_vocabulary(reference):
    corpus, settings = Corpus.from_passages([map(str, range(10_001))]), Settings(loss="softmax")
    with pytest.raises(WordvecError, match=r"10,001 words are too many.*--loss negative"):
        train_tables(corpus, load_work(settings, reference), settings)


@pytest.mark.parametrize(
    "options",
    [
        {"model": "glove"},
        {"dim": 0},
        {"window": 10**6},
        {"sample": float("nan")},
        {"rate": -1},
        {"seed": -1},
        {"device": "cuda", "workers": 2},
    ],
)
def test_bad_settings_are_refused(options):
    with pytest.raises(WordvecError, match=next(reversed(options))):
        Settings(**options)
