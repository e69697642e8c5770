"""Prints each figure as it is measured, and then all of them as a Markdown table."""

import json
import os
import random
import shlex
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import TextIO

import click

from benchmarks.speed.agreement import time_alpha
from benchmarks.speed.files import Inputs, generate, public
from benchmarks.speed.installation import Figure, Site
from benchmarks.speed.walk import Walk, labeling_alone, walk
from tests.support.servers import Postgres

DATABASES = ("PostgreSQL", "SQLite")
SIZES = (1000, 100_000, 1_000_000)
LABELING_ALONE = 10_000  # to show whether a label's time grows with the project
BESIDE_PEERS = "100,000, PostgreSQL"

Figures = dict[tuple[str, str], dict[str, Figure]]  # by work and interface, and by column


def written(figure: Figure) -> str:
    seconds, megabytes, queries, remark = figure
    time = f"{seconds:,.2f} s" if seconds >= 1 else f"{1000 * seconds:.{int(seconds < 0.01)}f} ms" if seconds else ""
    parts = [time, megabytes and f"{megabytes:,} MB", queries and f"{queries:,} q", remark]
    return ", ".join(filter(None, parts))


def print_table(figures: Figures) -> None:
    columns = list(dict.fromkeys(column for row in figures.values() for column in row))
    click.echo(f"\n| Work | Through | {' | '.join(columns)} |\n|---|---|{'--:|' * len(columns)}")
    for (work, way), row in figures.items():
        click.echo(f"| {work} | {way} | {' | '.join(written(row[c]) if c in row else '' for c in columns)} |")


def print_beside_peers(figures: Figures, peers: dict[str, dict[str, float]]) -> None:
    click.echo("\n| Work | Through | Goldgate | Peers | Against the fastest |\n|---|---|--:|--:|--:|")
    for (work, way), row in figures.items():
        if work in peers and (own := row.get(BESIDE_PEERS)):
            theirs = ", ".join(f"{name} {written(Figure(seconds))}" for name, seconds in peers[work].items())
            click.echo(
                f"| {work} | {way} | {written(own)} | {theirs} | {min(peers[work].values()) / own.seconds:,.1f}× |"
            )


@click.command()
@click.option(
    "--tickets",
    "sizes",
    multiple=True,
    type=click.IntRange(1000),
    help=f"By default {', '.join(map(str, SIZES))}, and labeling alone at {LABELING_ALONE} on PostgreSQL.",
)
@click.option("--database", "databases", multiple=True, type=click.Choice(DATABASES, False), default=DATABASES)
@click.option("--seed", type=int, default=lambda: random.randrange(10**6), help="A fresh one by default.")
@click.option("--data", type=click.Path(exists=True, path_type=Path), envvar="GOLDGATE_TEST_DATA", help="Public data.")
@click.option("--peers", default="", help="A command that times other tools, and prints {work: {tool: seconds}}.")
@click.option("--json", "log", type=click.File("w", lazy=False), help="Also write each figure here, as a line of JSON.")
def main(
    sizes: tuple[int, ...], databases: tuple[str, ...], seed: int, data: Path | None, peers: str, log: TextIO | None
) -> None:
    """Time every feature on installations of its own. It starts its own PostgreSQL, and needs Linux."""
    click.echo(f"Seed {seed}", err=True)
    figures: Figures = defaultdict(dict)

    def note(work: str, way: str, column: str, figure: Figure) -> None:
        """Of a page that is opened at several stages, the slowest counts."""
        click.echo(f"{column:<22}{way:<9}{work:<52}{written(figure)}", err=True)
        if log:
            click.echo(json.dumps({"work": work, "through": way, "column": column} | figure._asdict()), log)
        figures[work, way][column] = max(figure, figures[work, way].get(column, figure), key=lambda each: each.seconds)

    def measure(name: str, inputs: Inputs, steps: Walk = walk, on: tuple[str, ...] = databases) -> None:
        for database in on:
            with tempfile.TemporaryDirectory() as folder, Postgres.running() as server:
                site = Site(Path(folder), server.url() if database == "PostgreSQL" else None)
                for work, way, figure in steps(site, inputs):
                    note(work, way, f"{name}, {database}", figure)

    with tempfile.TemporaryDirectory() as folder:
        for size in sizes or SIZES:
            measure(f"{size:,}", generate(Path(folder), size, seed))
        if not sizes and "PostgreSQL" in databases:
            measure(
                f"{LABELING_ALONE:,}", generate(Path(folder), LABELING_ALONE, seed), labeling_alone, ("PostgreSQL",)
            )
        for name, inputs in public(data.resolve(), Path(folder) / "plan.json") if data else ():
            measure(name, inputs)
    for work, figure in time_alpha(seed):
        note(work, "Python", BESIDE_PEERS, figure)
    print_table(figures)
    if peers:
        with Postgres.running() as server:
            theirs = subprocess.check_output(shlex.split(peers), env=os.environ | {"DATABASE_URL": server.url()})
        print_beside_peers(figures, json.loads(theirs))


if __name__ == "__main__":
    main()
