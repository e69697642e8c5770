"""Stopping a worker: it begins no other job, and the one under way gets a few seconds to finish."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from mmap import mmap

GRACE_SECONDS = 5  # Docker kills a container after ten.

# Shared with forked processes. Celery's main process gets the signal, and those of its pool run the jobs.
_asked = mmap(-1, 1)


def ask_to_stop(*_: object, **__: object) -> None:
    _asked[0] = 1


def asked_to_stop() -> bool:
    return bool(_asked[0])


@contextmanager
def cut_short_after_grace() -> Iterator[None]:
    """Ends the block by a KeyboardInterrupt, at which a job is handed back. For the main thread."""
    ended = threading.Event()

    def watch() -> None:
        while not asked_to_stop():
            if ended.wait(0.1):
                return
        if not ended.wait(GRACE_SECONDS):
            signal.pthread_kill(main, signal.SIGALRM)

    main = threading.get_ident()
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    threading.Thread(target=watch, daemon=True).start()
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        ended.set()
