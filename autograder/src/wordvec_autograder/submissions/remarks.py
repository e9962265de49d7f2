"""What is to be said about an upload, gathered while it is read."""

from dataclasses import dataclass, field

from wordvec_autograder.submissions.faults import DAMAGED, raise_system_error
from wordvec_autograder.submissions.uploads import MB, File


@dataclass
class Remarks:
    notes: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    def not_read(self, file: File, why: str) -> None:
        """Record that `file` was not read whole. `why` follows its name in the note."""
        self.unread.append(file.shown)
        self.notes.append(f"{file.shown} {why}.")

    def read(self, file: File, limit: int) -> bytes | None:
        """The file's content, or None and a remark if it is too large or damaged."""
        if file.size > limit:
            self.not_read(file, f"is over {limit // MB} MB, and was not read")
            return None
        try:
            return file.read()
        except DAMAGED as error:
            raise_system_error(error)
            self.not_read(file, "is damaged or encrypted")
            return None


def listed(names: list[str]) -> str:
    """The first few names, for a sentence."""
    return ", ".join(names[:5]) + (" and more" if names[5:] else "")
