"""One of gunicorn's processes."""

import resource
import signal
import time

from django.conf import settings
from gunicorn.workers.gthread import ThreadWorker

_QUIET_CPU_SECONDS = 0.2  # Enough for a load balancer's probes.
_GROWTH_KB = 15_000


class WebProcess(ThreadWorker):  # type: ignore[misc]
    """If it has grown, it ends once things are quiet, and gunicorn forks a fresh one."""

    def run(self) -> None:
        # Ctrl-C would reach it from the terminal and again from the master, and can then deadlock its handler.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        self.first_size = _largest_size()
        self._begin_watch()
        super().run()

    def notify(self) -> None:
        """Gunicorn calls this at least once a second."""
        super().notify()
        if time.process_time() - self.cpu_then > _QUIET_CPU_SECONDS:
            self._begin_watch()
        elif time.monotonic() - self.quiet_since > settings.REST_SECONDS and not self._answering():
            self._begin_watch()
            if _largest_size() - self.first_size > _GROWTH_KB:
                self.alive = False

    def _answering(self) -> bool:
        return bool(self.nr_conns > len(self.keepalived_conns))

    def _begin_watch(self) -> None:
        self.quiet_since, self.cpu_then = time.monotonic(), time.process_time()


def _largest_size() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
