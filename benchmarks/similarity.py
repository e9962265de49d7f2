"""False alarms, recall and speed of the search for copying: python benchmarks/similarity.py DIR...

Each DIR holds one writer's modules, written without sight of the others or of the reference.
Folders whose names differ only in a last letter, such as `1a` and `1b`, have the same writer.
"""

import argparse
import itertools
import random
import re
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from disguises import DISGUISES, disguised, with_functions_of

from wordvec.workspace import module_file
from wordvec_autograder.course import Course
from wordvec_autograder.digests import digest
from wordvec_autograder.reports.similarity.cache import Cache
from wordvec_autograder.reports.similarity.comparison import fingerprinter
from wordvec_autograder.reports.similarity.fingerprints import Files
from wordvec_autograder.reports.similarity.modules import Module, published_modules
from wordvec_autograder.reports.similarity.pairs import find_pairs
from wordvec_autograder.submissions.person import Person

REFERENCE = "published"


class Bench:
    def __init__(self, assignment: str, folders: list[Path], scratch: Path) -> None:
        course, name = Course.find(), module_file(assignment)
        self.name = assignment
        self.solutions = {str(f): (f / name).read_bytes() for f in folders if (f / name).exists()}
        self.reference = course.reference(assignment).read_bytes()
        self.published = published_modules(course, assignment)
        self.reader, self.cache_file = fingerprinter(course, assignment), scratch / assignment
        self.cache = Cache(self.cache_file, self.reader)

    def listed(self, students: dict[str, Files]) -> set[frozenset[str]]:
        modules = [
            Module([Person(name)], digest(*files.values()), files.copy)
            for name, files in students.items()
        ]
        return {
            frozenset(m.people[0].student if m.people else REFERENCE for m in (p.one, p.other))
            for p in find_pairs(modules, [], self.published, self.cache)
        }

    def class_of(self, names) -> dict[str, Files]:
        return {name: {"": self.solutions[name]} for name in names}

    def mixed_class(self, size: int, rng: random.Random) -> dict[str, Files]:
        """Each function is drawn from any of the solutions, so every version of it is common."""
        sources, students = list(self.solutions.values()), {}
        for number in range(size):
            module, drawn = rng.choice(sources), defaultdict(list)
            for task in self.reader.tasks:
                drawn[rng.choice(sources)].append(task)
            for source, tasks in drawn.items():
                module = with_functions_of(module, source, tasks)
            students[f"mixed-{number}"] = {"": module}
        return students


def false_alarms(benches: list[Bench], rng: random.Random) -> None:
    """In every class of two, the class of all, and random classes between."""
    tried, listed = Counter(), defaultdict(list)
    for bench in benches:
        names = list(bench.solutions)
        classes = [*itertools.combinations(names, 2), names]
        classes += [rng.sample(names, rng.randint(1, len(names))) for _ in range(40)]
        found = set().union(*(bench.listed(bench.class_of(chosen)) for chosen in classes))
        for pair in map(frozenset, itertools.combinations([*names, REFERENCE], 2)):
            writers = {re.sub(r"(?<=\d)[a-z]$", "", name) for name in pair}
            kind = "different writers" if len(writers) == 2 else "one writer's two"
            kind = "against the published solutions" if REFERENCE in pair else kind
            tried[kind] += 1
            listed[kind] += [f"{bench.name} {sorted(pair)}"] * (pair in found)
    for kind, count in tried.items():
        print(f"False alarms, {kind}: {len(listed[kind])} of {count}", *listed[kind], sep="\n  ")


def copies(bench: Bench, source: bytes, own: bytes, rng: random.Random):
    yield "verbatim", {"": source}
    for disguise in DISGUISES:
        yield disguise, disguised(source, [disguise], rng)
    yield "all but the edits", disguised(source, set(DISGUISES) - {"edit a little"}, rng)
    yield "all at once", disguised(source, DISGUISES, rng)
    for label, share in (("a third", 1 / 3), ("half", 1 / 2), ("three quarters", 3 / 4)):
        tasks = rng.sample(bench.reader.tasks, round(share * len(bench.reader.tasks)))
        pasted = with_functions_of(own, source, tasks)
        yield f"{label} of the functions", {"": pasted}
        yield f"{label}, renamed", disguised(pasted, ["rename"], rng)


def recall(benches: list[Bench], rng: random.Random) -> None:
    """The copier takes the place of one of the writers, whose other functions they keep."""
    results = defaultdict(lambda: defaultdict(list))
    for bench in benches:
        names = list(bench.solutions)
        for victim, copier in zip(names, names[3:] + names[:3], strict=True):
            rest = [name for name in names if name != copier]
            for source, original in (
                (victim, bench.solutions[victim]),
                (REFERENCE, bench.reference),
            ):
                for label, files in copies(bench, original, bench.solutions[copier], rng):
                    for size, others in (("2", [victim]), ("all", rest)):
                        found = bench.listed(bench.class_of(others) | {"copy": files})
                        column = f"{'published' if source == REFERENCE else 'classmate'}, {size}"
                        results[label][column].append(frozenset(["copy", source]) in found)
    print("\nCopies found, by source and size of class")
    print(" " * 32, *(f"{column:>15}" for column in results["verbatim"]))
    for label, columns in results.items():
        print(f"{label:32}", *(f"{sum(c)}/{len(c)}".rjust(15) for c in columns.values()))


def speed(bench: Bench, size: int, rng: random.Random) -> None:
    source = next(iter(bench.solutions.values()))
    classes = {
        "mixed functions": bench.mixed_class(size, rng),
        "one ring, renamed": {f"{n}": disguised(source, ["rename"], rng) for n in range(size)},
        "all the reference": {f"{n}": {"": bench.reference} for n in range(size)},
    }
    print(f"\n{size} students of {bench.name}")
    for label, students in classes.items():
        seconds = []
        bench.cache_file.unlink(missing_ok=True)
        for _ in range(2):
            start = time.process_time()
            bench.cache = Cache(bench.cache_file, bench.reader)
            pairs = bench.listed(students)
            bench.cache.save()
            seconds.append(time.process_time() - start)
        print(
            f"{label}: {len(pairs)} pairs; CPU {seconds[0]:.1f} s, then {seconds[1]:.1f} s cached"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR")
    parser.add_argument("--only", choices=["false-alarms", "recall", "speed"])
    parser.add_argument("--students", type=int, default=1000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benches = [Bench(a, options.folders, Path(scratch)) for a in Course.find().assignments()]
        benches = [bench for bench in benches if bench.solutions]
        if options.only in (None, "false-alarms"):
            false_alarms(benches, random.Random(0))
        if options.only in (None, "recall"):
            recall(benches, random.Random(0))
        if options.only in (None, "speed"):
            speed(benches[0], options.students, random.Random(0))


if __name__ == "__main__":
    main()
