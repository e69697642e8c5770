"""Telling a database that is down, or a disk that is full, from a fault in the code."""

import errno
import shutil
from collections.abc import Iterator

from django.db import InterfaceError, InternalError, OperationalError, connection

from workspace.errors import Refusal

_RESERVE_BYTES = 64 * 2**20
_FULL = {"ENOSPC", "EDQUOT", "EFBIG", "SQLITE_FULL", "53100"}
# SQLite reports a quota, or no room for its shared memory, as any other failure to write.
_UNWRITABLE = ("SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")
# Of PostgreSQL: lost connection, standby, deadlock, no resources, lock timeout, shutting down, failing disk,
# and its own trouble, under which it files a quota.
_PASSING = ("SQLITE_BUSY", "08", "25006", "40", "53", "55P03", "57", "58", "XX000")


class Unavailable(Refusal):
    """Worth asking again. If the connection was lost during a commit, the write may have happened."""

    code = "unavailable"
    status = 503


def require_room() -> None:
    """Before a bulk write. With no room at all, SQLite could neither record the failure nor delete the rows."""
    if connection.vendor == "sqlite":
        disk = shutil.disk_usage(connection.settings_dict["NAME"])
        if disk.free < min(_RESERVE_BYTES, disk.total // 8):
            raise Unavailable("The server's disk is nearly full. What is left is kept for labeling.")


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, and those that led to it."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def error_code(error: BaseException) -> str:
    """What a driver or the system calls the error. Unlike the message, it cannot quote a ticket."""
    if isinstance(error, OSError):
        return errno.errorcode.get(error.errno or 0, "")
    return getattr(error, "sqlstate", None) or getattr(error, "sqlite_errorname", "")


def outage(error: BaseException | None) -> Unavailable | None:
    chain = list(causes(error))
    codes = set(filter(None, map(error_code, chain)))
    if codes & _FULL:
        return Unavailable("The server's disk is full.")
    if any(code.startswith(_UNWRITABLE) for code in codes):
        return Unavailable("The server cannot write to its disk, which may be full.")
    # A connection that fails has no server to give it a code.
    lost = any(
        isinstance(each, OperationalError | InterfaceError | InternalError) and not _coded(each) for each in chain
    )
    if lost or any(code.startswith(_PASSING) for code in codes):
        return Unavailable("The database does not answer.")
    return None


def _coded(error: BaseException) -> bool:
    return error.__cause__ is not None and bool(error_code(error.__cause__))
