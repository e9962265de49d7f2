"""Which pairs of modules are listed as similar. test_copying.py has the commands and the files."""

import itertools
import random
import tomllib
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.disguises import DISGUISES, disguised, with_functions_of
from wordvec_autograder.course import Course
from wordvec_autograder.course.release.stubs import stub_source
from wordvec_autograder.digests import digest
from wordvec_autograder.reports.similarity.cache import Cache
from wordvec_autograder.reports.similarity.comparison import fingerprinter
from wordvec_autograder.reports.similarity.modules import Module, published_modules
from wordvec_autograder.reports.similarity.pairs import find_pairs
from wordvec_autograder.reports.similarity.side_by_side import panels
from wordvec_autograder.submissions.person import Person

COURSE = Course.find()
INDEPENDENT = {
    assignment: {name: text.encode() for name, text in modules.items()}
    for assignment, modules in tomllib.loads(
        Path(__file__).with_name("independent.toml").read_text()
    ).items()
}
CLASS, REFERENCE = INDEPENDENT["a1"], COURSE.reference("a1").read_bytes()
TASKS = fingerprinter(COURSE, "a1").tasks
KEEPING_THE_STEPS = [name for name in DISGUISES if name != "edit a little"]


@cache
def prints(assignment):
    return Cache(Path(__file__).with_name("never-saved"), fingerprinter(COURSE, assignment))


def pairs(students, assignment="a1"):
    everyone = {name: {"": s} if isinstance(s, bytes) else s for name, s in students.items()}
    modules = [Module([Person(name)], digest(*f.values()), f.copy) for name, f in everyone.items()]
    return find_pairs(modules, [], published_modules(COURSE, assignment), prints(assignment))


def listed(students, assignment="a1"):
    return {
        frozenset(m.people[0].student if m.people else "published" for m in (pair.one, pair.other))
        for pair in pairs(students, assignment)
    }


def between(*names):
    return set(map(frozenset, itertools.combinations(names, 2)))


def renamed(source, seed=0):
    return disguised(source, ["rename"], random.Random(seed))


def steps(body):
    """Of `ppmi` with this body."""
    source = f"import numpy as np\ndef ppmi(x, y):\n    {body.replace('; ', '\n    ')}"
    return set(fingerprinter(COURSE, "a1").read({"": source.encode()}).steps)


@pytest.mark.parametrize("assignment", INDEPENDENT)
def test_independent_work_is_not_listed_in_any_class(assignment):
    modules = INDEPENDENT[assignment].items()
    for size in range(len(modules) + 1):
        for chosen in itertools.combinations(modules, size):
            assert not listed(dict(chosen), assignment)


def test_stubs_and_short_beginnings_are_not_listed():
    stub = stub_source(COURSE.reference("a1")).encode()
    begun = with_functions_of(stub, CLASS["tidy"], TASKS[:3])
    assert not listed({"stub": stub, "stub-too": stub, "begun": begun, "begun-too": begun})


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(
    source=st.sampled_from([*CLASS, "published"]),
    disguises=st.sets(st.sampled_from(KEEPING_THE_STEPS)),
    others=st.sets(st.sampled_from(list(CLASS))),
    seed=st.integers(0, 99),
)
def test_a_copy_is_listed_with_its_source_alone(source, disguises, others, seed):
    rng = random.Random(seed)
    students = [(name, CLASS[name]) for name in CLASS if name in {*others, source}]
    students.append(("copy", disguised(CLASS.get(source, REFERENCE), disguises, rng)))
    rng.shuffle(students)
    assert listed(dict(students)) == between("copy", source)


@pytest.mark.parametrize("assignment", COURSE.assignments())
def test_every_published_solution_is_seen_through_every_disguise(assignment):
    for published in published_modules(COURSE, assignment):
        copy = disguised(published.read()[""], KEEPING_THE_STEPS, random.Random(0))
        assert [p.other.source for p in pairs({"copy": copy}, assignment)] == [published.source]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("return x.sum(axis=1) @ y.T", "return np.dot(np.sum(x, 1), y.transpose())"),
        ("return x[:, None] * y[:3]", "return y[0:3] * x[:, np.newaxis] * 1.0 + 0"),
        ("z = x * y; z += x; return z", "return (x * y).copy() + x"),
        ("a, b = f(x); return a - b", "both = f(x); return both[0] - both[1]"),
        ("return x + y if y else x - y", "if not y: z = x - y; else: z = x + y; return z"),
        ("return np.exp(x) / y", "g = lambda v: np.exp(v); return g(v=x) / y"),
        ("return np.where(x, y, -np.inf)", "return np.where(x, y, float('-inf'))"),
        ("return x.astype(np.float32)", "return x.astype('float32')"),
        ("return x[:y].sum(axis=1)", "return x[:y, :].sum(axis=-1)"),
        ("a, b = (v / v.sum() for v in (x, y)); return a - b", "return x / x.sum() - y / y.sum()"),
        ("return x / y", "try: return x / y; except ValueError: print(x)"),
    ],
)
def test_spellings_of_one_computation_have_the_same_steps(one, other):
    assert steps(one) == steps(other) != set()


@pytest.mark.parametrize("other", ["y - x.sum(0)", "x.sum(1) - y", "x.max(0) - y", "x.sum(0) + y"])
def test_other_computations_have_other_steps(other):
    assert steps("return x.sum(0) - y") != steps(f"return {other}")


def test_a_copy_with_small_changes_is_listed():
    copy = disguised(CLASS["plain"], DISGUISES, random.Random(1))
    assert listed(CLASS | {"copy": copy}) == between("copy", "plain")


