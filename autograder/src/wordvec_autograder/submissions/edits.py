"""Tell what a student typed into a cell that was handed out."""

import re

_POINTS = re.compile(r"\([\d.]+ points?\)")


def words_of(text: str) -> list[str]:
    """A cell's words, whatever its spacing and the points that it names."""
    return _POINTS.sub("", text).split()


def insertions(text: str, released: str) -> str | None:
    """What was put into `released` to make `text`. None if anything was also taken out."""
    remaining = _POINTS.sub("", text)
    added = []
    # Line by line, so that an answer which repeats the question's words stays whole.
    for line in filter(None, map(words_of, released.splitlines())):
        match = re.search(r"\s+".join(map(re.escape, line)), remaining)
        if not match:
            return None
        added.append(remaining[: match.start()].strip())
        remaining = remaining[match.end() :]
    return "\n\n".join(filter(None, [*added, remaining.strip()]))


def changed_lines(text: str, released: str) -> str:
    """The lines of `text` that are not in `released`."""
    known = [words_of(line) for line in released.splitlines()]
    return "\n\n".join(line for line in text.splitlines() if words_of(line) not in [[], *known])


def new_lines(text: str, released: str) -> str:
    """The lines of `text` that are not `released`'s own, nor small changes to them."""
    known = set(re.findall(r"\w+", released))

    def is_new(line: str) -> bool:
        words = re.findall(r"\w+", line)
        return 2 * sum(word in known for word in words) < len(words)

    return "\n".join(filter(is_new, text.splitlines())).strip()
