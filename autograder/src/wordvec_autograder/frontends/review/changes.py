"""The difference between two versions of an answer or a module, as HTML. Empty if there is none."""

import re
from difflib import SequenceMatcher

from markupsafe import Markup

from wordvec_autograder.digests import digest
from wordvec_autograder.submissions.pictures import INLINE_PICTURE

_WORD = re.compile(r"\[picture \w+\]\s*|[\u2e80-\u9fff]|[^\W\u2e80-\u9fff]+\s*|\S\s*|\s+")
_MAX_PIECES = 3_000  # comparing can cost the square of this
_CONTEXT_LINES = 3


def changed_words(before: str, after: str) -> Markup:
    old, new = (
        _WORD.findall(INLINE_PICTURE.sub(lambda found: f"[picture {digest(found[2])[:4]}]", text))
        for text in (before, after)
    )
    if max(len(old), len(new)) > _MAX_PIECES:
        return changed_lines("".join(old), "".join(new))
    return _marked_up(old, new, context=_MAX_PIECES)


def changed_lines(before: str, after: str) -> Markup:
    old, new = ([f"{line}\n" for line in text.splitlines()] for text in (before, after))
    if max(len(old), len(new)) > _MAX_PIECES:
        old, new = [before], [after]
    return _marked_up(old, new, _CONTEXT_LINES)


def _marked_up(old: list[str], new: list[str], context: int) -> Markup:
    passages = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(context):
        passage = Markup()
        for kind, start, end, new_start, new_end in group:
            gone, added = "".join(old[start:end]), "".join(new[new_start:new_end])
            if kind == "equal":
                passage += gone
            else:
                passage += gone and Markup("<del>{}</del>").format(gone)
                passage += added and Markup("<ins>{}</ins>").format(added)
        passages.append(passage)
    return Markup("…\n").join(passages)
