import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError

import psycopg
import pytest
import redis

from tests.commands.examples import Example, counts
from tests.stacks.compose import Stack
from tests.stacks.visitor import signed_in_lead
from tests.support.installation import Installation
from tests.support.servers import Redis, wait_until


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

    example.freeze(["billing"] * 39 + ["outage"])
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


def test_the_stack_outlasts_a_late_worker_its_death_an_emptied_redis_and_a_crash_of_postgresql(stack, tmp_path):
    stack.up("redis", "web")
    example = Example(stack.goldgate, tmp_path)
    lead = signed_in_lead(stack.goldgate, stack.url)
    page = lead.upload_tickets(example.tickets_file(3))
    assert "No worker" in lead.open(page)[0]

    with pytest.raises(HTTPError, match="503"):
        lead.open("/ready/")

    with psycopg.connect(stack.postgres.url("goldgate")) as blocker:
        blocker.execute("LOCK workspace_auditevent IN SHARE MODE")  # Holds the job in its last transaction.
        stack.up("worker")
        wait_until(lambda: stack.query("SELECT 1 FROM pg_locks WHERE NOT granted"))
        ((holder,),) = stack.query("SELECT split_part(worker, ':', 2)::int FROM workspace_job")
        assert holder in stack.running["worker"].processes()
        os.kill(holder, signal.SIGKILL)
        with redis.Redis.from_url(stack.goldgate.env["REDIS_URL"]) as broker:
            broker.flushall()
    stack.query("UPDATE workspace_job SET heartbeat_at = now() - interval '30 s' RETURNING id")
    wait_until(lambda: states(stack) == ["done"])
    assert stack.query("SELECT tries, (SELECT count(*) FROM labeling_ticket) FROM workspace_job") == [(2, 3)]
    assert stack.query("SELECT count(*) FROM workspace_auditevent WHERE action = 'imported tickets'") == [(1,)]
    wait_until(lambda: json.loads(lead.open("/health/")[0]) == {"database": True, "worker": True})
    lead.open("/ready/")

    stack.postgres.stop()
    assert not stack.healthy("web")
    with pytest.raises(HTTPError, match="503") as refused:
        lead.open("/")
    assert "The database does not answer." in refused.value.read().decode()
    stack.postgres.start()
    lead.upload_tickets(example.tickets_file(5))
    wait_until(lambda: states(stack) == ["done", "done"])
    assert stack.query("SELECT count(*) FROM labeling_ticket") == [(5,)]

    worker = stack.running["worker"]
    os.kill(worker.process.pid, signal.SIGKILL)
    wait_until(lambda: not worker.processes(), seconds=30)


def test_on_sigterm_a_request_is_finished_and_a_long_job_is_handed_back(stack, tmp_path):
    stack.up("redis", "web")
    example, lead = Example(stack.goldgate, tmp_path), signed_in_lead(stack.goldgate, stack.url)
    lead.upload_tickets(example.tickets_file(3))
    web = stack.running["web"]

    with psycopg.connect(stack.postgres.url("goldgate")) as blocker, ThreadPoolExecutor() as pool:
        blocker.execute("LOCK labeling_ticket")
        stack.up("worker")
        worker, page = stack.running["worker"], pool.submit(lead.open, "/projects/p/tickets/")
        wait_until(lambda: stack.query("SELECT count(*) FROM pg_locks WHERE NOT granted") == [(2,)])

        os.killpg(worker.process.pid, signal.SIGTERM)  # systemd signals every process.
        assert (worker.process.wait(60), states(stack)) == (0, ["queued"])
        web.process.terminate()
        wait_until(lambda: len(web.processes()) == 2)  # The idle web process has gone.
        blocker.rollback()

        assert page.result()[1] == "/projects/p/tickets/"
    assert web.process.wait(60) == 0


def test_a_worker_goes_on_after_redis_died_during_an_acknowledgement(postgres, tmp_path):
    url = postgres.new_database("acknowledgement")
    with Redis.running() as broker, psycopg.connect(url) as database:
        goldgate = Installation(tmp_path, {"DATABASE_URL": url, "REDIS_URL": broker.url()})
        goldgate.run("worker", "--check", status=2)
        database.execute("LOCK workspace_worker")  # The first sweep waits, and the second is fetched ahead.
        with goldgate.started("worker", "--concurrency", 1) as worker, redis.Redis.from_url(broker.url()) as client:
            wait_until(lambda: client.llen("goldgate") and client.hlen("goldgate.unacked"))
            broker.stop()
            database.rollback()
            wait_until(lambda: "Couldn't ack" in worker.stderr)
            database.autocommit = True
            database.execute("DELETE FROM workspace_worker")
            broker.start()

            for _ in range(2):  # The sweep that was fetched ahead may account for one.
                wait_until(lambda: database.execute("DELETE FROM workspace_worker").rowcount)
