"""Build the zip that Gradescope's "Configure Autograder" takes."""

import zipfile
from pathlib import Path

import wordvec
import wordvec_autograder
from wordvec.files import replacing
from wordvec_autograder.course import SEED_VARIABLE, Course
from wordvec_autograder.course.edition.package import package_files, project, source_files
from wordvec_autograder.course.release.checkout import student_files

# Gradescope unpacks the zip to /autograder/source, and copies run_autograder to /autograder.
_SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
# For uploads that are .7z archives.
apt-get install -y -qq libarchive13 || true
# uv fetches the Python that the grader needs, if the base image lacks it.
python3 -m pip install --quiet --target tools uv
tools/bin/uv venv --python {python} venv
tools/bin/uv pip install --python venv/bin/python --only-binary :all: --compile-bytecode \\
    -r requirements.txt
site=$(venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
printf '%s\\n' "$PWD/given" "$PWD/grader" > "$site/wordvec.pth"
WORDVEC_CACHE="$PWD/cache" venv/bin/python -m wordvec fetch
"""
_RUN = """\
#!/usr/bin/env bash
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
export {seed_variable}="$root/source/seed" WORDVEC_CACHE="$root/source/cache"
exec "$root/source/venv/bin/python" -P \\
    -m wordvec_autograder.frontends.gradescope.run {arguments} "$root"
"""


def write_bundle(course: Course, assignment: str, path: Path, trust: bool) -> None:
    """Write the zip. It holds the solution and the secret seed, so only its owner can read it."""
    student_files(course, assignment)  # refuses an assignment that could not be graded
    course.secret_seed()
    grader = Path(__file__).parents[2]
    solutions = Path(grader.name, "solutions")
    private = source_files(grader, "solutions") | {
        solutions / file.relative_to(course.solutions): file.read_bytes()
        for file in (course.reference(assignment), course.source_notebook(assignment))
    }
    given = package_files([assignment])
    needs = project(wordvec)["dependencies"] + project(wordvec_autograder)["dependencies"]
    arguments = f"{assignment} --trust-submissions" if trust else assignment
    scripts = {
        "setup.sh": _SETUP.format(python=project(wordvec)["requires-python"].removeprefix(">=")),
        "run_autograder": _RUN.format(seed_variable=SEED_VARIABLE, arguments=arguments),
    }
    files = {
        "requirements.txt": "".join(
            f"{n}\n" for n in needs if not n.startswith("wordvec")
        ).encode(),
        "seed": course.seed_file.read_bytes(),
        **{f"given/{name.as_posix()}": content for name, content in given.items()},
        **{f"grader/{name.as_posix()}": content for name, content in private.items()},
    }
    with replacing(path) as scratch:
        scratch.touch(mode=0o600)
        with zipfile.ZipFile(scratch, "w") as archive:
            for name, content in (scripts | files).items():
                entry = zipfile.ZipInfo(name)
                entry.create_system = 3  # Unix, so that the modes hold when built on Windows
                entry.external_attr = (0o100755 if name in scripts else 0o100644) << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
