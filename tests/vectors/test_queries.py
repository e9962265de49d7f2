import numpy as np
import pytest

from support.gensim_oracle import ask_gensim
from wordvec.errors import WordvecError
from wordvec.vectors import StudentVectors, UnknownWord, Vectors


@pytest.fixture(params=["library", "reference"])
def through(request, reference):
    return lambda v: v if request.param == "library" else StudentVectors(v, reference)


def assert_same(ours, theirs):
    assert [word for word, _ in ours] == [word for word, _ in theirs]
    assert dict(ours) == pytest.approx(dict(theirs), abs=1e-5)


def test_answers_agree_with_gensim(planted, planted_file, through):
    vectors, thirds = through(planted), ("woman", "man")
    queries = [{"positive": ["king", c], "negative": ["man"], "topn": 5} for c in thirds]
    neighbors, *analogies = ask_gensim("most_similar", planted_file, {"positive": "king"}, *queries)
    assert_same(vectors.neighbors("king"), neighbors)
    for c, theirs in zip(thirds, analogies, strict=True):
        assert_same(vectors.analogy("man", "king", c), theirs)
    cosine = ask_gensim("similarity", planted_file, "he", "she")
    assert vectors.similarity("he", "she") == pytest.approx(cosine, abs=1e-6)


def test_a_large_k_gives_every_other_word_and_a_zero_vector_is_near_nothing(royals, through):
    found = dict(through(royals).neighbors("king", 100))
    assert set(found) == set(royals.words) - {"king"}
    assert found["nothing"] == 0
    assert set(dict(through(royals).neighbors("nothing")).values()) == {0}


def test_the_exact_spelling_wins_and_then_case_is_ignored(planted, royals):
    assert planted.words[planted.row("King")] == "King"
    assert planted.words[planted.row("KING")] == "king"
    assert royals.subset(["paris", "CAFE\u0301"]).words == ["Paris", "café"]


def test_an_unknown_word_gets_near_spellings(royals):
    with pytest.raises(UnknownWord, match="Near spellings: queen"):
        royals.neighbors("qeuen")
    with pytest.raises(UnknownWord, match="nor has any word like it"):
        royals.analogy("man", "king", "zzz")


def test_a_table_of_the_wrong_shape_is_refused():
    with pytest.raises(WordvecError, match=r"shape \(3, 2\)"):
        Vectors(["a", "b"], np.zeros((3, 2)))


def test_the_map_is_the_same_through_the_students_svd(planted, reference):
    words = planted.words[:30]
    ours = planted.project(words)
    np.testing.assert_allclose(StudentVectors(planted, reference).project(words), ours, atol=1e-4)
    assert ours[:, 0].var() > ours[:, 1].var() > 0


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("raise NotImplementedError", "nearest_neighbors is still to do"),
        ("return 1 / 0", "(?s)ZeroDivisionError.*line 1"),
        ("vectors *= 0", "read-only"),
        ("return None", "arrays of shape"),
        ("return query[:k], query[:k]", "not rows"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_students_fault_is_put_in_their_terms(royals, tmp_path, body, message):
    source = f"def nearest_neighbors(vectors, query, k, exclude): {body}"
    (tmp_path / "a1_counts.py").write_text(source)
    with pytest.raises(WordvecError, match=message):
        StudentVectors(royals, tmp_path).neighbors("king", 2)
