"""Archives of every kind, the names in them, and the machine's faults while reading them."""

import errno
import io
import tarfile
import tempfile
import zipfile
from pathlib import Path

import libarchive
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.uploads import (
    MODULE,
    NOTEBOOK,
    A,
    answers,
    lay_out,
    notebook,
    pack,
    read,
    solution,
    zipped,
)
from wordvec.errors import WordvecError
from wordvec_autograder.submissions import solid_archives, spool, unpacking
from wordvec_autograder.submissions.reading import read_work
from wordvec_autograder.submissions.uploads import File, open_zip

SAVED = 1_804_266_000
KINDS = ["tar", "tar.gz", "tar.bz2", "tar.xz", "tar.zst", "7z"]


def archived(kind, files):
    """An archive's bytes. A content of None makes a link."""
    buffer = io.BytesIO()
    if kind == "7z":
        with libarchive.custom_writer(buffer.write, "7zip") as archive:
            for name, content in files.items():
                if content is None:
                    with tempfile.TemporaryDirectory() as folder:
                        Path(folder, "link").symlink_to("nowhere")
                        archive.add_files(f"{folder}/link", pathname=name)
                else:
                    archive.add_file_from_memory(name, len(content), content, mtime=SAVED)
        return buffer.getvalue()
    with tarfile.open(fileobj=buffer, mode=f"w:{kind[4:]}") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mtime = len(content or b""), SAVED
            entry.type = tarfile.SYMTYPE if content is None else tarfile.REGTYPE
            archive.addfile(entry, io.BytesIO(content or b""))
    return buffer.getvalue()


def named_in(*names):
    """A zip whose names are these bytes, with no mark of their encoding."""
    stand_ins = [chr(ord("Q") + n) * len(name) for n, name in enumerate(names)]
    data = zipped(dict.fromkeys(stand_ins, b""))
    for stand_in, name in zip(stand_ins, names, strict=True):
        data = data.replace(stand_in.encode(), name)
    return open_zip(io.BytesIO(data))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["up.{}", "up.zip", "up.pdf", "up"])
def test_an_archive_is_opened_whatever_its_name(kind, name):
    files = {
        f"./作业/{MODULE}": solution(),
        f"./作业/{NOTEBOOK}": notebook("a"),
        ".venv/python": None,
    }
    work = read({name.format(kind): archived(kind, files)})
    assert (work.module, work.answers, work.notes) == (solution(), answers("a"), ())
    assert (work.chosen, work.saved) == (
        f"{name.format(kind)}/作业/{MODULE}",
        "2027-03-05T17:00:00",
    )


@pytest.mark.parametrize("name", [MODULE, NOTEBOOK, "up.rar", "up.docx"])
def test_a_zip_is_opened_whatever_its_name(name):
    assert read({name: pack()}).module == solution()


@pytest.mark.parametrize("name", ["up.rar", "up.zip"])
def test_a_rar_is_named(name):
    work = read({name: b"Rar!\x1a\x07\x01\x00"})
    assert (work.problem, work.unread) == ("no-module", (name,))
    assert name in work.reason


@pytest.mark.parametrize("kind", ["tar.gz", "7z"])
@pytest.mark.parametrize("extra", [{"../up.py": b"x"}, {"/abs.py": b"x"}, {"link.py": None}])
def test_links_and_escaping_paths_are_refused(kind, extra):
    assert read({"up": archived(kind, {MODULE: solution()} | extra)}).problem == "refused"


@pytest.mark.parametrize("kind", ["tar.gz", "7z"])
@pytest.mark.parametrize(
    ("module", "limit", "value", "folder"),
    [
        (unpacking, "MAX_UPLOAD", 1_000_000, "data"),
        (unpacking, "MAX_FILES", 5, "data"),
        (solid_archives, "MAX_EXPANDED", 1_000_000, ".hidden"),
        (solid_archives, "MAX_MEMBERS", 5, ".hidden"),
    ],
)
def test_the_limits_hold(monkeypatch, kind, module, limit, value, folder):
    monkeypatch.setattr(module, limit, value)
    bomb = archived(kind, {f"{folder}/{n}": bytes(200_000) for n in range(9)})
    assert read({"up": bomb}).problem == "refused"


