"""Real pip, and a package index on loopback that serves a small wheel in place of gensim's."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from support.archives import zipped
from wordvec.cli import app
from wordvec.corpus import gensim_data, loading
from wordvec.corpus.gensim_data import gensim_file
from wordvec.errors import WordvecError

CONTENTS = {"pairs.tsv": b"cat\tdog\t7\n", "noise.bin": hashlib.shake_128().digest(600_000)}
FILES = {name: hashlib.sha256(content).hexdigest() for name, content in CONTENTS.items()}
WHEEL_NAME = "gensim-4.4.0-cp313-cp313-manylinux_2_28_x86_64.whl"
WHEEL = zipped(
    {f"gensim/test/test_data/{name}": content for name, content in CONTENTS.items()}
    | {
        "gensim-4.4.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: gensim\nVersion: 4.4.0\n",
        "gensim-4.4.0.dist-info/WHEEL": "Wheel-Version: 1.0\n",
    }
)
WHEEL_SHA256 = hashlib.sha256(WHEEL).hexdigest()


@pytest.fixture
def index(cache, monkeypatch):
    """Change its `wheel` or `status` to make it misbehave. With no status it hangs up."""
    index = SimpleNamespace(wheel=WHEEL, status=200, downloads=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if index.status is None:
                return
            page = f'<a href="/{WHEEL_NAME}">{WHEEL_NAME}</a>'.encode()
            is_wheel = self.path.endswith(".whl")
            index.downloads += is_wheel
            self.send_response(index.status)
            self.send_header("Content-Type", "application/zip" if is_wheel else "text/html")
            self.send_header("Content-Length", len(WHEEL if is_wheel else page))
            self.end_headers()
            self.wfile.write(index.wheel if is_wheel else page)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for name in [name for name in os.environ if name.startswith("PIP_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}/simple")
        monkeypatch.setenv("PIP_RETRIES", "2")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(gensim_data, "FILES", FILES)
        monkeypatch.setattr(gensim_data, "WHEEL_SHA256", WHEEL_SHA256)
        yield index
        server.shutdown()


def kept(cache):
    return {file.name for file in cache.rglob("[!.]*") if file.is_file()}


def test_the_first_use_fetches_every_file_and_says_so(index, cache, capfd):
    assert gensim_file("pairs.tsv").read_bytes() == CONTENTS["pairs.tsv"]
    printed = capfd.readouterr()
    what, progress = printed.err.splitlines()
    assert "gensim 4.4.0" in what and str(cache) in what and progress.endswith("100%")
    assert gensim_file("noise.bin").read_bytes() == CONTENTS["noise.bin"]
    assert (printed.out, *capfd.readouterr()) == ("", "", "")
    assert (index.downloads, kept(cache)) == (1, set(FILES))


def test_a_damaged_file_is_fetched_again(index, write):
    write("cache/gensim-4.4.0/noise.bin", CONTENTS["noise.bin"])
    write("cache/gensim-4.4.0/pairs.tsv", "cat\tdog")
    assert gensim_file("pairs.tsv").read_bytes() == CONTENTS["pairs.tsv"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 404}, "No matching distribution"),
        ({"status": None}, r"status 1\.\n.*connection broken.*\n *ERROR"),
        ({"wheel": WHEEL[:300_000]}, "(?i)incomplete"),
        ({"wheel": WHEEL[:-1] + b"!"}, f"Expected sha256 {WHEEL_SHA256}"),
    ],
    ids=["absent", "unreachable", "cut", "altered"],
)
def test_a_failed_fetch_says_why_keeps_nothing_and_can_be_tried_again(index, cache, fault, cause):
    vars(index).update(fault)
    with pytest.raises(WordvecError, match=r"could not be fetched.*wordvec fetch") as error:
        gensim_file("pairs.tsv")
    error.match(cause)
    assert not kept(cache)
    index.wheel, index.status = WHEEL, 200
    assert gensim_file("pairs.tsv").read_bytes() == CONTENTS["pairs.tsv"]


def test_processes_that_start_at_once_share_one_download(index, write, tmp_path):
    write("pip.py", "raise SystemExit('The working directory must not stand in for pip.')")
    code = (
        "from wordvec.corpus import gensim_data as data\n"
        f"data.FILES, data.WHEEL_SHA256 = {FILES}, {WHEEL_SHA256!r}\n"
        f"assert data.gensim_file('pairs.tsv').read_bytes() == {CONTENTS['pairs.tsv']}"
    )
    runs = [subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path) for _ in range(3)]
    assert [run.wait(120) for run in runs] == [0, 0, 0]
    assert index.downloads == 1


def test_a_cache_that_cannot_be_written_is_named_before_any_download(index, cache):
    cache.write_text("a file where the folder should be")
    with pytest.raises(WordvecError, match="set WORDVEC_CACHE"):
        gensim_file("pairs.tsv")
    assert index.downloads == 0


def fetch(*names):
    return CliRunner().invoke(app, ["fetch", *names], catch_exceptions=False).stdout


def test_the_command_promises_nothing_that_it_could_not_keep(index, cache, monkeypatch):
    monkeypatch.setattr(loading, "_BUILT_IN", {"wikipedia": ("leads",)})
    (obstacle := cache / "wikipedia-1.npz").parent.mkdir()
    obstacle.mkdir()
    with pytest.raises(WordvecError, match=r"wikipedia-1\.npz"):
        fetch()
    obstacle.rmdir()
    assert str(cache) in fetch()
    assert kept(cache) == {*FILES, "wikipedia-1.npz"}


def test_the_command_refuses_an_unknown_name_at_once(index):
    with pytest.raises(WordvecError, match=r"no corpus named 'text9'.*text8"):
        fetch("text9")
    assert index.downloads == 0
