"""Open a run folder of any format."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from wordvec.errors import WordvecError
from wordvec_autograder.course import Course
from wordvec_autograder.gradebook.migration import migrate, remove_old_files
from wordvec_autograder.gradebook.record import FORMAT, Record, too_new
from wordvec_autograder.gradebook.run_folder import RunFolder


def is_run_folder(path: Path) -> bool:
    return Record.exists(path) or (path / "run.json").exists()


def open_run(path: Path, course: Course) -> RunFolder:
    """The caller holds the folder's lock."""
    about: dict[str, Any] = {}
    with suppress(FileNotFoundError, ValueError):
        about = json.loads((path / "run.json").read_bytes())
    if about.get("format", 0) > FORMAT:
        raise too_new(path)
    notices = []
    if not Record.exists(path) and about.get("format") == 1:
        notices = migrate(path, about["assignment"], about["seed_fingerprint"], course)
    elif not Record.exists(path) and (path / "records").is_dir():
        raise WordvecError(f"{path / 'run.json'} is damaged. Restore it from your own backup.")
    run = RunFolder(path, Record(path))
    run.record.notices += notices
    if about.get("format") != FORMAT:
        remove_old_files(path)
        run.write_label()
    return run
