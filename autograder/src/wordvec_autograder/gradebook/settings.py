"""The instructor's TOML file: which key goes where, and the keys that only the term sheet uses."""

import difflib
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wordvec.errors import WordvecError
from wordvec.workspace import MODULES

TERM_KEYS = frozenset({"weight", "excused", "zero", "never_drop"})
_ONLY_IN_TABLE = TERM_KEYS | {"folder"}
_ONLY_AT_TOP = frozenset({"late_days", "drop_lowest"})
_ANYWHERE = frozenset(
    {"timezone", "due", "submitted", "extensions", "attempt", "max_late_days"}
    | {"penalty_per_day", "grace_minutes", "zero_after_days"}
)
_PEOPLE_KEYS = frozenset({"same", "different"})
_KEYS = _ONLY_IN_TABLE | _ONLY_AT_TOP | _ANYWHERE

type _Lists = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class People:
    """Lists of names that the instructor says are one person's, or each another's."""

    same: tuple[tuple[str, ...], ...] = ()
    different: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class TermSettings:
    """The dicts are by assignment."""

    weights: dict[str, float] = field(default_factory=dict)
    drop_lowest: int | None = None
    never_drop: tuple[str, ...] = ()
    excused: dict[str, tuple[str, ...]] = field(default_factory=dict)
    zero: dict[str, tuple[str, ...]] = field(default_factory=dict)
    people: People = field(default_factory=People)

    def over(self, base: TermSettings) -> TermSettings:
        """These, with what they leave unsaid taken from `base`."""

        def both(one: _Lists, other: _Lists) -> _Lists:
            return {name: one.get(name, ()) + other.get(name, ()) for name in one | other}

        return TermSettings(
            self.weights or base.weights,
            base.drop_lowest if self.drop_lowest is None else self.drop_lowest,
            self.never_drop + base.never_drop,
            both(self.excused, base.excused),
            both(self.zero, base.zero),
            self.people,
        )


def load_settings(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise ValueError("it must be saved as UTF-8") from error


@contextmanager
def reading(path: Path) -> Iterator[dict[str, Any]]:
    """The file's settings. A ValueError about them is shown with the file's name."""
    try:
        settings = load_settings(path)
        _check_places(settings)
        yield settings
    except ValueError as error:
        raise WordvecError(f"{path}: {error}. docs/term.md shows such a file.") from error


def _check_places(settings: dict[str, Any]) -> None:
    """A line added at the end of a file falls into its last table, where it would do nothing."""
    for name, table in settings.items():
        if not isinstance(table, dict):
            if name in _ONLY_IN_TABLE | _PEOPLE_KEYS:
                place = "[people]" if name in _PEOPLE_KEYS else "an assignment, such as [a1]"
                raise ValueError(f"`{name}` goes under {place}")
            continue
        inner = table.get("extensions")
        keys = {*table, *(inner if isinstance(inner, dict) else ())}
        if stray := (keys | {name}) & _ONLY_AT_TOP:
            hint = ". `max_late_days` limits one assignment's" if "late_days" in stray else ""
            raise ValueError(f"`{min(stray)}` goes on a line at the top, before any table{hint}")
        if name not in MODULES and (stray := keys & _ONLY_IN_TABLE):
            raise ValueError(f"[{name}] has `{min(stray)}`, but is not one of {', '.join(MODULES)}")
        if name != "people" and (stray := table.keys() & _PEOPLE_KEYS):
            raise ValueError(f"`{min(stray)}` goes under [people], not [{name}]")


def settings_of(settings: dict[str, Any], assignment: str) -> dict[str, Any]:
    """An assignment's own, over those at the top. It has a `due` only if its table does."""
    own = settings.get(assignment)
    shared = {k: v for k, v in settings.items() if not isinstance(v, dict) and k != "due"}
    merged = shared | (own if isinstance(own, dict) else {})
    _check_keys(merged, _KEYS)
    return merged


def _check_keys(given: Collection[str], known: frozenset[str]) -> None:
    if unknown := set(given) - known:
        close = difflib.get_close_matches(key := min(unknown), sorted(known), 1)
        guess = f" (did you mean `{close[0]}`?)" if close else ""
        raise ValueError(f"`{key}` is not one of {', '.join(sorted(known))}{guess}")


def bounded(key: str, value: Any, most: float, whole: bool = False) -> float:
    if type(value) not in ((int,) if whole else (int, float)) or not 0 <= value <= most:
        kind = "whole number" if whole else "number"
        raise ValueError(f"`{key}` must be a {kind} from 0 to {most}, not {value!r}")
    return float(value)


def student_names(key: str, value: Any) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    if not all(type(name) in (str, int) for name in names):
        raise ValueError(f'`{key}` must list students, as in ["first-login"], not {value!r}')
    return tuple(str(name).strip() for name in names)


def people_settings(settings: dict[str, Any]) -> People:
    table = settings.get("people", {})
    _check_keys(table, _PEOPLE_KEYS)

    def lists(key: str) -> tuple[tuple[str, ...], ...]:
        given = table.get(key, [])
        if not isinstance(given, list) or not all(isinstance(g, list) and g[1:] for g in given):
            raise ValueError(f'`{key}` must be lists of names, as in [["a1:old-id", "a2:new-id"]]')
        return tuple(student_names(key, names) for names in given)

    return People(lists("same"), lists("different"))


def read_term_settings(path: Path) -> TermSettings:
    with reading(path) as settings:
        for name, table in settings.items():
            # Tables for other purposes are let be, but not one that looks like a slip for ours.
            if isinstance(table, dict) and name not in (*MODULES, "people"):
                close = difflib.get_close_matches(name.lower(), [*_KEYS, "people", "term"], 1)
                if close or name.lower() in MODULES:
                    raise ValueError(f"[{name}] is not [people], or one of {', '.join(MODULES)}")
        own = {name: settings_of(settings, name) for name in MODULES}

        def given(key: str) -> dict[str, Any]:
            return {name: table[key] for name, table in own.items() if key in table}

        if odd := [value for value in given("never_drop").values() if type(value) is not bool]:
            raise ValueError(f"`never_drop` must be true or false, not {odd[0]!r}")
        drop = settings.get("drop_lowest")
        return TermSettings(
            {name: bounded("weight", value, 10_000) for name, value in given("weight").items()},
            None if drop is None else int(bounded("drop_lowest", drop, len(MODULES), whole=True)),
            tuple(name for name, value in given("never_drop").items() if value),
            {name: student_names("excused", value) for name, value in given("excused").items()},
            {name: student_names("zero", value) for name, value in given("zero").items()},
            people_settings(settings),
        )
