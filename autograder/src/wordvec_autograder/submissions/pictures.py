"""Put an answer's pictures into its Markdown, as `data:` addresses."""

import base64
import posixpath
import re
from collections.abc import Mapping
from itertools import islice
from urllib.parse import unquote

from wordvec.packing import PICTURE_LINK, picture_address
from wordvec_autograder.submissions.file_choice import shared_folders
from wordvec_autograder.submissions.remarks import Remarks
from wordvec_autograder.submissions.uploads import MB, File, printable

MAX_ANSWER = 20_000
"""Characters in an answer, apart from its pictures."""
MAX_DOCUMENT = 10 * MB
"""For one picture or document."""
MAX_KEPT = 20 * MB
"""For all of a student's pictures and documents."""
MAX_PICTURES = 100

_STARTS = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"(?s)RIFF....WEBP",
    "image/bmp": rb"(?s)BM....\0\0\0\0",
}
RASTER_TYPES = tuple(_STARTS)
_DATA = rf"data:(?:{'|'.join(RASTER_TYPES)});base64,[A-Za-z0-9+/]++=?=?"
INLINE_PICTURE = re.compile(rf"!\[([^\[\]\n]{{0,200}}+)\]\(({_DATA})\)")
"""A picture as it stands in an answer. The groups are its description and its address."""
_ANY_INLINE = re.compile(rf"{INLINE_PICTURE.pattern}|{_DATA}")  # as in an <img>, too


def raster_type(head: bytes) -> str:
    return next((kind for kind, start in _STARTS.items() if re.match(start, head)), "")


def shorten(text: str, limit: int = MAX_ANSWER) -> str:
    """`text` up to its first `limit` characters that are not in a picture."""
    end = limit
    if len(text) > limit and ";base64," in text:
        for picture in islice(_ANY_INLINE.finditer(text), MAX_PICTURES):
            if picture.start() >= end:
                break
            end += picture.end() - picture.start()
    return text[:end]


class Pictures:
    """Finds one student's pictures, and counts them against the limits."""

    def __init__(self, files: list[File], remarks: Remarks) -> None:
        self.remarks = remarks
        self.by_name: dict[str, list[File]] = {}
        for file in files:
            self.by_name.setdefault(file.name.casefold(), []).append(file)
        self.used: list[File] = []
        self.size = self.count = 0

    def inline(self, markdown: str, attachments: Mapping[str, str], notebook: File) -> str:
        """`markdown` with its pictures in it. `attachments` has the cell's own, in base 64."""

        def replacement(link: re.Match[str]) -> str:
            address, alt = picture_address(link), link["alt"] or ""
            if address.startswith("data:"):
                return self.from_base64(address.partition(",")[2], alt, notebook)
            if address.startswith("attachment:"):
                name = address.removeprefix("attachment:")
                if data := attachments.get(name) or attachments.get(unquote(name)):
                    return self.from_base64(data, alt, notebook)
            elif re.match(r"https?://", address):
                return link[0]
            elif file := self._find(unquote(address), notebook):
                return self._from_file(file, alt) or link[0]
            self.remarks.notes.append(f"The picture {printable(address[:100])} was not sent.")
            return link[0]

        return PICTURE_LINK.sub(replacement, markdown, count=2 * MAX_PICTURES)

    def from_base64(self, data: str, alt: str, notebook: File) -> str:
        """A picture that is stored in the notebook, or words in its place."""
        why = "is past the limits on pictures"
        if self._fits(len(data) * 3 // 4):
            try:
                content = base64.b64decode(data)
            except ValueError:
                content = b""
            if picture := self._markdown(content, alt):
                return picture
            why = "is damaged, or is not a PNG, JPEG, GIF, WebP or BMP"
        self.remarks.not_read(notebook, f"has a picture that {why}")
        return f"[a picture that {why}]"

    def _from_file(self, file: File, alt: str) -> str:
        """Empty if it cannot be shown, which leaves it to be taken as a document."""
        if not raster_type(file.head) or not self._fits(file.size):
            return ""
        self.used.append(file)
        return self._markdown(self.remarks.read(file, MAX_DOCUMENT) or b"", alt)

    def _fits(self, size: int) -> bool:
        """Whether there is room for this picture, which then takes that room."""
        fits = size <= min(MAX_DOCUMENT, MAX_KEPT - self.size) and self.count < MAX_PICTURES
        if fits:
            self.size, self.count = self.size + size, self.count + 1
        return fits

    @staticmethod
    def _markdown(content: bytes, alt: str) -> str:
        kind = raster_type(content)
        return kind and f"![{alt}](data:{kind};base64,{base64.b64encode(content).decode()})"

    def _find(self, address: str, notebook: File) -> File | None:
        """The file at that address, or else the nearest of that name: an LMS drops folders."""
        address = address.replace("\\", "/")
        path = tuple(posixpath.normpath("/".join([*notebook.path[:-1], address])).split("/"))
        return max(
            self.by_name.get(path[-1].casefold(), [])[:MAX_PICTURES],
            key=lambda file: (file.path == path, shared_folders(file, notebook)),
            default=None,
        )
