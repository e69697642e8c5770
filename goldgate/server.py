"""The production web server, which on the embedded stack also keeps a job worker running."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

from django.conf import settings
from django.db import connections
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.glogging import Logger

from goldgate.logs import log_what_python_would_print
from workspace.errors import Invalid

_THREADS = 4
_GRACE_SECONDS = 10
_MEMORY = "/dev/shm"


def listen(host: str, port: int) -> socket.socket:
    """Bound before anything is printed, so that a printed address works."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise Invalid(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port.") from None
    # Gunicorn sets this too late for a browser that connects at once, whose every page would then take 40 ms more.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    from workspace.web.proxy import is_own_path

    if is_own_path(path := settings.FORCE_SCRIPT_NAME or ""):  # It could not be told whether a proxy has stripped it.
        raise Invalid(f"GOLDGATE_URL cannot end in {path}, as Goldgate's own addresses start so. Choose another path.")
    host, port = listener.getsockname()[:2]
    local = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    if local not in settings.ALLOWED_HOSTS:
        settings.ALLOWED_HOSTS.append(local)
    return settings.PUBLIC_URL or f"http://{f'[{local}]' if ':' in local else local}:{port}"


def serve(listener: socket.socket, workers: int) -> None:
    log_what_python_would_print()
    connections.close_all()  # The workers are forked, and must not share one.
    options = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "worker_class": "goldgate.web_process.WebProcess",
        "threads": _THREADS,
        "keepalive": 30,
        "graceful_timeout": _GRACE_SECONDS,
        "preload_app": True,
        "loglevel": "warning",
        "logger_class": _Logger,
        "forwarded_allow_ips": "",  # Gunicorn would take the scheme and the path from any local sender's headers.
        "limit_request_line": 8190,  # What nginx lets through.
        # A worker whose heartbeat waits for a busy disk is killed.
        "worker_tmp_dir": _MEMORY if os.access(_MEMORY, os.W_OK) else None,
        "control_socket_disable": True,
    }
    (_Arbiter if settings.REDIS_URL else _ArbiterWithJobs)(_Application(options)).run()


class _Logger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        """Gunicorn's own handler would print the address of a request that fails."""
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True


class _Application(BaseApplication):  # type: ignore[misc]
    def __init__(self, options: dict[str, Any]) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        import_module(settings.ROOT_URLCONF)  # Before forking, so that the workers share the memory.
        return import_module("goldgate.wsgi").application


class _Arbiter(Arbiter):  # type: ignore[misc]
    # Gunicorn takes SIGHUP as an order to reload, and so would outlive the terminal that it was started in.
    SIGNALS = [signal.SIGINT, signal.SIGQUIT, signal.SIGTERM]

    def handle_int(self) -> None:
        self.handle_term()  # Lets the requests under way finish.


class _ArbiterWithJobs(_Arbiter):
    """Jobs get a process of their own, so that a long one never holds the interpreter that answers labelers."""

    jobs: subprocess.Popen[bytes] | None = None

    def manage_workers(self) -> None:
        super().manage_workers()
        if self.jobs is None or self.jobs.poll() is not None:
            command = [sys.executable, "-P", "-m", "goldgate", "worker", "--parent", str(os.getpid())]
            self.jobs = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)

    def stop(self, graceful: bool = True) -> None:
        if self.jobs:
            self.jobs.terminate()
        super().stop(graceful)
        if self.jobs:
            with suppress(subprocess.TimeoutExpired):
                self.jobs.wait(_GRACE_SECONDS)
            self.jobs.kill()