@pytest.mark.parametrize("kind", KINDS)
def test_large_clutter_is_passed_over(kind):
    files = {".venv/big": bytes(300_000), MODULE: solution()}
    assert read({"up": archived(kind, files)}).module == solution()


def test_a_tar_cut_off_between_two_files_is_damaged():
    data = archived("tar", {"empty.txt": b"", MODULE: solution()})
    assert read({"up.tar": data[:600]}).unread == ("up.tar",)


def test_a_huge_tar_header_is_not_read():
    assert read({"up.tgz": archived("tar.gz", {"x" * 200_000: b""})}).unread == ("up.tgz",)


@pytest.mark.parametrize("kind", ["tar.gz", "tar.bz2", "tar.xz", "7z"])
@settings(derandomize=True, deadline=None, max_examples=15, suppress_health_check=list(HealthCheck))
@given(st.integers(-300, 300), st.integers(0, 255), st.booleans())
def test_no_corruption_alters_the_module_or_passes_in_silence(kind, position, byte, cut):
    data = bytearray(archived(kind, {MODULE: solution()}))
    data[position] = byte
    work = read({f"up.{kind}": bytes(data[:position] if cut else data)})
    assert work.module == solution() or (work.module is None and work.unread)


@pytest.mark.parametrize(
    "names",
    [
        {"张三/作业一.py": "gbk", "谢.py": "gbk", "王喆.py": "gbk"},
        {"张三/作业一.py": "utf-8", "José.py": "utf-8", "Лев.py": "utf-8"},
        {"张三.py": "gbk", "李四.py": "utf-8"},
        {"résumé.py": "cp437"},
    ],
)
def test_unmarked_names_are_decoded(names):
    archive = named_in(*(name.encode(encoding) for name, encoding in names.items()))
    assert archive.namelist() == list(names)
    assert [archive.read(name) for name in names] == [b""] * len(names)


def test_marked_names_are_left_alone():
    assert open_zip(io.BytesIO(zipped({"é/作业.py": ""}))).namelist() == ["é/作业.py"]
    with pytest.raises(zipfile.BadZipFile):
        open_zip(io.BytesIO(zipped({"é.py": ""}).replace("é".encode(), b"\xff\xff")))


def test_only_a_large_archive_needs_the_temporary_folder(tmp_path, monkeypatch):
    data = pack()
    files = [File(("ann", "a1.zip"), len(data), lambda: io.BytesIO(data))]
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    assert read_work(files, A, {}).module == solution()
    monkeypatch.setattr(spool, "IN_MEMORY", 100)
    with pytest.raises(WordvecError, match="temporary folder"):
        read_work(files, A, {})
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert read_work(files, A, {}).module == solution()


def failing(name, number):
    def fail():
        raise OSError(number, "It failed")

    return [File(("ann", name), 10, fail)]


@pytest.mark.parametrize("name", [MODULE, NOTEBOOK, "a1.zip", "a1.tgz", "answers.pdf"])
def test_the_machines_faults_are_raised_and_permissions_are_refused(name):
    for number in (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EMFILE, errno.ENOMEM):
        with pytest.raises(OSError, match="It failed"):
            read_work(failing(name, number), A, {})
    assert read_work(failing(name, errno.EACCES), A, {}).problem == "refused"


@pytest.mark.parametrize("kind", ["zip", "tar.gz", "7z"])
def test_a_failed_read_of_the_copy_is_not_taken_for_damage(monkeypatch, kind):
    def fail(*_):
        raise OSError(errno.EIO, "It failed")

    data = pack() if kind == "zip" else archived(kind, {MODULE: solution()})
    monkeypatch.setattr(tempfile.SpooledTemporaryFile, "read", fail)
    with pytest.raises(OSError, match="It failed"):
        read({"up": data})


@pytest.mark.parametrize("crashes", [True, False])
def test_a_crash_in_libarchive_costs_one_archive_and_its_absence_is_raised(
    tmp_path, monkeypatch, crashes
):
    files = {"up.7z": archived("7z", {MODULE: solution()})}
    lay_out(tmp_path, {"libarchive.py": "import os; os.abort()" if crashes else "raise OSError"})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    if crashes:
        assert read(files).unread == ("up.7z",)
    else:
        with pytest.raises(WordvecError, match="libarchive"):
            read(files)
