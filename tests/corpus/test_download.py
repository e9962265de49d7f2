import hashlib
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from support.archives import zipped
from wordvec.corpus import gensim_data, load_corpus, loading
from wordvec.corpus.download import DOWNLOADS, Download
from wordvec.errors import WordvecError

TEXT8 = zipped({"text8": " one two three" * 5})


@pytest.fixture
def served(write, cache, monkeypatch):
    """The file that a local server gives as text8."""
    file = write("site/text8.zip", TEXT8)
    handler = partial(SimpleHTTPRequestHandler, directory=file.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/text8.zip"
        monkeypatch.setitem(DOWNLOADS, "text8", Download(url, hashlib.sha256(TEXT8).hexdigest()))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield file
        server.shutdown()


def test_text8_is_downloaded_once(served, monkeypatch):
    assert load_corpus("text8").passage(0) == ["one", "two", "three"] * 5
    served.unlink()
    monkeypatch.setitem(sys.modules, "pooch", None)  # a copied cache must do without it
    assert len(load_corpus("text8").ids) == 15


def test_text8_can_be_fetched_ahead(served, cache, monkeypatch):
    monkeypatch.setattr(loading, "_BUILT_IN", {})
    monkeypatch.setattr(gensim_data, "FILES", {})
    loading.fill_cache()
    assert not cache.exists()
    loading.fill_cache(["text8"])
    assert (cache / "text8.zip").read_bytes() == TEXT8


def test_a_damaged_copy_is_downloaded_again(served, write):
    write("cache/text8.zip", TEXT8[:20])
    assert len(load_corpus("text8").ids) == 15


def test_a_wrong_download_is_thrown_away(served, cache):
    served.write_bytes(TEXT8[:-1])
    with pytest.raises(WordvecError, match="wrong checksum"):
        load_corpus("text8")
    assert not list(cache.iterdir())


def test_a_failed_download_offers_another_way(served):
    served.unlink()
    with pytest.raises(WordvecError, match=r"could not be downloaded.*give its path"):
        load_corpus("text8")
