"""A person, as a roster or the name of an upload describes them."""

import re
import unicodedata
import zlib
from dataclasses import dataclass, field

_UNSAFE = re.compile(r"""[^\w .,'@()\u0300-\u0dff-]|^[ .@'-]|[ .]$""")
_MAX_ID = 50


@dataclass(frozen=True, slots=True)
class Person:
    student: str
    """Safe as a file name and as an nbgrader id."""
    name: str = ""
    lms_ids: dict[str, str] = field(default_factory=dict)
    """By who issued them, such as {"canvas": "4117"}. Two that differ are two people."""
    aliases: tuple[str, ...] = ()
    """Logins, email addresses and student numbers, any of which may name their folder."""
    group: str = ""
    submitted: str = ""
    """When a sheet says that they handed in, as ISO text in the sheet's own time zone."""
    extended_to: str = ""
    """The end of an extension that was granted in the LMS, in the same form."""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.student})" if self.name else self.student


def student_id(text: str) -> str:
    """`text` if it is safe in a path, a glob and a page; else a safe and stable stand-in."""
    text = unicodedata.normalize("NFC", text)
    safe = _UNSAFE.sub("_", text[:_MAX_ID])
    return text if text and safe == text else f"{safe}_{checksum(text)}"


def checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='surrogatepass')):08x}"
