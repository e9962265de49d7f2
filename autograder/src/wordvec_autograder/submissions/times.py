"""A date and time as people and LMSs write it. What could be two moments is refused."""

import functools
import re
import warnings
from datetime import datetime

from dateutil import parser
lazy from dateparser.date import DateDataParser

EITHER_ORDER = (True, False)


def parse_time_in_any_language(text: str) -> datetime:
    """Also a date whose month is a word, or is followed by 月, as an LMS writes it in a sheet."""
    try:
        return parse_time(text)
    except ValueError:
        in_words = re.search(r"\d{4}", text) and re.search(r"[^\W\d_]{3}|[月월]", text)
        if in_words and (time := _any_language().get_date_data(text).date_obj):
            return time  # type: ignore[no-any-return, unused-ignore]
        raise


@functools.cache
def _any_language() -> DateDataParser:
    return DateDataParser(settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})


def parse_time(text: str, day_first: tuple[bool, ...] = EITHER_ORDER) -> datetime:
    """Raises ValueError or OverflowError. `day_first` holds the orders that are possible."""
    orders = (False,) if re.match(r"\s*\d{4}[-/]", text) else day_first
    with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
        try:
            readings = {parser.parse(text, dayfirst=first) for first in orders}
        except parser.UnknownTimezoneWarning:
            raise ValueError(f"{text!r} needs its zone as an offset, such as -05:00") from None
    if len(readings) > 1 or not re.search(r"\d{4}|\d+[./]\d+[./]\d+", text):
        raise ValueError(f"{text!r} could be more than one date; write it as 2027-03-05 17:00")
    return readings.pop()
