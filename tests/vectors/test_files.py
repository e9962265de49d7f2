import gzip
import lzma
import pickle
from compression import zstd

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from support.archives import zipped
from support.gensim_oracle import ask_gensim
from wordvec.errors import WordvecError
from wordvec.vectors import Vectors, load_vectors

ODD = ["the", "词向量", "no\u00a0break", "a\u2028b", "\x85", "#", '"', "1.5", "nan", "a\tb", "😀"]
TEXT = b"2 3\ncat 0.500000 -1.000000 2.000000\ndog 0.000000 0.250000 1.125000\n"
ROWS = [[0.5, -1, 2], [0, 0.25, 1.125]]
BINARY = b"2 3\ncat %b\ndog %b\n" % tuple(row.tobytes() for row in np.array(ROWS, "<f4"))
GLOVE = TEXT[4:]

SAME = {
    "windows.txt": b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n"),
    "trailing-spaces.vec": TEXT.replace(b"\n", b" \n"),
    "blank-lines.txt": b"\n" + TEXT.replace(b"\n", b"\n\n"),
    "no-last-newline.txt": TEXT.strip(),
    "tabs.tsv": GLOVE.replace(b" ", b"\t"),
    "glove.txt.gz": gzip.compress(GLOVE),
    "binary.bin.ZST": zstd.compress(BINARY),
    "glove.zip": zipped({"glove.txt": GLOVE}),
    "binary.w2v": BINARY,
    "no-newlines.bin": BINARY[:-1].replace(b"\ndog", b"dog"),
    "really-text.bin": TEXT,
}
REFUSED = {
    "empty.txt": (b"", "is empty"),
    "prose.txt": (b"It was a dark night.\n", "does not hold word vectors"),
    "error-page.bin": (b"<!DOCTYPE html>\n<html>", "does not hold word vectors"),
    "short-row.txt": (TEXT.replace(b" -1.000000", b""), "damaged at line 2"),
    "long-row.txt": (TEXT.replace(b"dog", b"dog 1.0"), "damaged at line 3"),
    "commas.txt": (TEXT.replace(b".", b","), "damaged at line 2"),
    "nan.txt": (TEXT.replace(b"0.250000", b"nan"), "nan or inf in the vector of 'dog'"),
    "extra.txt": (TEXT + b"cow 1 2 3\n", "has 3 words"),
    "huge-header.bin": (b"999999999999 3" + BINARY[3:], "cut off"),
    "cut.txt.gz": (gzip.compress(TEXT)[:-10], "cut off"),
    "cut.txt.zst": (zstd.compress(TEXT)[:-10], "cut off"),
    "plain.txt.zst": (TEXT, "not what its name says"),
    "zstd.txt": (zstd.compress(TEXT), "End its name in .zst"),
    "xz.txt": (lzma.compress(TEXT), "End its name in .xz"),
    "cut-glove.txt": (GLOVE[:-3], "cut off"),
    "utf-16.txt": (TEXT.decode().encode("utf-16"), "UTF-16"),
    "several.zip": (zipped({"50d.txt": GLOVE, "100d.txt": GLOVE}), "holds 2 files"),
}


@pytest.fixture
def odd():
    return Vectors(ODD, np.random.default_rng(0).normal(size=(len(ODD), 5)))


