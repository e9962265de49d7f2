"""The work that counts: the latest module, and the latest answer to each question."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial

from msgspec import structs

from wordvec_autograder.digests import digest
from wordvec_autograder.gradebook.attempts import Attempt, is_later
from wordvec_autograder.gradebook.facts import Choice
from wordvec_autograder.gradebook.holds import Hold, Reason
from wordvec_autograder.submissions.work import Problem

type _Later = Callable[[Attempt, Attempt], bool]


@dataclass(frozen=True)
class CountedWork:
    """Contents are given by their digests."""

    used: list[Attempt] = field(default_factory=list)
    """The attempts that supply any of it. The first has the module, or the problem."""
    module: str = ""
    helpers: dict[str, str] = field(default_factory=dict)
    problem: Problem | None = "missing"
    reason: str = "Nothing was submitted."
    answers: dict[str, str] = field(default_factory=dict)
    loose_text: str = ""
    documents: dict[str, str] = field(default_factory=dict)
    unread: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    choice: Choice | None = None
    """The instructor's, if the chosen attempt is still the latest that counts."""
    hold: Hold | None = None
    answered_in: dict[str, Attempt] = field(default_factory=dict)

    @property
    def code(self) -> str:
        return code_digest(self.module, self.helpers)

    @property
    def blobs(self) -> list[str]:
        parts = self.helpers, self.answers, self.documents
        names = [self.module, self.loose_text, *(name for p in parts for name in p.values())]
        return list(filter(None, names))


def code_digest(module: str, helpers: dict[str, str]) -> str:
    return digest(module, ascii(sorted(helpers.items()))) if helpers else module


def counted_work(student: str, everything: list[Attempt], choices: Sequence[Choice]) -> CountedWork:
    """`choices` are those that name any of these attempts, oldest first."""
    attempts = [attempt for attempt in everything if not attempt.withdrawn]
    if not attempts:
        return CountedWork()
    named = [(c, a) for c in choices for a in attempts if c.upload in a.numbers]
    choice, chosen = named[-1] if named else (None, None)
    if choice:  # choosing an attempt again keeps what was said of it before
        own = [c for c, attempt in reversed(named) if attempt is chosen]
        file = next((c.file for c in own if c.file), "")
        submitted = next(filter(None, (c.submitted for c in own)), None)
        choice = structs.replace(choice, file=file, submitted=submitted)
    doubts: set[Attempt] = set()
    later: _Later = is_later
    if choice and chosen:
        attempts, later = _apply_choice(attempts, choice, chosen, doubts)

    def module_of(attempt: Attempt) -> str:
        if choice and attempt is chosen and (name := choice.file or attempt.upload.chosen):
            return attempt.upload.modules[name]
        if _completion(attempt, attempts):
            return next(iter(attempt.upload.modules.values()))
        return "" if attempt.upload.untouched else attempt.upload.module

    def latest(value: Callable[[Attempt], Hashable]) -> Attempt | None:
        having = [attempt for attempt in attempts if value(attempt)]
        last = [a for a in having if not any(later(b, a) for b in having)] or having
        if len({value(attempt) for attempt in last}) > 1:
            doubts.update(last)
        # Of copies, the first to arrive, so that a second copy changes nothing.
        return min(last, key=lambda a: (a.first_seen, a.number), default=None)

    main = latest(lambda a: module_of(a) and code_digest(module_of(a), a.upload.helpers))
    module = module_of(main) if main else ""
    if main is None:  # stubs are a zero, so anything that may be more goes before them
        main = latest(lambda a: bool(a.upload.problem)) or latest(lambda a: True)
        assert main
        module = main.upload.module

    def supplier(value: Callable[[Attempt], Hashable]) -> Attempt | None:
        """A later copy of what came with the module must not make the work late."""
        found = latest(value)
        return main if found and value(found) == value(main) else found

    questions = sorted({name for attempt in attempts for name in attempt.upload.answers})
    answering = {q: source for q in questions if (source := supplier(partial(_answer, q)))}
    attaching = supplier(lambda a: tuple(sorted(a.upload.documents.values())))
    earlier = _completion(main, attempts)
    helpers = (earlier.upload.helpers if earlier else {}) | main.upload.helpers
    resent = {
        name: source
        for name in helpers
        if (source := latest(partial(_helper_alone, name))) and later(source, main)
    }
    helpers |= {name: source.upload.helpers[name] for name, source in resent.items()}
    used = list(
        dict.fromkeys(filter(None, [main, *answering.values(), attaching, *resent.values()]))
    )
    # What is loose or unread may be scratch work, so it makes nothing late or unclear.
    writing = [a for a in attempts if a.upload.answers or a.upload.loose_text or a.upload.documents]
    current = [a for a in attempts if not any(later(other, a) for other in writing)]
    loose = [attempt for attempt in current if attempt.upload.loose_text]

    unreadable = [
        attempt
        for attempt in attempts
        if module and attempt is not chosen and _may_hide_work(attempt)
        if attempt.upload.unread or not module_of(attempt)
        if any(part is not attempt and not later(part, attempt) for part in used)
    ]
    return CountedWork(
        used,
        module,
        helpers if module else {},
        None if module else main.upload.problem,
        "" if module else main.upload.reason,
        {name: source.upload.answers[name] for name, source in answering.items()},
        loose[-1].upload.loose_text if loose else "",
        attaching.upload.documents if attaching else {},
        tuple(dict.fromkeys(name for a in (*used, *current) for name in a.upload.unread)),
        _notes(attempts, used, list(answering.values()), later),
        choice if chosen in used and not any(later(a, chosen) for a in used if chosen) else None,
        _hold(student, doubts, unreadable) or _new_version(student, main, attempts, chosen),
        answering,
    )


