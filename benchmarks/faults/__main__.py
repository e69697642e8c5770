"""python -m benchmarks.faults"""

import json
import sys
import time
from typing import TextIO

import click

from benchmarks.faults.checks import findings
from benchmarks.faults.run import Run
from benchmarks.faults.stacks import STACKS, started


@click.command()
@click.option("--stack", "names", type=click.Choice(list(STACKS)), multiple=True, help="By default both.")
@click.option("--kills", type=click.IntRange(1), default=50, show_default=True, help="At least, on each stack.")
@click.option("--judgments", type=click.IntRange(100), default=10_000, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--log", type=click.File("w"), help="Keep the servers' logs in this file.")
@click.option("--json", "as_json", is_flag=True)
def main(names: tuple[str, ...], kills: int, judgments: int, seed: int, log: TextIO | None, as_json: bool) -> None:
    """Kill servers that this command starts, while simulated agents label. Exit status 1 on any finding."""
    if judgments < 10 * kills:
        raise click.UsageError("Ask for at least ten judgments a kill, so that each kill meets some.")
    reports = {}
    for name in names or STACKS:
        with started(name) as stack:
            run, began = Run(stack, seed, hurry=False), time.monotonic()
            run.go(kills, judgments)
            seconds = round(time.monotonic() - began)
            reports[name] = run.figures() | {"seconds": seconds, "findings": findings(stack, run.ledger)}
            if log:
                log.write(stack.log())
        if not as_json:
            click.echo("\n  ".join([name, *(f"{key.replace('_', ' ')}: {n}" for key, n in reports[name].items())]))
    if as_json:
        click.echo(json.dumps(reports))
    sys.exit(any(report["findings"] for report in reports.values()))


main()
