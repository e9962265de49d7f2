"""`wordvec train`, as a student meets it."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from support.gensim_oracle import ask_gensim
from support.topics import purity, topic_corpus
from wordvec.corpus import cache_folder
from wordvec.corpus.loading import fill_cache
from wordvec.vectors import load_vectors


def wordvec_train(*arguments, cwd=None):
    command = [sys.executable, "-m", "wordvec", "train", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)


def assert_refused(result, message):
    assert result.returncode == 1
    assert message in result.stderr and "Traceback" not in result.stderr


def test_the_default_corpus_gives_good_vectors_that_gensim_opens(reference, tmp_path):
    result = wordvec_train("-o", tmp_path / "v.bin", "--exercises", reference, "--epochs", 3)
    assert result.returncode == 0 and "100%" in result.stderr
    spearman, _ = ask_gensim("score_pairs", tmp_path / "v.bin", "wordsim353.tsv")
    assert spearman >= 0.60


def test_a_workspace_trains_its_own_code_and_one_worker_repeats(text, solved_workspace):
    for name in ("first.txt", "second.txt"):
        result = wordvec_train(text, "-o", name, "--workers=1", "--seed=7", cwd=solved_workspace)
        assert result.returncode == 0
    first, second = solved_workspace / "first.txt", solved_workspace / "second.txt"
    assert first.read_bytes() == second.read_bytes()
    vectors = load_vectors(first)
    assert purity(vectors.words, vectors.table) > 0.95


def test_a_page_of_text_is_not_subsampled_away(reference, tmp_path):
    topic_corpus(passages=150).save(tmp_path / "page.txt")
    wordvec_train("page.txt", "-o", "v.txt", "--exercises", reference, cwd=tmp_path)
    vectors = load_vectors(tmp_path / "v.txt")
    assert purity(vectors.words, vectors.table) > 0.9


@pytest.mark.parametrize(
    ("loss", "task"), [("negative", "band_weights"), ("softmax", "context_windows")]
)
def test_stubs_name_the_task_to_do_first(text, workspace, loss, task):
    result = wordvec_train(text, "-o", "v.txt", "--loss", loss, "--workers=2", cwd=workspace)
    assert_refused(result, f"Task {task} is still to do")
    assert not (workspace / "v.txt").exists()


def test_divergence_writes_no_vectors(text, edited, tmp_path):
    folder = edited("-rate / xp.sqrt(totals)", "-rate + 0 * totals")
    result = wordvec_train(text, "-o", tmp_path / "v.txt", "--exercises", folder)
    assert_refused(result, "diverged")
    assert not (tmp_path / "v.txt").exists()


def test_a_result_of_the_wrong_shape_points_to_the_checks(text, edited, tmp_path):
    folder = edited("    return grad_hidden\n", "    return None\n")
    result = wordvec_train(text, "-o", tmp_path / "v.txt", "--exercises", folder)
    assert_refused(result, "wordvec check a6")


def test_the_output_is_checked_before_training(text, reference, tmp_path):
    for output, message in ((tmp_path / "no" / "v.txt", "no folder"), (text, "also the input")):
        result = wordvec_train(text, "-o", output, "--exercises", reference)
        assert_refused(result, message)
        assert not result.stdout


@pytest.mark.skipif(find_spec("cupy") is not None, reason="CuPy is installed")
def test_cuda_without_cupy_says_what_to_install(text, reference, tmp_path):
    result = wordvec_train(text, "-o", tmp_path / "v", "--exercises", reference, "--device=cuda")
    assert_refused(result, "pip install cupy")


def test_the_gpu_command_needs_only_numpy_scipy_typer_and_pytest(repo, tmp_path):
    """A rehearsal on the stand-in, with the project's other dependencies hidden."""
    hidden = ["filelock", "matplotlib", "platformdirs", "pooch", "threadpoolctl", "torch"]
    hidden += ["hypothesis", "psutil"]
    fill_cache()
    (tmp_path / "sitecustomize.py").write_text(
        f"import sys\nsys.modules.update(dict.fromkeys({hidden}))"
    )
    topic_corpus(passages=60).save(tmp_path / "corpus.txt")
    script = repo / "benchmarks" / "train_gpu.py"
    bare = {"PYTHONPATH": str(tmp_path), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    result = subprocess.run(
        [sys.executable, script, "corpus.txt", "--out=out", "--seeds=0", "--rehearse"],
        cwd=tmp_path,
        env=os.environ | bare | {"WORDVEC_CACHE": str(cache_folder())},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert " passed" in result.stdout and len(list(tmp_path.glob("out/*standin*.bin"))) == 4
