"""From modules to the pairs that are listed, few enough to read however many have copied."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from wordvec_autograder.reports.similarity.cache import Cache
from wordvec_autograder.reports.similarity.fingerprints import Fingerprint
from wordvec_autograder.reports.similarity.matching import MAX_PARTNERS, Evidence, Match, Matcher
from wordvec_autograder.reports.similarity.modules import Module


@dataclass(frozen=True)
class Pair:
    one: Module
    other: Module
    evidence: Evidence
    share: float
    tasks: tuple[str, ...]
    prints: tuple[Fingerprint, Fingerprint]

    @property
    def percent(self) -> int:
        return int(100 * self.share)


def find_pairs(
    current: list[Module], earlier: list[Module], published: list[Module], cache: Cache
) -> list[Pair]:
    """The most alike come first. The first of `published` is the reference."""
    parts, modules = [current, earlier, published], [*current, *earlier, *published]
    prints = {module: cache.fingerprint(module) for module in modules}

    def find() -> list[Match]:
        matcher = Matcher(*([prints[module] for module in part] for part in parts))
        return _worth_listing(_all_matches(matcher, modules, len(current)), current, earlier)

    pairs = []
    for match in cache.matches(parts, find):
        one, other = modules[match.one], modules[match.other]
        both = prints[one], prints[other]
        pairs.append(Pair(one, other, match.evidence, match.share, match.tasks, both))
    return pairs


def _all_matches(matcher: Matcher, modules: list[Module], class_size: int) -> list[Match]:
    by_identity = defaultdict(list)
    for position, module in enumerate(modules):
        for identity in module.identities:
            by_identity[identity].append(position)
    found: dict[frozenset[int], Match] = {}
    for position, module in enumerate(modules[:class_size]):
        own = [other for identity in module.identities for other in by_identity[identity]]
        for match in matcher.matches(position, own):
            found.setdefault(frozenset([match.one, match.other]), match)
    return sorted(found.values(), key=lambda m: (-m.share, m.one, m.other))


def _worth_listing(
    matches: list[Match], current: list[Module], earlier: list[Module]
) -> list[Match]:
    first_published = len(current) + len(earlier)
    with_published = [m for m in matches if m.other >= first_published]
    rest = _unexplained(matches, with_published, len(current))
    in_class = _thinned([m for m in rest if m.other < len(current)])
    with_earlier = _closest([m for m in rest if len(current) <= m.other < first_published])
    kept = {*with_published, *in_class, *with_earlier}
    return [match for match in matches if match in kept]


def _unexplained(matches: list[Match], with_published: list[Match], class_size: int) -> list[Match]:
    """Two who copied the same published functions are listed for that, and not together."""
    taken = defaultdict[int, set[str]](set)
    for match in with_published:
        taken[match.one].update(match.tasks)

    def is_explained(match: Match) -> bool:
        listed = [match.one, match.other] if match.other < class_size else [match.one]
        return all(student in taken and taken[student] >= {*match.tasks} for student in listed)

    return [match for match in matches if not is_explained(match)]


def _closest(matches: list[Match]) -> list[Match]:
    """For each student, their closest match and any that is about other functions."""
    seen, kept = defaultdict[int, set[str]](set), []
    for match in matches:
        if match.one not in seen or not seen[match.one].issuperset(match.tasks):
            seen[match.one].update(match.tasks)
            kept.append(match)
    return kept


def _thinned(matches: list[Match]) -> list[Match]:
    """Every pair of a small ring. Of a large one, the closest pairs that link all its members."""
    leaders: dict[int, int] = {}

    def leader(member: int) -> int:
        while (above := leaders.setdefault(member, member)) != member:
            leaders[member] = member = leaders[above]
        return member

    links = set()
    for match in matches:
        if (a := leader(match.one)) != (b := leader(match.other)):
            leaders[max(a, b)] = min(a, b)
            links.add(match)
    sizes = Counter(map(leader, leaders))
    return [m for m in matches if m in links or sizes[leader(m.one)] <= MAX_PARTNERS + 1]
