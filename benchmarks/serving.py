"""How long labeling waits while large jobs run, and the memory of `goldgate serve` before and after them.

python -m benchmarks.serving
"""

import re
import time
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import click

from benchmarks.faults.people import Agent, Lead, Ledger
from benchmarks.faults.projects import AGENTS, LABELED
from benchmarks.faults.stacks import STACKS, Stack, started
from benchmarks.inputs import write_inputs

_THOUGHT_SECONDS = 0.1


def megabytes(stack: Stack) -> int:
    """Proportional set size, in which a page that processes share counts once."""
    maps = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in stack.processes())
    return sum(int(size) for text in maps for size in re.findall(r"^Pss: +(\d+)", text, re.MULTILINE)) // 1024


def keep_labeling(agent: Agent, waits: list[float]) -> None:
    while not agent.ledger.ended.wait(_THOUGHT_SECONDS):
        began = time.perf_counter()
        agent.judge()
        waits.append(time.perf_counter() - began)


@click.command()
@click.option("--stack", "name", type=click.Choice(list(STACKS)), default="embedded", show_default=True)
@click.option("--tickets", default=100_000, show_default=True)
@click.option("--idle", default=130, show_default=True, help="Seconds of rest before the last measurement.")
def main(name: str, tickets: int, idle: int) -> None:
    """Four simulated agents label in the project in which the jobs run."""
    with started(name) as stack:
        ledger, waits = Ledger(), []
        lead = Lead(stack.ports, stack.tokens["lead"], ledger, "lead")
        write_inputs(stack.folder, tickets, seed=1)
        plan = lead.call(f"projects/{LABELED}/plans/", {"criteria": [{"metric": "macro_f1", "at_least": 0.5}]})
        time.sleep(3)
        click.echo(f"Memory after the start: {megabytes(stack)} MB")
        lead.start_round(4_000)
        for person in AGENTS[:4]:
            agent = Agent(stack.ports, stack.tokens[person], ledger, person)
            agent.begin(partial(keep_labeling, agent, waits))

        def job(path: str, fields: dict[str, object], **files: str) -> None:
            texts = {field: (stack.folder / file).read_text() for field, file in files.items()}
            if (ended := lead.job(LABELED, path, fields, texts))["error"]:
                raise click.ClickException(ended["error"]["message"])

        run = {"gold_set": "v1", "plan": plan["number"], "split": "test"}
        for title, work in {
            "No job": partial(time.sleep, 5),
            "Import of tickets": partial(job, "imports/tickets/", {}, file="tickets.csv"),
            "Import of labels": partial(job, "imports/labels/", {"final": "human"}, file="final.csv"),
            "Freeze": partial(job, "gold-sets/", {"name": "v1", "agreed_only": True}),
            "Run": partial(job, "runs/", run, predictions="predictions.csv"),
        }.items():
            if title == "Run":  # The agents' own tickets have been frozen too.
                with (stack.folder / "predictions.csv").open("a") as file:
                    keys = stack.query("SELECT key FROM labeling_goldticket WHERE key LIKE '%.%'")
                    file.writelines(f"{key},billing,1\n" for (key,) in keys)
            waits.clear()
            began = time.monotonic()
            work()
            took, ms = time.monotonic() - began, [1000 * wait for wait in waits]
            click.echo(
                f"{title:<18}{took:5.1f} s{len(ms):5} judgments: median {median(ms):.0f} ms, "
                f"99th percentile {quantiles(ms, n=100, method='inclusive')[-1]:.0f} ms, longest {max(ms):.0f} ms"
            )
        for page in ("agreement/", "tickets/?words=nowhere", "runs/1/scorecard/") * 8:
            lead.call(f"projects/{LABELED}/{page}")
        ledger.ended.set()
        click.echo(f"Memory after the jobs: {megabytes(stack)} MB")
        time.sleep(idle)
        click.echo(f"Memory after {idle} idle seconds: {megabytes(stack)} MB")
        if trouble := ledger.findings:
            raise click.ClickException(trouble[0])


if __name__ == "__main__":
    main()
