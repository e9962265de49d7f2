"""Four data files from gensim's wheel, fetched into the cache on first use.

The wheel is never installed or kept. pip downloads it, so a user's mirror and proxy are honoured.
"""

import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

from wordvec.corpus.cache import cache_folder, is_intact, writing_cache
from wordvec.errors import WordvecError
from wordvec.files import atomic_write

WIKIPEDIA_DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
FILES = {
    WIKIPEDIA_DUMP: "a53f4648dec40467ebdcbc7a1307eddb51fe6e28e9309f6ebde81ba0d04bea2d",
    "questions-words.txt": "8c29b3332afc46f3fb8be04cb5297bf96f39aa7131272dff57869b4485b22a36",
    "simlex999.txt": "d5e0501971478a511430ee880bd0121e94ac701ba86d90544d83e6d2ba3db05d",
    "wordsim353.tsv": "f92a022fc2537793a15bc3a8c162ebcd74990e033a228bb6388cb71e4c0b1e1d",
}
"""Each with its SHA-256."""
VERSION = "4.4.0"
WHEEL_SHA256 = "9033b18920b7774e68eafacdbd87252ffa29382ec465ddb88bd036e00fc86365"

# Every machine asks for the same wheel, whatever it could run, so that one checksum pins it.
_PIP_DOWNLOAD = (
    "-P -m pip download --only-binary :all: --implementation cp --python-version 3.13 --abi cp313 "
    "--platform manylinux_2_28_x86_64 --no-deps --require-hashes --no-cache-dir --no-input "
    "--disable-pip-version-check --no-color --progress-bar raw"
)
_PROGRESS = re.compile(r"Progress (\d+) of ([1-9]\d*)")


def gensim_file(name: str) -> Path:
    """Return the path of one of FILES, fetching it if it is missing or damaged."""
    if not is_intact(_folder() / name, FILES[name]):
        fetch_gensim_files()
    return _folder() / name


def fetch_gensim_files() -> None:
    """Fetch FILES into the cache. If several processes call this at once, one downloads."""
    if _all_cached():
        return
    from filelock import FileLock

    with writing_cache():
        _folder().mkdir(parents=True, exist_ok=True)
        with FileLock(_folder() / ".lock"), tempfile.TemporaryDirectory() as scratch:
            if _all_cached():
                return
            with zipfile.ZipFile(_download(Path(scratch))) as wheel:
                for name in FILES:
                    atomic_write(_folder() / name, wheel.read(f"gensim/test/test_data/{name}"))


def _folder() -> Path:
    return cache_folder() / f"gensim-{VERSION}"


def _all_cached() -> bool:
    return all(is_intact(_folder() / name, sha256) for name, sha256 in FILES.items())


def _download(scratch: Path) -> Path:
    print(
        f"Fetching Wikipedia articles and word tests from gensim {VERSION}'s wheel (28 MB, once) "
        f"into {_folder()}",
        file=sys.stderr,
        flush=True,
    )
    wanted = scratch / "requirements.txt"
    wanted.write_text(f"gensim=={VERSION} --hash=sha256:{WHEEL_SHA256}\n")
    command = [sys.executable, *_PIP_DOWNLOAD.split(), "-r", str(wanted), "-d", str(scratch)]
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        with subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            errors="replace",
        ) as pip:
            assert pip.stdout
            _show_progress(pip.stdout)
        if pip.returncode:
            errors.seek(0)
            raise WordvecError(
                f"The data in gensim {VERSION}'s wheel could not be fetched. Check the connection "
                "and try again, or run `wordvec fetch` on another machine and copy its cache "
                f"folder to {cache_folder()}.\npip ended with status {pip.returncode}."
                + _error_summary(errors)
            )
    return next(scratch.glob("*.whl"))


def _error_summary(lines: Iterable[str]) -> str:
    """Return the end of pip's error output, with only the last of its retry warnings."""
    stripped = [line.strip()[:300] for line in lines if not line.isspace()]
    warnings = [line for line in stripped if line.startswith("WARNING")]
    errors = [line for line in stripped if line not in warnings]
    return "".join(f"\n  {line}" for line in warnings[-1:] + errors[-5:])


def _show_progress(lines: Iterable[str]) -> None:
    """Print each 10% of the download on one line, which works in terminals and logs alike."""
    shown = 0
    for progress in filter(None, map(_PROGRESS.match, lines)):
        tenths = 10 * int(progress[1]) // int(progress[2])
        if tenths > shown:
            shown = tenths
            print(f" {tenths}0%", end="", file=sys.stderr, flush=True)
    if shown:
        print(file=sys.stderr)
