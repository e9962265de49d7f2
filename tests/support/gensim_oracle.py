"""Ask gensim, which has no build for our Python and so has an environment of its own."""

import json
import subprocess
from pathlib import Path

import pytest

_PYTHON = Path(__file__).parents[2] / ".venv-gensim" / "bin" / "python"


def gensim_python():
    """A test that needs it fails without it, so that no comparison is skipped unnoticed."""
    if not _PYTHON.exists():
        pytest.fail("gensim's environment is missing. Run `make gensim`.", pytrace=False)
    return _PYTHON


def ask_gensim(function, *arguments):
    """Call a function of gensim_side.py. Paths go as strings, and arrays come back as lists."""
    command = [gensim_python(), "-P", Path(__file__).with_name("gensim_side.py")]
    call = json.dumps([function, *arguments], default=str)
    return json.loads(subprocess.check_output(command, input=call, text=True, timeout=120))
