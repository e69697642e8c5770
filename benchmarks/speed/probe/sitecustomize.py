"""Loaded into the processes that are timed. Each query adds one byte to a file, whose size is then the count."""

import atexit
import os
import sys

_folder = os.environ["BENCH_FOLDER"]


@atexit.register
def _leave_status():
    """The peak that the kernel reports to a parent starts from the parent's own."""
    with open("/proc/self/status") as status, open(f"{_folder}/status", "w") as copy:  # noqa: PTH123
        copy.write(status.read())


# A worker's polling would be counted into whatever is being timed, and the others open no database.
if not {"worker", "--help", "verify", "score", "gate"} & set(sys.orig_argv):
    from django.db.backends.signals import connection_created

    _tally = os.open(f"{_folder}/queries", os.O_WRONLY | os.O_APPEND)

    def _counted(execute, *query):
        os.write(_tally, b".")
        return execute(*query)

    def _watch(connection, **_):
        if _counted not in connection.execute_wrappers:
            connection.execute_wrappers.insert(0, _counted)

    connection_created.connect(_watch)
