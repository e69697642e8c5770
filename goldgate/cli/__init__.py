"""The `goldgate` command.

Each command imports what it needs when it runs, so that `--help` does not wait for Django or NumPy.
"""

import atexit
import gc
import os

import click

from goldgate.cli import (
    backups,
    designs,
    endpoints,
    erasure,
    evaluation,
    exports,
    gate,
    gold_sets,
    imports,
    labeling,
    projects,
    provenance,
    ruler,
    serving,
)
from goldgate.cli.output import Goldgate


@click.group(cls=Goldgate)
@click.version_option(package_name="goldgate", prog_name="goldgate")
def main() -> None:
    """Decide whether a ticket classifier may ship.

    Exit status: 0 done or PASS, 1 FAIL or a folder that does not verify, 2 refused, 3 INCONCLUSIVE.
    """
    # A third of a short command went on searching freshly imported modules for garbage, most of it at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # The arrays are too small to gain from threads, which spin on the cores that answer labelers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


for module in (
    serving,
    projects,
    imports,
    labeling,
    designs,
    gold_sets,
    exports,
    evaluation,
    endpoints,
    gate,
    ruler,
    provenance,
    erasure,
    backups,
):
    for command in module.COMMANDS:
        main.add_command(command)
