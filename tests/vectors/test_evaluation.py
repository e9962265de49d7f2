import math

import pytest

from support.gensim_oracle import ask_gensim
from wordvec.errors import WordvecError
from wordvec.vectors import StudentVectors, evaluate, evaluation
from wordvec.vectors.benchmarks import SIMILARITY_SETS, analogy_questions
from wordvec.vectors.pairs import read_pairs

PAIRS = [("king", "queen", 8.5), ("man", "Paris", 1.0), ("café", "unicorn", 2.25)]


@pytest.mark.parametrize("name", SIMILARITY_SETS)
def test_similarity_agrees_with_gensim(planted, planted_file, name):
    spearman, coverage = ask_gensim("score_pairs", planted_file, SIMILARITY_SETS[name])
    score = evaluate(planted, analogies=False)[name]
    assert score.value == pytest.approx(spearman, abs=1e-4)
    assert score.coverage == pytest.approx(coverage)
    assert 0.3 < score.coverage < 1


@pytest.mark.parametrize("at_once", [4096, 100])
def test_analogies_agree_with_gensim(planted, planted_file, monkeypatch, at_once):
    monkeypatch.setattr(evaluation, "_SLICE", at_once)
    accuracy, covered = ask_gensim("score_analogies", planted_file)
    score = evaluate(planted)["Google analogies"]
    assert score.covered == covered
    assert score.value == pytest.approx(accuracy)
    assert 0.2 < accuracy < 0.95
    assert score.total == 19_544


def test_the_reference_functions_give_the_same_scores(planted, reference):
    lower = planted.subset([word for word in planted.words if word.islower()])
    scores = evaluate(StudentVectors(lower, reference))
    sample = [question for part in analogy_questions().values() for question in part][::40]
    assert scores["Google analogies, every 40th"] == evaluation.analogy_score(lower, sample)
    library = evaluate(lower, analogies=False)["SimLex-999"]
    assert scores["SimLex-999"].value == pytest.approx(library.value, abs=1e-4)


def test_a_set_is_labelled_by_its_measure_whatever_its_name(royals, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Google analogies.txt").write_text("king queen 8\nman woman 2\n")
    rows = repr(evaluate(royals, "Google analogies.txt")).splitlines()[-2:]
    assert "Spearman" in rows[0] and "accuracy" in rows[1]


def test_no_coverage_gives_no_score(royals):
    scores = evaluate(royals.subset(["nothing", "café"]))
    assert all(math.isnan(score.value) and score.covered == 0 for score in scores.values())
    assert str(scores).count("n/a") == 3


@pytest.mark.parametrize(
    "text",
    [
        "king\tqueen\t8.5\nman\tParis\t1\ncafé\tunicorn\t2.25",
        "# a comment\nking  queen 8.5\n\nman Paris 1\ncafé unicorn 2.25\n",
        '\ufeffword 1,word 2,x\r\n"king", "queen",8.5\r\nman,Paris,1\r\ncafé,unicorn,2.25\r\n,,',
        ",a,b,score,note\n0,king,queen,８.５,sure\n1,man,Paris,1,\n2,café,unicorn,2.25,\n",
        "score|a|b\n8.5|king|queen\n1|man|Paris\n2.25|café|unicorn\n",
        "My ratings;;\nA;B;Score\nking;queen;8,5\nman;Paris;1\ncafé;unicorn;2,25\n",
    ],
)
def test_pairs_as_people_save_them(royals, tmp_path, text):
    (path := tmp_path / "pairs.csv").write_bytes(text.encode())
    assert read_pairs(path) == PAIRS
    score = evaluate(royals, path, analogies=False)[str(path)]
    assert (score.value, score.covered, score.total) == (pytest.approx(1), 2, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no word pairs"),
        ("king queen\n", "no word pairs"),
        ("a b 1\nc d high\n", "line 2"),
        ("a b 1\nc d nan\n", "line 2"),
        ("a,b,n/a\nc,d,2\n", "line 1"),
        ("a,b,\nc,d,2\n", "line 1"),
        ("a b 1.5\nc,d,2\ne,f,3\n", "line 1"),
        ("x,y,score\na,b,high\nc,d,2\n", "line 2"),
        ("a,b,1\nc,d,2\ne,f,8,5\n", "line 3"),
        ("a,b,1,2\n", "several columns"),
    ],
)
def test_a_bad_line_of_pairs_is_never_skipped(tmp_path, text, message):
    (tmp_path / "pairs.txt").write_text(text)
    with pytest.raises(WordvecError, match=message):
        read_pairs(tmp_path / "pairs.txt")
