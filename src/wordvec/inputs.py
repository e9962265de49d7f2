"""Open a user's input files: plain, compressed, in a zip or in a folder."""

import bz2
import gzip
import io
import lzma
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

from wordvec.errors import WordvecError
from wordvec.files import require_regular_file


def _open_zstd(file: Path | IO[bytes], mode: str) -> Any:
    from compression import zstd  # not at the top, as the rest of this file runs on Python 3.12

    if mode == "wb":
        return zstd.open(file, "wb", options={zstd.CompressionParameter.checksum_flag: 1})
    window = zstd.DecompressionParameter.window_log_max  # large dumps are made with `--long=31`
    return zstd.open(file, "rb", options={window: window.bounds()[1]})


CODECS: dict[str, Callable[..., Any]] = {
    ".gz": partial(gzip.open, compresslevel=6),
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstd,
}
_DAMAGED_FILE_ERRORS = (EOFError, OSError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
_IGNORED_NAMES = {"__MACOSX", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Input:
    """One file, on disk or inside a zip. `name` is what messages call it."""

    name: str
    open_raw: Callable[[], IO[bytes]]

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """Open it as bytes, decompressing it if its name ends in one of CODECS."""
        codec = CODECS.get(PurePath(self.name).suffix.lower())
        with self.open_raw() as raw, _reporting_damage(self.name):
            yield codec(raw, "rb") if codec else raw

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """Its text, as UTF-8 with or without a BOM, every kind of line end read as "\\n"."""
        with self.binary() as stream, io.TextIOWrapper(stream, encoding="utf-8-sig") as text:
            yield text


def find_inputs(path: Path) -> Iterator[Input]:
    """The file itself, or every visible file of a folder or zip, in order of name."""
    if path.is_dir():
        for child in sorted(path.iterdir()):
            if _visible(child.name) and not (child.is_symlink() and child.is_dir()):
                yield from find_inputs(child)
    elif not path.exists():
        raise WordvecError(f"There is no file {path}. Check the name and the current folder.")
    elif path.suffix.lower() == ".zip":
        with _reporting_damage(str(path)):
            archive = zipfile.ZipFile(path)
        with archive:
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                if not member.is_dir() and all(map(_visible, PurePath(member.filename).parts)):
                    name = f"{path}/{member.filename}"
                    yield Input(name, partial(_open_member, archive, member, name))
    else:
        yield Input(str(path), lambda: path.open("rb"))


@contextmanager
def single_input(path: Path) -> Iterator[Input]:
    """Yield the single file at `path`, which may be alone in a zip."""
    if path.is_dir():
        raise WordvecError(f"{path} is a folder. Name one file in it.")
    names = [PurePath(found.name).name for found in find_inputs(path)] if path.is_file() else [""]
    if len(names) != 1:
        raise WordvecError(
            f"{path} holds {len(names)} files ({', '.join(names[:5]) or 'nothing'}), not one. "
            "Unzip it and name the one you want."
        )
    found = find_inputs(path)
    yield next(found)


@contextmanager
def compressing(path: Path) -> Iterator[IO[bytes]]:
    """Open `path` for writing, with compression if its name ends in one of CODECS."""
    with CODECS.get(path.suffix.lower(), open)(path, "wb") as stream:
        yield stream


def check_output(output: Path, *inputs: str | Path) -> None:
    """Refuse, before any work is done, an output that cannot be written or would harm an input."""
    if output.is_dir():
        raise WordvecError(f"{output} is a folder. Give the output a file name.")
    if not output.parent.is_dir():
        raise WordvecError(f"There is no folder {output.parent}. Make it, or choose another.")
    if output.suffix.lower() == ".zip":
        raise WordvecError(f"{output} cannot be written as a zip. End the name in .gz instead.")
    for source in map(Path, inputs):
        if source.exists() and output.exists() and output.samefile(source):
            raise WordvecError(f"{output} is also the input. Give the output another name.")
        if source.is_dir() and output.resolve().is_relative_to(source.resolve()):
            raise WordvecError(
                f"{output} is inside {source}, every file of which is read as input. "
                "Put the output outside that folder."
            )
    require_regular_file(output)
    try:
        tempfile.TemporaryFile(dir=output.parent).close()
    except OSError as error:
        raise WordvecError(
            f"No file can be made in {output.parent} ({error.strerror}). Choose another folder."
        ) from error


def _visible(name: str) -> bool:
    return not name.startswith(".") and name not in _IGNORED_NAMES


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> IO[bytes]:
    try:
        return archive.open(member)
    except (RuntimeError, zipfile.BadZipFile) as error:  # a password, or an unknown method
        raise WordvecError(f"{name} cannot be unpacked ({error}). Unzip it first.") from error


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise WordvecError(
            f"{name} is not UTF-8 text (it holds the byte 0x{error.object[error.start]:02x}). "
            "If it is text, save it again with the encoding UTF-8. If it is compressed, its "
            f"name must end in {', '.join(CODECS)} or .zip."
        ) from error
    except Exception as error:
        # ZstdError goes by its name, as Python 3.12 cannot import it. A zip's member raises it too.
        if not isinstance(error, _DAMAGED_FILE_ERRORS) and type(error).__name__ != "ZstdError":
            raise
        if isinstance(error, OSError) and error.errno is not None:
            raise  # the disk's fault, not the file's
        raise WordvecError(
            f"{name} is cut off, damaged, or not what its name says ({error}). "
            "Download or copy it again."
        ) from error
