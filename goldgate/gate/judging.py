"""Having a server judge a candidate, and waiting for its scorecard."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any

from evaluation.plan import Plan
from evaluation.provenance import Provenance
from goldgate.gate.client import Client, Outage
from workspace.errors import Forbidden, Refusal

OUTAGE_SECONDS = 120
FIRST_PAUSE, LONGEST_PAUSE = 0.05, 2.0


@dataclass(frozen=True)
class Judged:
    title: str
    page: str
    scorecard: dict[str, Any]
    result: dict[str, Any]  # the job's


async def judge(
    client: Client, plan: int | Path, fields: Mapping[str, Any], provenance: Path | None, seconds: int
) -> Judged:
    """`fields` are those of a new run, less its plan."""
    stated = provenance and Provenance.read_file(provenance)
    try:
        async with asyncio.timeout(seconds):
            job = await client.upload("runs/", {**fields, "plan": await _locked(client, plan)})
            result = await _patiently(partial(_result, client, job["id"]))
            address = f"runs/{result['run']}/"
            if stated:
                await _patiently(partial(client.send, "PUT", f"{address}provenance/", stated.as_data()))
            run = await _patiently(partial(client.get, address))
            scorecard = await _patiently(partial(client.get, f"{address}scorecard/"))
    except TimeoutError:
        raise Refusal(f"There was no verdict within {seconds:,} s. The server may still finish the run.") from None
    if scorecard["verdict"] != result["verdict"]:
        raise Refusal("The server gave two different verdicts for one run.")
    title = f"{run['candidate']['name']} on {run['gold_set']} ({run['split']})"
    return Judged(title, client.page(f"scorecards/{run['number']}/"), scorecard, result)


async def _locked(client: Client, plan: int | Path) -> int:
    """Asking first means that a wrong address or token is found out before a large file is sent."""
    if isinstance(plan, int):
        return int((await client.get(f"plans/{plan}/"))["number"])
    document = Plan.read_file(plan)
    same = (await client.get("plans/", digest=document.digest()))["results"]
    try:
        return int((same[0] if same else await client.send("POST", "plans/", document.as_data()))["number"])
    except Forbidden:
        raise Forbidden(f"{plan.name} differs from every locked plan, and only a lead can lock it.") from None


async def _result(client: Client, job: int) -> Any:
    """None while a worker has the job, or will soon."""
    now = await client.get(f"jobs/{job}/")
    if now["state"] == "failed":
        raise Refusal.from_json({"error": now["error"]})
    if now["no_worker"]:
        raise Outage("The server has no worker to run the job. Its operator starts one with `goldgate worker`.")
    return now["result"] if now["state"] == "done" else None


async def _patiently(ask: Callable[[], Awaitable[Any]]) -> Any:
    """Asks until there is an answer, through any outage that is brief."""
    pause, last_heard = FIRST_PAUSE, monotonic()
    while True:
        try:
            if (answer := await ask()) is not None:
                return answer
            last_heard = monotonic()
        except Outage:
            if monotonic() - last_heard > OUTAGE_SECONDS:
                raise
        await asyncio.sleep(pause)
        pause = min(pause * 1.3, LONGEST_PAUSE)
