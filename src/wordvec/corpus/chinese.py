"""Detect Chinese text that has no spaces between its words, and insert them."""

import re

from wordvec.errors import WordvecError

_HAN_RUN = re.compile("[\u3007\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U000323af]+")
_LONGEST_USUAL_WORD = 4


def segment(text: str, whole_length: int) -> str:
    """`text` with spaces between its Chinese words, unless it has them already.

    It counts as unsegmented when most of its Chinese characters lie in runs too long to be
    words, and those runs are over a twentieth of the `whole_length` characters that it was
    taken from. So a few Chinese names in English text are left alone.
    """
    runs = list(map(len, _HAN_RUN.findall(text)))
    in_long_runs = sum(run for run in runs if run > _LONGEST_USUAL_WORD)
    if in_long_runs <= max(sum(runs) / 2, whole_length / 20):
        return text
    try:
        import rjieba
    except ImportError as error:
        raise WordvecError(
            "This text is Chinese without spaces between its words, and no segmenter is "
            "installed. Run `pip install rjieba`, or segment the text first."
        ) from error
    return _HAN_RUN.sub(lambda run: f" {' '.join(rjieba.cut(run[0]))} ", text)
