"""Grade the vectors that a student's code trains, in a way that only training can pass.

The code under test gets a fresh sample of real text as shuffled ids, and never the words. Some
words are secretly split between two ids, unevenly, so that their counts do not pair them up.
Such aliases have the same contexts and should end up neighbours. They can do so under a wrong
sign too, so the model must also tell held-out pairs of adjacent words from made-up ones.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

from wordvec.backend import Array
from wordvec.checks.expect import expect, expect_array, expect_tuple
from wordvec.checks.student import Student
from wordvec.checks.tasks import Hint, Task
from wordvec.corpus import Corpus, load_corpus
from wordvec.training import Settings, Trained

NEIGHBORS = 5
_ALIASES, _HELD_OUT_PASSAGES, _PAIRS = 40, 1000, 2000

NOT_LEARNING = Hint(
    "not-learning",
    "Training ran but learnt too little. Look for code that is right only on small inputs, or "
    "that keeps something from one call to the next.",
)
BACKWARDS = Hint("learns-backwards", "The model prefers made-up pairs to real ones: check a sign.")
_SCORE_DESCRIPTIONS = {
    "aliases": f"the share of split words with their other half among their {NEIGHBORS} neighbours",
    "pairs": "the share of unseen real pairs that outscore a made-up pair",
}


@dataclass(frozen=True)
class Sample:
    """Text to train on and text to test on. Only `ids` and `starts` may reach the student."""

    words: list[str]
    """The word behind each id. An alias is its word with a prime: "bank′"."""
    ids: Array
    starts: Array
    aliases: Array
    """(n, 2): the ids that share a word, the more frequent first."""
    held_ids: Array
    held_starts: Array
    """Other passages, in the same ids."""


@cache
def _reduced_corpus(vocabulary: int, extra_words: frozenset[str]) -> Corpus:
    """The default corpus, cut down to its most frequent words and those in `extra_words`."""
    corpus = load_corpus()
    wanted = np.array(
        [i < vocabulary or word in extra_words for i, word in enumerate(corpus.words)]
    )
    kept = np.flatnonzero(wanted[corpus.ids])
    return Corpus(
        [word for word, want in zip(corpus.words, wanted, strict=True) if want],
        corpus.counts[wanted],
        (np.cumsum(wanted, dtype=np.int32) - 1)[corpus.ids[kept]],
        np.searchsorted(kept, corpus.starts),
    )


def draw_sample(
    rng: np.random.Generator,
    tokens: int,
    vocabulary: int,
    extra_words: frozenset[str] = frozenset(),
) -> Sample:
    """Draw about `tokens` tokens of real text, with shuffled ids and some words split in two.

    It keeps the `vocabulary` commonest words (at least 100) and `extra_words`. Other words are
    left out of their passages. Every id occurs in the training text.
    """
    source = _reduced_corpus(vocabulary, extra_words)
    order = rng.permutation(np.flatnonzero(np.diff(source.starts) > 1))
    held, rest = order[:_HELD_OUT_PASSAGES], order[_HELD_OUT_PASSAGES:]
    chosen = rest[: np.searchsorted(np.cumsum(np.diff(source.starts)[rest]), tokens) + 1]
    text = source.select(np.concatenate([chosen, held]))
    cut = text.starts[len(chosen)]

    # The very commonest words are passed over: their counts are far enough apart to name them.
    split = rng.choice(np.arange(10, 100), _ALIASES, replace=False)
    twins, shares = np.arange(len(text.words)), np.zeros(len(text.words))
    twins[split] = len(text.words) + np.arange(_ALIASES)
    shares[split] = rng.uniform(0.25, 0.4, _ALIASES)
    ids = np.where(rng.random(len(text.ids)) < shares[text.ids], twins[text.ids], text.ids)
    names = text.words + [f"{text.words[word]}′" for word in split]

    seen = rng.permutation(np.flatnonzero(np.bincount(ids[:cut])))
    new_ids = np.full(len(names), -1, dtype=np.int32)
    new_ids[seen] = np.arange(len(seen))
    ids = new_ids[ids]
    aliases = new_ids[np.stack([split, twins[split]], axis=1)]
    known = np.flatnonzero(ids[cut:] >= 0)
    return Sample(
        words=[names[word] for word in seen],
        ids=ids[:cut],
        starts=text.starts[: len(chosen) + 1],
        aliases=aliases[aliases.min(axis=1) >= 0],
        held_ids=ids[cut:][known],
        held_starts=np.searchsorted(known, text.starts[len(chosen) :] - cut),
    )


def anonymous_corpus(ids: Array, starts: Array) -> Corpus:
    """Wrap a sample's ids as a Corpus for `train`. The counts are in no order."""
    counts = np.bincount(ids)
    return Corpus([str(i) for i in range(len(counts))], counts, ids, starts)


def quick_settings(model: str, seed: int, device: str, **settings: Any) -> Settings:
    """Return the settings for a training run that takes a fraction of a second."""
    return Settings(model, dim=16, window=1, epochs=1, seed=seed, device=device, **settings)


