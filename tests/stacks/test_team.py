import os
import signal

import pytest

from tests.commands.examples import Example, counts
from tests.stacks.compose import Stack
from tests.stacks.visitor import signed_in_lead
from tests.support.servers import wait_until


@pytest.fixture
def stack(tmp_path):
    with Stack.without_services(tmp_path / "home") as stack:
        yield stack


def states(stack):
    return [state for (state,) in stack.query("SELECT state FROM workspace_job ORDER BY id")]


def test_the_compose_files_commands_send_jobs_through_postgresql_redis_and_celery(stack, tmp_path):
    assert [stack.healthy(name) for name in ("redis", "web", "worker")] == [False] * 3
    stack.up("redis")
    stack.up("web", "worker")
    example, worker = Example(stack.goldgate, tmp_path), stack.running["worker"]

    example.freeze(["billing"] * 40)
    scorecard = stack.goldgate.json(
        *example.evaluation(["billing"] * 39 + [""], {"metric": "accuracy", "at_least": 0.8})
    )

    assert (scorecard["verdict"], counts(scorecard, "all")) == ("PASS", (40, 39, 1, 0))
    jobs = stack.query("SELECT kind, split_part(worker, ':', 2)::int FROM workspace_job ORDER BY id")
    assert [kind for kind, _ in jobs] == ["import_tickets", "import_labels", "freeze", "evaluate"]
    assert {pid for _, pid in jobs} <= worker.processes().keys()

    # With Redis down the wake-up is lost, so only the sweep can find this job.
    lead = signed_in_lead(stack.goldgate, stack.url)
    stack.running["redis"].stop()
    lead.upload_tickets(example.tickets_file(45))
    assert "Redis cannot be reached" in stack.running["web"].stderr
    stack.up("redis")
    wait_until(lambda: states(stack) == ["done"] * 5)
    assert stack.query("SELECT count(*) FROM labeling_ticket") == [(45,)]
    assert "unregistered task" not in worker.stderr

    worker.stop()
    assert (worker.process.returncode, len(worker.stdout.splitlines())) == (0, 1)


def test_the_stack_outlasts_a_late_worker_and_a_crash_of_postgresql(stack, tmp_path):
    stack.up("redis", "web")
    example = Example(stack.goldgate, tmp_path)
    lead = signed_in_lead(stack.goldgate, stack.url)
    page = lead.upload_tickets(example.tickets_file(3))
    assert "No worker" in lead.open(page)[0]

    stack.up("worker")
    wait_until(lambda: states(stack) == ["done"])

    stack.postgres.stop()
    assert not stack.healthy("web")
    stack.postgres.start()
    lead.upload_tickets(example.tickets_file(5))
    wait_until(lambda: states(stack) == ["done", "done"])
    assert stack.query("SELECT count(*) FROM labeling_ticket") == [(5,)]

    worker = stack.running["worker"]
    os.kill(worker.process.pid, signal.SIGKILL)
    wait_until(lambda: not worker.processes(), seconds=30)
