"""The training check gives nothing away, and nothing for vectors that ignore the text."""

import numpy as np
import pytest

from wordvec.checks.common.trained import TrainingCheck, alias_score, draw_sample
from wordvec.checks.student import Student
from wordvec.checks.tasks import Assignment, CheckFailed

CHECK = TrainingCheck(draw_sample, {"aliases": 0.4, "pairs": 0.57}, tokens=100_000, vocabulary=400)


def answering(job):
    """A student whose training run is `job(ids, starts, pairs)`."""
    return Student(Assignment("a4", ""), lambda request: {"value": job(*request["args"][:3])})


def on_a_circle(values):
    """Vectors whose neighbours are the words with the nearest values."""
    angles = (values - values.min()) / np.ptp(values)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def from_counts(ids, starts, pairs):
    counts = np.log(np.bincount(ids))
    return on_a_circle(counts), counts[pairs].sum(axis=1)


def from_ids(ids, starts, pairs):
    return on_a_circle(np.arange(ids.max() + 1.0)), -np.arange(len(pairs))


def from_first_sight(ids, starts, pairs):
    first = np.unique(ids, return_index=True)[1]
    return on_a_circle(np.log1p(first)), -abs(first[pairs[:, 0]] - first[pairs[:, 1]])


def all_alike(ids, starts, pairs):
    return np.ones((ids.max() + 1, 3)), np.zeros(len(pairs))


def from_bigrams(ids, starts, pairs, sign=1):
    counts = np.zeros((ids.max() + 1,) * 2)
    np.add.at(counts, (ids[:-1], ids[1:]), 1)
    chances = counts / counts.sum(axis=1, keepdims=True)
    return np.sqrt(np.hstack([counts, counts.T])), sign * chances[pairs[:, 0], pairs[:, 1]]


@pytest.mark.parametrize("job", [from_counts, from_ids, from_first_sight, all_alike])
@pytest.mark.parametrize("seed", range(3))
def test_shortcuts_score_near_chance(job, seed):
    scores = CHECK.measure(answering(job), np.random.default_rng(seed))
    assert scores["aliases"] < 0.15
    assert abs(scores["pairs"] - 0.5) < 0.05


def test_learning_from_the_text_passes_and_leaves_vectors_for_feedback():
    student = answering(from_bigrams)
    CHECK(student, np.random.default_rng(0))
    words, table = student.vectors
    assert words[0] == "the"
    assert len(words) == len(table) == 400


def test_good_neighbours_do_not_excuse_a_wrong_sign():
    with pytest.raises(CheckFailed) as failure:
        CHECK(answering(lambda *args: from_bigrams(*args, sign=-1)), np.random.default_rng(0))
    assert failure.value.hint.name == "learns-backwards"


@pytest.mark.parametrize("value", [None, (None, None), (np.ones((3, 2)), 0), [1, 2, 3]])
def test_a_malformed_result_fails_plainly(value):
    with pytest.raises(CheckFailed, match="Expected"):
        CHECK(answering(lambda *_: value), np.random.default_rng(0))


def test_a_sample_splits_words_unevenly_and_follows_its_seed():
    sample, same, other = (draw_sample(np.random.default_rng(s), 100_000, 400) for s in (0, 0, 1))
    assert np.array_equal(sample.ids, same.ids)
    assert sample.words != other.words
    assert sample.starts[-1] == len(sample.ids)
    assert sample.held_starts[-1] == len(sample.held_ids)

    counts = np.bincount(sample.ids)[sample.aliases]
    assert 0.25 < np.mean(counts[:, 1] / counts.sum(axis=1)) < 0.4
    assert all(sample.words[twin] == f"{sample.words[word]}′" for word, twin in sample.aliases)
    by_word = np.unique([word.rstrip("′") for word in sample.words], return_inverse=True)[1]
    assert alias_score(sample, np.eye(400)[by_word]) == 1
