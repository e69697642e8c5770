"""Challenging gold labels, and rescoring."""

from collections.abc import Iterator

from benchmarks.speed.agents import JUDGES, settle
from benchmarks.speed.files import Inputs, column
from benchmarks.speed.interfaces.base import Done, Interface, Row

ROUND = 2
_CHALLENGED = 50  # among as many controls


def challenge(way: Interface, inputs: Inputs) -> Iterator[Row]:
    """The simulated judges side with the candidate on half of the challenged tickets."""
    gold, predicted = column(inputs.final), column(inputs.predictions)
    doubted = [key for key in reversed(gold) if gold[key] != predicted[key]][:_CHALLENGED]
    size = len(doubted)
    for name in JUDGES:
        way.site.run("member", "add", way.project, name, "--role", "agent")
    yield from way.step(
        "Start a challenge",
        command=lambda shell: shell.run(
            "challenge start", 1, f"--controls={size}", *(f"--ticket={k}" for k in doubted)
        ),
        api=lambda api: api.write("runs/1/challenge/", {"tickets": doubted, "controls": size}),
        page=lambda pages: pages.write(
            "scorecards/1/challenge/", {"ticket": doubted, "controls": size}, says=f"{size} gold labels of v1"
        ),
        round=ROUND,
        challenged=size,
    )
    settle(way.site, way.project, gold | {key: predicted[key] for key in doubted[::2]})
    yield from way.step(
        "Show a challenge",
        command=lambda shell: shell.run("challenge show", ROUND),
        api=lambda api: api.read(f"challenges/{ROUND}/"),
        page=lambda pages: pages.read(f"rounds/{ROUND}/challenge/", says="What the judges found"),
        overturned=bool,
    )
    yield from way.step(
        "Finish a challenge",
        command=lambda shell: _with_count(shell.run("challenge finish", ROUND, "v2")),
        api=lambda api: _with_count(api.job(f"challenges/{ROUND}/finish/", {"name": "v2"})),
        page=lambda pages: _with_count(pages.job(f"rounds/{ROUND}/challenge/", {"name": "v2"})),
        rescored=bool,
        skipped=0,
    )


def _with_count(done: Done) -> Done:
    return done._replace(figure=done.figure._replace(remark=f"{done.result['rescored']} rescored"))


def rescore(way: Interface) -> Iterator[Row]:
    """One run has been made on v1 since v2 was frozen."""
    return way.step(
        "Rescore a run",
        command=lambda shell: shell.run("rescore", "v2"),
        api=lambda api: api.job("history/rescore/", {"gold_set": "v2"}),
        page=lambda pages: pages.job("scorecards/history/2/", {}, press="Rescore"),
        rescored=1,
    )
