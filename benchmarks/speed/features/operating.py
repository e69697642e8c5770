"""Starting servers, and backups."""

import time
from collections.abc import Iterator

from benchmarks.speed.installation import Figure, Site
from benchmarks.speed.interfaces.base import Row
from benchmarks.speed.interfaces.commands import Commands


def start(site: Site, work: str, *command: str) -> Iterator[Row]:
    """Until it answers."""
    began = time.perf_counter()
    with site.serving(*command):
        yield work, Commands.title, Figure(time.perf_counter() - began)


def idle(shell: Commands) -> Iterator[Row]:
    time.sleep(2)
    yield "An idle server, all processes", shell.title, Figure(0, shell.site.memory())
    yield from shell.step("Check the worker", command=lambda shell: shell.plain("worker", "--check"), alive=True)


def back_up(shell: Commands) -> Iterator[Row]:
    for work, words in {
        "Back up four projects": ("backup", "backup.zip"),
        "Check their backup": ("restore", "backup.zip", "--check"),
        "Restore them": ("restore", "backup.zip", "--replace"),
    }.items():
        yield work, shell.title, shell.plain(*words).having(projects=4).figure