@pytest.mark.parametrize(
    "name", ["v.txt", "v.bin", "v.vec.gz", "v.bin.gz", "v.txt.bz2", "v.txt.zst", "v.bin.zst"]
)
def test_gensim_and_we_read_each_other(odd, tmp_path, name):
    odd.save(tmp_path / name)
    words, table = ask_gensim("copy", tmp_path / name, tmp_path / f"gensim-{name}")
    assert words == ODD
    for ours in (load_vectors(tmp_path / name), load_vectors(tmp_path / f"gensim-{name}")):
        assert ours.words == ODD
        assert np.array_equal(ours.table, table)
    np.testing.assert_allclose(table, odd.table, rtol=0, atol=0 if ".bin" in name else 6e-7)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("lee_fasttext.vec", {}),
        ("test_glove.txt", {"no_header": True}),
        ("euclidean_vectors.bin", {"binary": True}),
    ],
)
def test_files_from_other_tools(name, options):
    path = ask_gensim("datapath", name)
    words, table = ask_gensim("read", path, options)
    ours = load_vectors(path)
    assert ours.words == words
    assert np.array_equal(ours.table, table)
    assert load_vectors(path, limit=7).words == words[:7]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.text(st.characters(codec="utf-8", exclude_characters=" \n"), min_size=1),
        min_size=3,
        max_size=3,
    ),
    arrays(
        "f4",
        (3, 2),
        elements=st.floats(allow_nan=False, allow_infinity=False, width=32)
        | st.floats(-99, 99, width=32),
    ),
    st.sampled_from(["v.txt", "v.bin"]),
)
def test_any_words_and_numbers_come_back(tmp_path_factory, words, table, name):
    path = tmp_path_factory.getbasetemp() / name
    Vectors(words, table).save(path)
    loaded = load_vectors(path)
    assert loaded.words == words
    largest = np.abs(table).max(axis=1, keepdims=True)
    assert np.all(np.abs(loaded.table - table) <= 1e-3 * largest)


def test_text_is_what_printf_would_write(tmp_path):
    table = (np.random.default_rng(0).normal(size=(700, 50)) * 15).astype("f4")
    Vectors(["w"] * 700, table).save(tmp_path / "v.txt")
    lines = ["w" + "".join(f" {x:.6f}" for x in row) for row in table.tolist()]
    assert (tmp_path / "v.txt").read_text().splitlines() == ["700 50", *lines]


@pytest.mark.parametrize("name", SAME)
def test_files_as_they_are_found(tmp_path, name):
    (tmp_path / name).write_bytes(SAME[name])
    vectors = load_vectors(tmp_path / name)
    assert (vectors.words, vectors.table.tolist()) == (["cat", "dog"], ROWS)


def test_a_glove_word_may_hold_spaces(tmp_path):
    (tmp_path / "glove.txt").write_bytes(GLOVE.replace(b"dog", b". . ."))
    assert load_vectors(tmp_path / "glove.txt").words == ["cat", ". . ."]


@pytest.mark.parametrize("name", REFUSED)
def test_wrong_files_are_named_with_the_cause(tmp_path, name):
    content, cause = REFUSED[name]
    (tmp_path / name).write_bytes(content)
    with pytest.raises(WordvecError, match=f"{name}.*{cause}"):
        load_vectors(tmp_path / name)


@pytest.mark.parametrize(("name", "content"), [("v.txt", TEXT), ("v.bin", BINARY)])
def test_a_cut_at_any_byte_is_noticed(tmp_path, name, content):
    for length in range(3, len(content) - 1):
        (tmp_path / name).write_bytes(content[:length])
        with pytest.raises(WordvecError, match="cut off"):
            load_vectors(tmp_path / name)


def test_a_changed_byte_in_a_zst_file_of_ours_is_noticed(odd, tmp_path):
    """zstd stores random numbers as they are, so only its checksum can tell."""
    odd.save(path := tmp_path / "v.bin.zst")
    content = bytearray(path.read_bytes())
    content[content.index(odd.table[5].tobytes()[:8])] ^= 1
    path.write_bytes(content)
    with pytest.raises(WordvecError, match="damaged"):
        load_vectors(path)


def test_a_pickle_is_not_opened(tmp_path):
    class Touch:
        def __reduce__(self):
            return (tmp_path / "touched").touch, ()

    (tmp_path / "model.kv").write_bytes(pickle.dumps(Touch()))
    with pytest.raises(WordvecError, match=r"pickle.*save_word2vec_format"):
        load_vectors(tmp_path / "model.kv")
    assert not (tmp_path / "touched").exists()


def test_a_fasttext_model_points_to_its_vec_file():
    with pytest.raises(WordvecError, match=r"\.vec file"):
        load_vectors(ask_gensim("datapath", "lee_fasttext_new.bin"))


@pytest.mark.parametrize(("word", "value"), [("new york", 1), ("", 1), ("a", np.nan)])
def test_what_cannot_be_saved_leaves_the_old_file(tmp_path, word, value):
    (tmp_path / "v.txt").write_bytes(TEXT)
    with pytest.raises(WordvecError, match=r"cannot be saved|nan or inf"):
        Vectors([word], [[value]]).save(tmp_path / "v.txt")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [TEXT]
