"""The evaluation sets: word pairs that people rated, and analogy questions."""

from wordvec.corpus.gensim_data import gensim_file
from wordvec.vectors.pairs import Pair, read_pairs

type Question = tuple[str, str, str, str]

SIMILARITY_SETS = {"WordSim-353": "wordsim353.tsv", "SimLex-999": "simlex999.txt"}


def similarity_pairs(name: str) -> list[Pair]:
    """The pairs of a set in SIMILARITY_SETS, each with its mean rating."""
    return read_pairs(gensim_file(SIMILARITY_SETS[name]))


def analogy_questions() -> dict[str, list[Question]]:
    """The Google analogies by section: a is to b as c is to d."""
    sections: dict[str, list[Question]] = {}
    for section in gensim_file("questions-words.txt").read_text("utf-8").split(": ")[1:]:
        name, *words = section.split()
        sections[name] = list(zip(words[::4], words[1::4], words[2::4], words[3::4], strict=True))
    return sections
