"""The `goldgate` command.

Each command imports what it needs when it runs, so that `--help` does not wait for Django or NumPy.
"""

import click

from goldgate.cli import gold_sets, labeling, projects, serving
from goldgate.cli.output import Goldgate


@click.group(cls=Goldgate)
@click.version_option(package_name="goldgate", prog_name="goldgate")
def main() -> None:
    """Decide whether a ticket classifier may ship.

    Exit status: 0 done or PASS, 1 FAIL or a folder that does not verify, 2 refused, 3 INCONCLUSIVE.
    """


for command in (*serving.COMMANDS, *projects.COMMANDS, *labeling.COMMANDS, *gold_sets.COMMANDS):
    main.add_command(command)