def _helper_alone(name: str, attempt: Attempt) -> str:
    return "" if attempt.upload.modules else attempt.upload.helpers.get(name, "")


def _completion(attempt: Attempt, attempts: list[Attempt]) -> Attempt | None:
    """The last other attempt with the files that this one's module imports and lacks."""
    lacks = set(attempt.upload.lacks)
    having = [other for other in attempts if lacks and lacks <= other.upload.helpers.keys()]
    return having[-1] if having else None


def _new_version(
    student: str, main: Attempt, attempts: list[Attempt], chosen: Attempt | None
) -> Hold | None:
    """A hold if a resubmission added a version of the module, and the old one would still count."""
    earlier = [a.upload for a in attempts if is_later(main, a)]
    known = {module for upload in earlier for module in upload.modules.values()}
    added = [name for name, module in main.upload.modules.items() if module not in known]
    if main is chosen or not added or main.upload.module not in known:
        return None
    advice = f"Upload {main.number} adds {added[0]} beside the unchanged {main.upload.chosen}."
    command = "choose", student, main.number, "--file", "NAME"
    return Hold(Reason.AMBIGUOUS, f"{advice} Name the one to grade with", command)


def _answer(question: str, attempt: Attempt) -> str:
    return attempt.upload.answers.get(question, "")


def _apply_choice(
    attempts: list[Attempt], choice: Choice, chosen: Attempt, doubts: set[Attempt]
) -> tuple[list[Attempt], _Later]:
    """The attempts that are left, and their order. A choice cannot speak for what came after it."""
    known = {a for a in attempts if a is not chosen and a.last_arrived < choice.number}
    known |= {a for a in attempts if a.upload.lms and a.first_seen < choice.number} - {chosen}
    newer = [a for a in attempts if a is not chosen and a not in known and is_later(a, chosen)]
    passed_over = {a for a in known if is_later(a, chosen)}
    if choice.file:  # that settles which module is meant, and later answers still count
        halves = {a for a in passed_over if a.upload.untouched or not a.upload.module}
        halves = {attempt for attempt in halves if not _may_hide_work(attempt)}
        known, passed_over = known - halves, passed_over - halves
    # Having preferred older work to newer, the instructor may again.
    newer = [a for a in newer if a.upload.module and not a.upload.untouched]
    if newer and any(a.upload.module for a in passed_over):
        doubts.update([chosen, *newer])

    def later(one: Attempt, other: Attempt) -> bool:
        if chosen in (one, other) and known & {one, other}:
            return one is chosen
        return is_later(one, other)

    return [attempt for attempt in attempts if attempt not in passed_over], later


def _may_hide_work(attempt: Attempt) -> bool:
    upload = attempt.upload
    return bool(upload.unread or upload.problem == "refused" or (upload.problem and upload.modules))


def _notes(
    attempts: list[Attempt], used: list[Attempt], answering: list[Attempt], later: _Later
) -> tuple[str, ...]:
    main = used[0]
    notes = [note for attempt in used for note in attempt.upload.notes]
    for attempt in attempts:
        if later(attempt, main):
            why = attempt.upload.reason or "The module in the later one is as it was handed out."
            notes.append(f"The module is that of an earlier submission. {why}")
    if any(later(attempt, source) for attempt in used for source in answering):
        notes.append("Answers that the later submission lacks are those of an earlier one.")
    return tuple(dict.fromkeys(notes))


def _hold(student: str, doubts: set[Attempt], unreadable: list[Attempt]) -> Hold | None:
    if unreadable:
        last = unreadable[-1]
        why = last.upload.reason or f"{', '.join(last.upload.unread)} could not be read."
        advice = f"Upload {last.number} may be newer than the work that was graded. {why}"
    elif doubts:
        numbers = " and ".join(map(str, sorted(attempt.number for attempt in doubts)))
        advice = f"Uploads {numbers} differ, and no date or later `choose` says which should count."
    else:
        return None
    advice += " See them with `history`, then settle it with"
    return Hold(Reason.UNCLEAR_ATTEMPT, advice, ("choose", student, "UPLOAD"))
