"""Run the book's experiments, and write each one's results to src/wordvec/book/results."""

import argparse
import importlib
import json
import pkgutil
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

from wordvec.book import RESULTS
from wordvec.files import atomic_write

NAMES = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if not module.ispkg and module.name != "__main__"
]


def record(name: str) -> None:
    """Run one experiment. Its old results stay until the new ones are whole."""
    experiment = importlib.import_module(f"experiments.{name}")
    print(f"{name}: {experiment.__doc__}", flush=True)
    with threadpool_limits(1):
        found = {"question": experiment.__doc__, **experiment.run()}
    # Through text and back, to round every number at once.
    short = json.loads(json.dumps(found), parse_float=lambda text: float(f"{float(text):.4g}"))
    atomic_write(RESULTS / f"{name}.json", f"{json.dumps(short, allow_nan=False)}\n".encode())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: {' '.join(NAMES)}")
    names = parser.parse_args().names or NAMES
    if unknown := [name for name in names if name not in NAMES]:
        parser.error(f"There is no experiment {unknown[0]!r}. Use {', '.join(NAMES)}.")
    for name in names:
        began = time.process_time()
        record(name)
        print(f"{name} took {time.process_time() - began:.0f} CPU-seconds\n", flush=True)


if __name__ == "__main__":
    main()
