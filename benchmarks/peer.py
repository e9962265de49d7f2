"""gensim has no build for our Python, so it runs in the environment that `make gensim` makes."""

import sys
from pathlib import Path


def gensim_python() -> Path:
    python = Path(__file__).resolve().parents[1] / ".venv-gensim" / "bin" / "python"
    if not python.exists():
        sys.exit("gensim's environment is missing. Run `make gensim`.")
    return python