@pytest.mark.parametrize("source", ["plain", "published"])
def test_some_pasted_functions_are_listed_and_named(source):
    pasted = with_functions_of(CLASS["einsum"], CLASS.get(source, REFERENCE), TASKS[3:])
    [pair] = pairs({"plain": CLASS["plain"], "terse": CLASS["terse"], "copy": pasted})
    assert {*TASKS[3:]} <= {*pair.tasks} < {*TASKS}
    assert bool(pair.other.source) == (source == "published")


def test_copied_comments_give_away_rewritten_code():
    def commented(source):
        for task in TASKS[:4]:
            head, _, rest = source.partition(f"def {task}(".encode())
            comment = f":\n    # my own way to think about {task} is quite odd\n".encode()
            source = head + f"def {task}(".encode() + rest.replace(b":\n", comment, 1)
        return source

    students = {name: commented(CLASS[name]) for name in ("plain", "terse")}
    assert listed(students) == between("plain", "terse")


def test_a_ring_is_listed_whole_even_if_it_is_most_of_a_small_class():
    ring = {f"copy-{n}": disguised(CLASS["plain"], DISGUISES, random.Random(n)) for n in range(4)}
    assert listed(ring | {"tidy": CLASS["tidy"]}) == between(*ring)


def test_a_large_ring_is_linked_by_few_pairs():
    ring = {f"copy-{n}": renamed(CLASS["plain"], n) for n in range(40)}
    found = listed(ring | {"tidy": CLASS["tidy"]})
    assert (len(found), set().union(*found)) == (39, set(ring))


def test_each_copy_of_the_reference_is_listed_once_however_many_there_are():
    copies = {f"copy-{n}": REFERENCE + b"#" * n for n in range(30)}
    assert listed(CLASS | copies) == {frozenset([name, "published"]) for name in copies}
    assert len(panels(pairs(CLASS | copies))) == 1


@pytest.mark.parametrize("source", ["terse", "published"])
def test_copiers_who_each_change_another_function_do_not_hide_each_other(source):
    original, count = CLASS.get(source, REFERENCE), 5 if source in CLASS else len(TASKS)
    copies = {task: with_functions_of(original, CLASS["einsum"], [task]) for task in TASKS[:count]}
    found = listed({name: CLASS[name] for name in ("tidy", "terse", "plain")} | copies)
    assert {frozenset([name, source]) for name in copies} <= found <= between(source, *copies)


def test_what_most_of_the_class_shares_is_ignored():
    """As when a lecture has worked through the first seven functions. The rest are not pasted."""
    students = {}
    for n, pair in enumerate(itertools.permutations(CLASS.values(), 2)):
        sources = [renamed(source, n)[""] for source in pair]
        module = with_functions_of(CLASS["einsum"], sources[0], TASKS[7:8])
        students[f"student-{n}"] = with_functions_of(module, sources[1], TASKS[8:])
    assert not listed(students)


def test_a_syntax_error_costs_only_its_function():
    broken = REFERENCE.replace(b"def ppmi(", b"def ppmi((")
    [pair] = pairs({"copy": broken})
    assert pair.prints[0].is_partial and {*TASKS} - {*pair.tasks} == {"ppmi"}


HOSTILE = {
    "nothing": b"",
    "not text": bytes(range(256)) * 9,
    "another encoding": b"# coding: rot13\ndef ppmi(x): return '\xff' + x",
    "brackets": b"def ppmi(x): return " + b"(" * 5000 + b"x" + b")" * 5000,
    "a long sum": b"def ppmi(x): return " + b"x + " * 1500 + b"x",
    "a long chain": b"def ppmi(x):\n" + b"    x[0] = x\n" * 20_000,
    "a long line": b"def ppmi(x): return x + '" + b"a" * 500_000 + b"'",
    "a huge number": b"def ppmi(x): return x + 0x" + b"f" * 20_000,
    "odd characters": "def ppmi(x): return (x + '\\ud800', x)['²'], -'', (x,)[٣]".encode(),
    "recursion": b"def f(x): return ppmi(f(x))\ndef ppmi(x): return f(x) + ppmi(x)",
    "doubling calls": b"def ppmi(x): return f0(x)\n"
    + b"".join(b"def f%d(x): return f%d(x) + f%d(x)\n" % (n, n + 1, n + 1) for n in range(60))
    + b"f0(1)\n" * 500,
    "doubling values": b"def ppmi(x):\n" + b"    x = (x, x)\n" * 200 + b"    return x",
    "a loop of changes": b"def ppmi(x, y):\n x.append(y)\n y.append(x)\n x += x\n float(x, out=y)",
    "calls with no arguments": b"def ppmi(): return shape()[0], Starred(), Not() if Not() else 1",
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_module_is_survived(name):
    students = {"odd": HOSTILE[name], "twin": HOSTILE[name], "copy": REFERENCE}
    assert between("copy", "published") <= listed(students)
    assert len(str(list(panels(pairs(students))))) < 100_000


def test_helpers_that_import_each_other_are_followed():
    files = {"": b"from one import *", "one.py": b"from two import *", "two.py": b"import one\n"}
    files["two.py"] += REFERENCE
    assert listed({"copy": files}) == between("copy", "published")


def test_the_lines_that_match_are_marked():
    changed = REFERENCE.replace(b"counts + counts.T", b"counts * 2")
    [rows] = panels(pairs({"copy": renamed(changed)}))
    [row] = [row for row in rows if row.task == "cooccurrence_counts"]
    marked = {line.text.strip(): line.matches for line in row.right[0].lines}
    assert marked["xp.add.at(counts, (earlier, later), 1)"]
    assert not marked["return counts + counts.T"]
    lines = REFERENCE.decode().split("\n")
    assert all(lines[line.number - 1] == line.text for line in row.right[0].lines)
