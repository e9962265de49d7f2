"""Race `wordvec train` against gensim: whole commands, from a text file to saved vectors.

    python benchmarks/train.py [CORPUS] [--modes cbow-negative ...] [--seeds 0 1 2] [--dim 300]

Both get the same tokenised file, settings and cores, and take turns at going first. With
`--name NAME`, the races replace those of that name in benchmarks/results/train.json.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median

from peer import gensim_python
from threadpoolctl import threadpool_info

from wordvec.corpus import load_corpus
from wordvec.training.command import default_workers
from wordvec.vectors import evaluate, load_vectors

HERE = Path(__file__).parent
RESULTS = HERE / "results" / "train.json"
REFERENCE = HERE.parent / "solutions" / "exercises"
COMMANDS = {
    "wordvec": [sys.executable, "-m", "wordvec", "train", "--exercises", REFERENCE],
    "gensim": [gensim_python(), HERE / "train_gensim.py"],
}
GENSIM_RATES = {  # the best of those tried on the default corpus; docs/figures.md lists them
    "skipgram-negative": 0.06,
    "cbow-negative": 0.1,
    "skipgram-hierarchical": 0.06,
    "cbow-hierarchical": 0.05,
}
SHARED = {"window": 5, "negative": 5, "sample": 1e-4, "epochs": 5, "min-count": 5}
SCORES = ("wordsim", "simlex", "analogies")


def run(trainer: str, text: Path, options: dict[str, object]) -> dict[str, float]:
    output = text.with_name("vectors.txt")
    flags = [f"--{name}={value}" for name, value in options.items()]
    command = [*COMMANDS[trainer], text, "-o", output, *flags]
    before, began = os.times(), time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    seconds, after = time.perf_counter() - began, os.times()
    used = sum(after[2:4]) - sum(before[2:4])  # the children's user and system time
    scores = [round(score.value, 4) for score in evaluate(load_vectors(output)).values()]
    times = {"seconds": round(seconds, 2), "cpu_seconds": round(used, 2)}
    return times | dict(zip(SCORES, scores, strict=True))


def race(text: Path, mode: str, seeds: list[int], dim: int, workers: int) -> dict:
    model, loss = mode.split("-")
    runs: dict[str, list[dict[str, float]]] = {trainer: [] for trainer in COMMANDS}
    for seed in seeds:
        options = SHARED | {"model": model, "loss": loss, "dim": dim, "workers": workers}
        for trainer in sorted(COMMANDS, reverse=seed % 2 == 0):
            rate = {"rate": GENSIM_RATES[mode]} if trainer == "gensim" else {}
            runs[trainer].append(
                {"seed": seed} | run(trainer, text, options | rate | {"seed": seed})
            )
    seconds = {trainer: median(one["seconds"] for one in runs[trainer]) for trainer in runs}
    ratio = round(seconds["gensim"] / seconds["wordvec"], 2)
    for trainer in runs:
        scores = "  ".join(f"{s} {mean(one[s] for one in runs[trainer]):.3f}" for s in SCORES)
        print(f"{mode:22} {trainer:8} {seconds[trainer]:6.1f} s  {scores}")
    print(f"{mode:22} ratio    {ratio:6.2f}", flush=True)
    described = {"dim": dim, "model": model, "loss": loss, "gensim_rate": GENSIM_RATES[mode]}
    return described | {"ratio": ratio} | runs


def machine(workers: int) -> dict[str, object]:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    blas = {f"{lib['internal_api']} {lib.get('architecture')}" for lib in threadpool_info()}
    peer = versions(gensim_python(), "gensim")
    gensim = {"gensim": peer.pop("gensim")}
    return {
        "cpu": next(names, platform.processor()),
        "cores": workers,
        "blas": ", ".join(sorted(blas)),
        "versions": versions(sys.executable) | gensim,
        "gensim_runs_on": peer,
    }


def versions(python: str | Path, *packages: str) -> dict[str, str]:
    names = ["numpy", "scipy", *packages]
    code = (
        "from importlib.metadata import version; from platform import python_version; "
        f"print(*map(version, {names}), python_version())"
    )
    printed = subprocess.check_output([python, "-c", code], text=True)
    return dict(zip([*names, "python"], printed.split(), strict=True))


def record(result: dict, workers: int) -> None:
    races = json.loads(RESULTS.read_text())["races"] if RESULTS.exists() else []
    latest = {(each["name"], each["model"], each["loss"]): each for each in [*races, result]}
    RESULTS.parent.mkdir(exist_ok=True)
    everything = {"machine": machine(workers), "races": list(latest.values())}
    RESULTS.write_text(json.dumps(everything, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", nargs="?", default="default")
    parser.add_argument("--modes", nargs="+", choices=GENSIM_RATES, default=list(GENSIM_RATES))
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--dim", type=int, default=100)
    parser.add_argument("--workers", type=int, default=default_workers("cpu"))
    parser.add_argument("--name")
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each trainer has workers of its own
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "corpus.txt")
        corpus = load_corpus(options.corpus, min_count=1)
        corpus.save(text)
        for mode in options.modes:
            result = race(text, mode, options.seeds, options.dim, options.workers)
            if options.name:
                record({"name": options.name, "tokens": len(corpus.ids)} | result, options.workers)


if __name__ == "__main__":
    main()
