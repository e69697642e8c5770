"""The log: one JSON object a line, which never holds what a user wrote or was given.

Libraries quote rows, addresses and headers in their messages, so nothing is searched for and blanked.
Only what is known to be harmless is let through.
"""

import json
import logging
import sys
import threading
import traceback
import warnings
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from workspace.outages import causes, error_code

log = logging.getLogger(__name__)

OWN_LOGGERS = ("goldgate", "evaluation", "labeling", "workspace")
_ONLY_ABOUT_REDIS = "celery.worker.consumer.consumer"
_WITHHELD = "…"


class JsonLines(logging.Formatter):
    """Goldgate's own lines add their facts as `extra={"facts": {...}}`."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "process": record.process,
            "source": f"{record.name}:{record.module}:{record.lineno}",
            "message": _message(record),
            **getattr(record, "facts", {}),
        }
        if record.exc_info:
            line["errors"] = [_described(error) for error in causes(record.exc_info[1])]
        return json.dumps(line, default=_harmless)


def _message(record: logging.LogRecord) -> str:
    if record.name.partition(".")[0] in OWN_LOGGERS:
        return record.getMessage()
    if not record.args:  # Then the values may be in the message already.
        return str(record.msg) if record.name == _ONLY_ABOUT_REDIS else _WITHHELD
    with suppress(TypeError, ValueError, KeyError):
        if isinstance(record.args, Mapping):
            return str(record.msg) % {name: _harmless(value) for name, value in record.args.items()}
        return str(record.msg) % tuple(map(_harmless, record.args))
    return _WITHHELD


def _harmless(value: object) -> object:
    if isinstance(value, BaseException):
        return type(value).__name__
    return value if isinstance(value, int | float) else _WITHHELD


def _described(error: BaseException) -> dict[str, Any]:
    frames = traceback.walk_tb(error.__traceback__)
    return {
        "type": f"{type(error).__module__}.{type(error).__qualname__}",
        "code": error_code(error),
        "stack": [f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}" for frame, line in frames],
    }


def log_what_python_would_print() -> None:
    """For a process whose standard error is its log."""

    def uncaught(event: Any) -> None:
        log.error("An error was not caught.", exc_info=event.exc_value)

    def warned(message: object, category: type[Warning], filename: str, lineno: int, *_: object) -> None:
        log.warning("%s at %s:%s", category.__name__, filename, lineno)

    threading.excepthook = sys.unraisablehook = uncaught
    warnings.showwarning = warned  # type: ignore[assignment]
    logging.raiseExceptions = False  # A line that cannot be formatted would be printed with its values.
