"""What runs in gensim's own environment: a call as JSON in, its result as JSON out."""

import json
import sys

from gensim.models import KeyedVectors
from gensim.test.utils import datapath


def load(path, options=None):
    return KeyedVectors.load_word2vec_format(path, **{"binary": ".bin" in path} | (options or {}))


def read(path, options=None):
    vectors = load(path, options)
    return vectors.index_to_key, vectors.vectors


def copy(path, target):
    load(path).save_word2vec_format(target, binary=".bin" in target)
    return read(path)


def most_similar(path, *queries):
    vectors = load(path)
    return [vectors.most_similar(**query) for query in queries]


def similarity(path, a, b):
    return load(path).similarity(a, b)


def score_pairs(path, name):
    """Spearman's correlation, and the share of pairs that were covered."""
    _, spearman, unknown = load(path).evaluate_word_pairs(datapath(name))
    return spearman.statistic, 1 - unknown / 100


def score_analogies(path):
    """The accuracy, and the number of questions that were covered."""
    accuracy, sections = load(path).evaluate_word_analogies(datapath("questions-words.txt"))
    return accuracy, len(sections[-1]["correct"] + sections[-1]["incorrect"])


if __name__ == "__main__":
    function, *arguments = json.load(sys.stdin)
    json.dump(globals()[function](*arguments), sys.stdout, default=lambda array: array.tolist())
