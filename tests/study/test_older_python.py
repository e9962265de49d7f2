"""`src/wordvec` runs from a bare checkout on an older Python, offline, given a filled cache.

gensim's environment stands in for a hosted GPU image. Of ours it has only NumPy and SciPy, and it
has no pip to fetch with. Ruff holds the syntax to 3.12.
"""

import shutil
import subprocess
import sys

from support.gensim_oracle import gensim_python
from wordvec.corpus import cache_folder

PROGRAM = """
import sys
from wordvec.checks.local import run_checks
from wordvec.corpus import load_corpus
from wordvec.vectors import Vectors, evaluate, load_vectors

assert sys.version_info < (3, 14)
assert len(load_corpus(min_count=1).ids) == 4_033_476
assert load_corpus("wikipedia").n_passages == 10_025
Vectors(["cat", "tiger"], [[1, 0], [1, 1]]).save("v.bin.gz")
assert [score.total for score in evaluate(load_vectors("v.bin.gz")).values()] == [353, 999, 19_544]
assert {task.status for task in run_checks("a6", exercises=sys.argv[1])} == {"passed"}
import wordvec_autograder.grading.confinement.module_server
"""


def test_a_copy_of_the_cache_is_all_the_data_that_it_needs(repo, reference, tmp_path):
    subprocess.run([sys.executable, "-m", "wordvec", "fetch"], check=True)
    cache = shutil.copytree(
        cache_folder(), tmp_path / "cache", ignore=shutil.ignore_patterns("text8.zip", ".*")
    )
    paths = f"{repo / 'src'}:{repo / 'autograder/src'}"
    environment = {"WORDVEC_CACHE": str(cache), "PYTHONPATH": paths}
    command = [gensim_python(), "-c", PROGRAM, reference]
    assert subprocess.run(command, cwd=tmp_path, env=environment).returncode == 0
