import bz2
import gzip
import lzma
import tracemalloc
import unicodedata
import zipfile
from compression import zstd

import numpy as np
import pytest

from support.archives import zipped
from wordvec.corpus import load_corpus, reading
from wordvec.errors import WordvecError

TEXT = "Le café est fermé.\n\nThe cat sat, the cat slept!\n"
BYTES = TEXT.encode()
PASSAGES = [["le", "café", "est", "fermé"], ["the", "cat", "sat", "the", "cat", "slept"]]

ZSTD_ZIP = zipped({"a": BYTES}, zipfile.ZIP_ZSTANDARD)


def long_window(content):
    """As `zstd --long=31` compresses a stream: the frame asks for a window of 2 GB."""
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return compressor.compress(content) + compressor.flush()


SAME = {
    "plain.txt": TEXT,
    "bom-crlf.txt": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr.txt": TEXT.replace("\n", "\r"),
    "decomposed.txt": unicodedata.normalize("NFD", TEXT),
    "no-last-newline": TEXT.strip(),
    "a.txt.gz": gzip.compress(BYTES),
    "a.TXT.BZ2": bz2.compress(BYTES),
    "a.xz": lzma.compress(BYTES),
    "a.zst": zstd.compress(BYTES),
    "two-frames.zst": zstd.compress(BYTES[:7]) + zstd.compress(BYTES[7:]),
    "long.zst": long_window(BYTES),
    "zstd.zip": ZSTD_ZIP,
    "a.zip": zipped({"a/text": BYTES, "__MACOSX/a/._text": b"\0\5", "a/.DS_Store": b"\0"}),
}
REFUSED = {
    "empty.txt": (b"", "holds no words"),
    "dots.txt": (b"... !\n\n", "holds no words"),
    "empty.zip": (zipped({}), "holds no words"),
    "latin-1.txt": (TEXT.encode("latin-1"), "not UTF-8"),
    "gbk.txt": ("我们 训练 模型".encode("gbk"), "not UTF-8"),
    "utf-16.txt": (TEXT.encode("utf-16"), "not UTF-8"),
    "zeros.dat": (bytes(100), "not plain text"),
    "paper.pdf": (b"%PDF-1.4\n1 0 obj", "not plain text"),
    "unnamed-gzip": (gzip.compress(BYTES), "must end in .gz"),
    "cut.gz": (gzip.compress(BYTES)[:-12], "cut off"),
    "cut.bz2": (bz2.compress(BYTES)[:-12], "cut off"),
    "cut.zst": (zstd.compress(BYTES)[:-12], "cut off"),
    "plain.zst": (BYTES, "not what its name says"),
    "unnamed-zstd": (zstd.compress(BYTES), "must end in .*.zst"),
    "damaged-zstd.zip": (ZSTD_ZIP.replace(b"\x28\xb5\x2f\xfd", b"????"), "damaged"),
    "cut.zip": (zipped({"a": BYTES})[:-30], "cut off"),
    "plain.gz": (BYTES, "not what its name says"),
}


def passages(source):
    return list(load_corpus(source, min_count=1).passages())


@pytest.mark.parametrize("name", SAME)
def test_files_as_people_save_them(write, name):
    assert passages(write(name, SAME[name])) == PASSAGES


@pytest.mark.parametrize("name", REFUSED)
def test_bad_files_are_named_with_the_cause(write, name):
    content, cause = REFUSED[name]
    with pytest.raises(WordvecError, match=f"{name}.*{cause}"):
        load_corpus(write(name, content))


def test_a_folder_is_read_in_order_and_each_file_ends_a_passage(write, tmp_path):
    write("texts/b/two.txt.gz", gzip.compress(b"\xef\xbb\xbftwo"))
    write("texts/a.txt", "one")
    write("texts/c.zip", zipped({"three": b"three"}))
    write("texts/.git/config", "hidden")
    (tmp_path / "texts/loop").symlink_to(tmp_path / "texts")
    assert passages(tmp_path / "texts") == [["one"], ["two"], ["three"]]


def test_a_missing_file_lists_the_names():
    with pytest.raises(WordvecError, match=r"no file or folder 'text9'.*text8"):
        load_corpus("text9")


def test_a_file_named_like_a_corpus_is_pointed_out(write, tmp_path, monkeypatch, capsys):
    write("wikipedia", TEXT)
    assert load_corpus("wikipedia").n_passages > 10_000 and not capsys.readouterr().err
    monkeypatch.chdir(tmp_path)
    assert passages("./wikipedia") == PASSAGES
    assert load_corpus("wikipedia").n_passages > 10_000
    assert "write ./wikipedia" in capsys.readouterr().err


def test_text_without_spaces_is_pointed_out(write, capsys):
    passages(write("japanese.txt", "きのうはともだちと公園をゆっくり歩きました。"))
    assert "segment it first" in capsys.readouterr().err


def test_too_little_text_points_to_min_count(write):
    with pytest.raises(WordvecError, match="--min-count"):
        load_corpus(write("a.txt", TEXT))


@pytest.mark.parametrize("chunk", [1, 2, 3, 7])
def test_the_size_of_a_chunk_does_not_matter(write, monkeypatch, chunk):
    monkeypatch.setattr(reading, "CHUNK", chunk)
    assert passages(write("a.txt", SAME["decomposed.txt"].replace("\n", "\r\n"))) == PASSAGES


def test_one_giant_line_is_whole_and_costs_under_eight_bytes_a_token(write):
    line = " ".join(f"word{n % 1000}" for n in range(100_000)) + " "
    peaks = []
    for repeats in (12, 36):
        path = write("line.txt", line * repeats + "last")
        tracemalloc.start()
        corpus = load_corpus(path, min_count=1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert corpus.starts.tolist() == [0, 3_600_001]
    assert corpus.words[corpus.ids[-1]] == "last"
    assert np.all(corpus.counts[:-1] == 3600)
    assert (peaks[1] - peaks[0]) / 2_400_000 < 8