def dot_product_scores(run: Trained, pairs: Array) -> Array:
    """Score each (centre, context) pair by its dot product, as negative sampling does."""
    return (run.input_vectors[pairs[:, 0]] * run.output_vectors[pairs[:, 1]]).sum(axis=1)


def tree_path_scores(run: Trained, nodes: Array, signs: Array, pairs: Array) -> Array:
    """Score each (centre, context) pair by the signed scores along the context's path."""
    scores = (run.input_vectors @ run.output_vectors.T)[pairs[:, :1], nodes[pairs[:, 1]]]
    return np.minimum(signs[pairs[:, 1]] * scores, 1).sum(axis=1)


def alias_score(sample: Sample, vectors: Array) -> float:
    """The share of aliases that have their other half among their nearest neighbours by cosine."""
    table = vectors.astype(np.float64)
    table /= np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-300)
    asked, wanted = sample.aliases.ravel(), sample.aliases[:, ::-1].ravel()
    cosines = table[asked] @ table.T
    # A tie counts against, so that equal vectors find nothing. The word itself is one of these.
    as_near = cosines >= cosines[np.arange(len(asked)), wanted][:, None] - 1e-9
    return float(np.mean(as_near.sum(axis=1) <= NEIGHBORS + 1))


def _real_and_fake_pairs(rng: np.random.Generator, sample: Sample) -> Array:
    """Draw (2, n, 2) ids: adjacent held-out words, then the same with other first words.

    Both halves have the same words equally often, so knowing their counts does not help.
    """
    last = sample.held_starts[1:] - 1
    places = rng.permutation(np.setdiff1d(np.arange(len(sample.held_ids)), last))[:_PAIRS]
    firsts, seconds = sample.held_ids[places], sample.held_ids[places + 1]
    return np.stack([np.stack([x, seconds], axis=1) for x in (firsts, np.roll(firsts, 1))])


@dataclass(frozen=True)
class TrainingCheck:
    """A check that trains vectors and requires each of their scores to reach a threshold.

    `job(module, ids, starts, pairs, seed, device, *args)` runs beside the student's module. It
    returns the word vectors, (|V|, d), and the model's score for each (centre, context) row of
    `pairs`: higher is likelier. The second may be None if `thresholds` has no "pairs".
    """

    job: Callable[..., Any]
    thresholds: Mapping[str, float]
    """The least that passes, for "aliases", "pairs" and any of `measures`."""
    tokens: int
    vocabulary: int
    args: tuple[Any, ...] = ()
    extra_words: Callable[[], frozenset[str]] = frozenset
    """Gives words to keep however rare they are."""
    measures: Mapping[str, Callable[[Sample, Array], float]] = field(default_factory=dict)
    """More scores of the vectors, each under a name that completes "Expected ... to be"."""

    def measure(self, student: Student, rng: np.random.Generator) -> dict[str, float]:
        """Train once, and return a score for each name in `thresholds`."""
        sample = draw_sample(rng, self.tokens, self.vocabulary, self.extra_words())
        real_and_fake = _real_and_fake_pairs(rng, sample)
        order = rng.permutation(real_and_fake.size // 2)
        text, pairs = (sample.ids, sample.starts), real_and_fake.reshape(-1, 2)[order]
        seed = int(rng.integers(2**31))
        got = student.run(self.job, *text, pairs, seed, student.device, *self.args)
        vectors, pair_scores = expect_tuple(got, "vectors", "scores")
        vectors = expect_array(vectors, "the trained vectors", (len(sample.words), None), "f")
        _keep_for_feedback(student, sample, vectors)

        measures = {"aliases": alias_score, **self.measures}
        scores = {
            name: measures[name](sample, vectors) for name in self.thresholds if name != "pairs"
        }
        if "pairs" in self.thresholds:
            pair_scores = expect_array(pair_scores, "the scores of pairs", order.shape)
            real, made_up = pair_scores.astype(float)[np.argsort(order)].reshape(2, -1)
            scores["pairs"] = float(np.mean(np.sign(real - made_up)) + 1) / 2
        return scores

    def __call__(self, student: Student, rng: np.random.Generator) -> None:
        scores = self.measure(student, rng)
        hint = BACKWARDS if scores.get("pairs", 1) < 0.45 else NOT_LEARNING
        for name, threshold in self.thresholds.items():
            what = _SCORE_DESCRIPTIONS.get(name, name)
            message = f"Expected {what} to be at least {threshold:.2f}, got {scores[name]:.2f}."
            expect(scores[name] >= threshold, message, hint)


def add_training_parts(task: Task, check: TrainingCheck) -> None:
    """Add a part for CBOW and one for skip-gram. The job's last argument is the model's name."""
    for name, model in (("CBOW", "cbow"), ("skip-gram", "skipgram")):
        task.part(name, id=f"{model}_vectors")(replace(check, args=(model,)))


def _keep_for_feedback(student: Student, sample: Sample, vectors: Array) -> None:
    by_count = np.argsort(-np.bincount(sample.ids), kind="stable")
    rows = by_count[~np.isin(by_count, sample.aliases[:, 1])]
    student.vectors = ([sample.words[row] for row in rows], vectors[rows])
