"""The GPU tests, then the GPU against this machine's CPU, from a bare checkout.

    python benchmarks/train_gpu.py [CORPUS] [--dim 300] [--seeds 0 1 2] [--no-tests]

It needs Python 3.12 or later with NumPy, SciPy, CuPy, typer and pytest, and no install of this
project. Without a network, set WORDVEC_CACHE to a copy of a folder that `wordvec fetch` filled.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import mean, median

ROOT = Path(__file__).resolve().parents[1]
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read when NumPy loads; each worker is one thread
os.environ["PYTHONPATH"] = os.pathsep.join([str(ROOT / "src"), os.getenv("PYTHONPATH", "")])
sys.path.insert(0, str(ROOT / "src"))

from wordvec.backend import device_module  # noqa: E402
from wordvec.corpus import Corpus, load_corpus  # noqa: E402
from wordvec.errors import WordvecError  # noqa: E402
from wordvec.training import Settings  # noqa: E402
from wordvec.training.command import (  # noqa: E402
    default_sample,
    load_work,
    train_tables,
    usable_cores,
)
from wordvec.training.settings import MODELS  # noqa: E402
from wordvec.vectors import Vectors, evaluate, load_vectors  # noqa: E402

REFERENCE = ROOT / "solutions" / "exercises"


def time_training(corpus: Corpus, settings: Settings, out: Path) -> tuple[float, Path]:
    """The seconds from ids to tables on the host, and the file that holds the vectors."""
    work = load_work(settings, REFERENCE)
    began = time.perf_counter()
    trained = train_tables(corpus, work, settings)
    seconds = time.perf_counter() - began
    path = out / f"{settings.model}-{settings.loss}-{settings.device}-{settings.seed}.bin"
    Vectors(corpus.words, trained.input_vectors).save(path)
    return seconds, path


def time_command(source: str, settings: Settings, out: Path) -> float:
    flags = [f"--{name}={getattr(settings, name)}" for name in ("model", "loss", "dim", "workers")]
    flags += ["--device=cuda"] if settings.device == "cuda" else []
    command = ["wordvec", "train", source, "-o", out / "command.txt", "--exercises", REFERENCE]
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", *command, *flags], check=True, capture_output=True)
    return time.perf_counter() - began


def scores(path: Path) -> list[float]:
    return [score.value for score in evaluate(load_vectors(path)).values()]


def report(corpus: Corpus, settings: Settings, options: argparse.Namespace) -> float:
    """Print one row of the table, and return its median seconds."""
    # Not timed: CuPy compiles each kernel when it first meets it, and the fork server starts.
    time_training(corpus, replace(settings, epochs=1), options.out)
    runs = [time_training(corpus, replace(settings, seed=s), options.out) for s in options.seeds]
    seconds = median(seconds for seconds, _ in runs)
    whole = time_command(options.corpus, settings, options.out)
    with ProcessPoolExecutor() as pool:
        found = pool.map(scores, [path for _, path in runs])
        wordsim, simlex, analogies = map(mean, zip(*found, strict=True))
    print(
        f"{settings.model + ', ' + settings.loss:23} {settings.device:7} {seconds:8.2f} "
        f"{len(corpus.ids) * settings.epochs / seconds / 1e6:9.1f} {whole:9.1f} "
        f"{wordsim:8.3f} {simlex:7.3f} {analogies:10.1%}",
        flush=True,
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", nargs="?", default="default")
    parser.add_argument("--dim", type=int, default=100)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--workers", type=int, default=usable_cores(), help="for the CPU")
    parser.add_argument("--no-tests", action="store_true")
    parser.add_argument("--out", type=Path, default=ROOT / "_build" / "gpu")
    parser.add_argument("--rehearse", action="store_true", help="try this script on the stand-in")
    options = parser.parse_args()
    device = "standin" if options.rehearse else "cuda"
    xp = device_module(device)  # without a GPU the tests would skip, and seem to pass
    multiprocessing.set_start_method("forkserver")  # a process that has used the GPU must not fork
    corpus = load_corpus(options.corpus)
    options.out.mkdir(parents=True, exist_ok=True)
    if not options.no_tests:
        subprocess.run(
            [sys.executable, "-m", "pytest", "-q", "tests/devices"], cwd=ROOT, check=True
        )
    if options.rehearse:
        print("A rehearsal on the CPU: these are not a GPU's figures.")
    else:
        card = xp.cuda.runtime.getDeviceProperties(0)["name"].decode()
        print(f"{card}, CuPy {xp.__version__}, against {options.workers} CPU workers")
    print(f"{len(corpus.ids):,} tokens of {len(corpus.words):,} words, {options.dim} dimensions")
    print(f"{'Mode':23} Device   Seconds M words/s Command s  WordSim  SimLex  Analogies")
    for loss, model in product(("negative", "hierarchical"), MODELS):
        settings = Settings(model, loss, options.dim, sample=default_sample(len(corpus.ids)))
        on_cpu = report(corpus, replace(settings, workers=options.workers), options)
        on_gpu = report(corpus, replace(settings, device=device), options)
        print(f"{'':23} {'ratio':7} {on_cpu / on_gpu:8.1f}")


if __name__ == "__main__":
    try:
        main()
    except (WordvecError, subprocess.CalledProcessError) as error:
        sys.exit(f"Error: {error}")
