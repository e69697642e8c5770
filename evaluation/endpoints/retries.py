"""When to try a call again."""

import random
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

TRIES = 3
PASSING_STATUSES = frozenset({408, 429, 500, 502, 503, 504, 529})
FIRST_BACKOFF_SECONDS = 0.5


def backoff(retries: int) -> float:
    """Uneven, so that calls that failed together do not come back together."""
    return FIRST_BACKOFF_SECONDS * 2.0**retries * random.uniform(0.5, 1)


def retry_after(header: str, now: datetime) -> float:
    """The seconds that a Retry-After header asks for. It holds either those or a date (RFC 9110, 10.2.3)."""
    if header.isascii() and header.replace(".", "", 1).isdigit():
        return float(header)
    try:
        moment = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return 0
    return max((moment.replace(tzinfo=moment.tzinfo or UTC) - now).total_seconds(), 0)
