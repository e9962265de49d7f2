"""What can go wrong in reading an upload, and whether the upload or the machine is at fault."""

import errno
import lzma
import struct
import tarfile
import zipfile
import zlib
from compression import zstd

from wordvec_autograder.submissions.work import Problem

DAMAGED = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    struct.error,
    EOFError,
    RuntimeError,
    ValueError,
    OverflowError,
    OSError,
)
"""What is raised for a cut-off, corrupt or encrypted archive. Follow with `raise_system_error`."""

UPLOAD_ERRNOS = (errno.EACCES, errno.EPERM, errno.ELOOP, errno.ENAMETOOLONG)
"""The system's errors that a student's own files can cause. Any other is the machine's fault."""


class Unusable(Exception):
    """One student's upload cannot be graded. It never stops the class."""

    def __init__(self, problem: Problem, reason: str) -> None:
        super().__init__(reason)
        self.problem, self.reason = problem, reason


def raise_system_error(error: BaseException | None) -> None:
    """Raise the operating system's error that is behind `error`, if there is one.

    zipfile and tarfile report a failed read as damage. gzip and bz2 report damage as an OSError
    with no number, and a seek to a corrupt offset gives EINVAL.
    """
    while error:
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise error
        error = error.__context__
