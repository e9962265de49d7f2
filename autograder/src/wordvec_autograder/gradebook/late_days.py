"""How many late days each student has left, after the assignments that were due before.

Nothing is stored, so no day is spent twice: each assignment's days follow from its own record.
Where that is in doubt, every number that is possible is carried forward.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from wordvec_autograder.gradebook.deadlines import LateDays
from wordvec_autograder.gradebook.term_people import Entry, Individual, TermPeople

type Costs = tuple[frozenset[int], ...]
"""The days that some work may cost with 0, 1, 2... left. With more left, it is as the last."""
FREE: Costs = (frozenset({0}),)


def unknown_costs(limit: int) -> Costs:
    return tuple(frozenset(range(days + 1)) for days in range(limit + 1))


@dataclass(frozen=True)
class Spending:
    """What one assignment costs each student, whatever they had left before it."""

    assignment: str
    entries: list[Entry] = field(default_factory=list)
    costs: dict[str, Costs] = field(default_factory=dict)
    """By the id that they have there."""
    problem: str = ""
    """Why none of this is known, and the remedy."""


@dataclass(frozen=True)
class Balance:
    days: frozenset[int]
    doubts: tuple[str, ...] = ()

    def after(self, *possible: Costs, doubt: str = "") -> Balance:
        spent = {
            (n, c) for n in self.days for each in possible for c in each[min(n, len(each) - 1)]
        }
        doubts = (*self.doubts, doubt) if len(spent) > len(self.days) else self.doubts
        return Balance(frozenset(had - cost for had, cost in spent), doubts)


def balances(this: Spending, earlier: Sequence[Spending], rules: LateDays) -> dict[str, Balance]:
    """By their id in `this` assignment."""
    people = TermPeople([e for each in (*earlier, this) for e in each.entries], rules.people)
    found = {}
    for entry in this.entries:
        balance = Balance(frozenset({rules.days}))
        for spending in earlier:
            limit = rules.limits.get(spending.assignment, rules.days)
            balance = _after(balance, spending, limit, people.of(entry), people)
        found[entry.id] = balance
    return found


def _after(
    balance: Balance, spending: Spending, limit: int, person: Individual, people: TermPeople
) -> Balance:
    name, costs = spending.assignment, spending.costs
    if spending.problem:
        return balance.after(unknown_costs(limit), doubt=spending.problem)
    entry = person.entries.get(name)
    own = costs[entry.id] if entry else FREE
    if not (entry and entry.has_work):
        late = (o for o in people.unsettled(name) if costs[o.entries[name].id] != FREE)
        if others := [other for other in late if people.may_be_one(person, other)]:
            possible = {costs[other.entries[name].id] for other in others}
            return balance.after(own, *possible, doubt=people.advice(person, others, name))
    doubt = f"The late days that {entry.id if entry else ''} spent on {name} are in doubt."
    return balance.after(own, doubt=f"{doubt} Settle what `history` shows there.")
