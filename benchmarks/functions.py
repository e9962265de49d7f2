"""Each public function on a small and a large input, beside gensim where it does the same.

    python benchmarks/functions.py DIR [WORD]

DIR holds the inputs from samples.py. WORD keeps only the calls that contain it. Each call is the
first in a fresh process with one BLAS thread, so it pays for its own caches and late imports.
The times are CPU seconds, and the memory is the process's peak (on Linux).
"""

import os
import subprocess
import sys
from pathlib import Path

from peer import gensim_python
from samples import SIZES

REFERENCE = Path(__file__).resolve().parents[1] / "solutions" / "exercises"
OURS = f"""
from wordvec.corpus import *
from wordvec.vectors import *
from wordvec.training import Settings
from wordvec.training.command import load_work, train_tables
REFERENCE = {str(REFERENCE)!r}
"""
GENSIM = "from gensim.models import KeyedVectors as KV; from gensim.test.utils import datapath"

TEXT = "text = open('{size}.text').read(30_000_000)"
LISTS = f"{TEXT}; lists = [line.split() for line in text.splitlines()]"
CORPUS = "c = load_corpus('{size}.text')"
TRAINING = f"{CORPUS}; settings = Settings(epochs=1); work = load_work(settings, REFERENCE)"
VECTORS = "v = load_vectors('{size}.bin')"
ASKED = f"{VECTORS}; v.neighbors('water')"
STUDENT = f"{VECTORS}; mine = StudentVectors(v, REFERENCE)"
PLOTS = f"from wordvec.plots import *; {VECTORS}; shown = v.words[: 20 + len(v) // 1500]"
KEYED = "v = KV.load_word2vec_format('{size}.bin', binary=True)"
KEYED_PAIRS = "[v.evaluate_word_pairs(datapath(n)) for n in ('wordsim353.tsv', 'simlex999.txt')]"

CALLS = [  # what comes before, and the call; then the same for gensim
    (TEXT, "tokenize(text)"),
    (LISTS, "Corpus.from_passages(lists)"),
    ("", "load_corpus('{size}.text')"),
    (CORPUS, "c.top(500)"),
    (CORPUS, "c.sample(c.n_passages // 2)"),
    (CORPUS, "sum(map(len, c.passages()))"),
    (CORPUS, "c.save('out.text')"),
    (TRAINING, "train_tables(c, work, settings)"),
    ("", "load_vectors('{size}.txt')", "", "KV.load_word2vec_format('{size}.txt')"),
    ("", "load_vectors('{size}.bin')", "", KEYED),
    (VECTORS, "v.save('out.txt')", KEYED, "v.save_word2vec_format('out.txt')"),
    (VECTORS, "v.save('out.bin')", KEYED, "v.save_word2vec_format('out.bin', binary=True)"),
    (VECTORS, "v.neighbors('king')", KEYED, "v.most_similar('king')"),
    (
        ASKED,
        "[v.neighbors(w) for w in v.words[:100]]",
        f"{KEYED}; v.most_similar('water')",
        "[v.most_similar(w) for w in v.index_to_key[:100]]",
    ),
    (
        VECTORS,
        "v.analogy('man', 'king', 'woman')",
        KEYED,
        "v.most_similar(['king', 'woman'], ['man'])",
    ),
    (
        ASKED,
        "[v.similarity('king', w) for w in v.words[::10]]",
        KEYED,
        "[v.similarity('king', w) for w in v.index_to_key[::10]]",
    ),
    (VECTORS, "v.near_spellings('waterr')"),
    (VECTORS, "v.subset(v.words[::2])"),
    (VECTORS, "evaluate(v, analogies=False)", KEYED, KEYED_PAIRS),
    (VECTORS, "evaluate(v, '{size}.csv', analogies=False)"),
    (VECTORS, "evaluate(v)"),
    (STUDENT, "mine.neighbors('king')"),
    (PLOTS, "word_map(v, shown).savefig('out.png')"),
    (PLOTS, "loss_curve(v.table[:, 0]).savefig('out.png')"),
]


def measure(
    folder: str, size: str, setup: str, call: str, python: str | Path = sys.executable
) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    code = (
        f"import resource, time\n{setup}\nstart = time.process_time()\n{call}\n"
        "print(time.process_time() - start, resource.getrusage(0).ru_maxrss * 1024 / 1e6)"
    ).replace("{size}", size)
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    printed = subprocess.check_output([python, "-c", code], cwd=folder, env=environment)
    seconds, megabytes = map(float, printed.split())
    return seconds, megabytes


def main(folder: str, word: str = "") -> None:
    print(
        "| Call | Small | Large | Peak MB, large | Speed ÷ gensim's, large |\n" + "|---" * 5 + "|"
    )
    for setup, call, *peer in CALLS:
        if word not in call:
            continue
        (small, _), (large, peak) = (measure(folder, size, OURS + setup, call) for size in SIZES)
        ratio = ""
        if peer:
            theirs, _ = measure(folder, "large", f"{GENSIM}; {peer[0]}", peer[1], gensim_python())
            ratio = f"{theirs / large:.1f}x"
        shown = call.replace("{size}", "in")
        print(f"| `{shown}` | {small:.3f} | {large:.2f} | {peak:.0f} | {ratio} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
