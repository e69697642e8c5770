import zlib
from datetime import timedelta

import pytest
from django.utils import timezone

from evaluation.actions import endpoint_calls
from evaluation.models import Call
from evaluation.predictions import Predictions
from labeling.actions.ticket_import import request_ticket_import
from labeling.files.tickets import ColumnChoice
from tests.support.endpoints import BILLING, ask_for_run, register
from tests.support.scored import frozen
from tests.support.team import table
from workspace.errors import Conflict, Forbidden, Invalid, Refusal
from workspace.jobs.cancelling import cancel_job
from workspace.jobs.runner import run_waiting_jobs, sweep_and_run, wait_for
from workspace.models import AuditEvent, Job

TEXTS = sorted(f"Ticket {n}" for n in range(1, 21))
COSTS = {"wrong": 5, "abstain": 1}


class Killed(BaseException):
    """Nothing catches it, so the job's row stays as a killed worker leaves it."""


@pytest.fixture
def gold(team):
    return frozen(team, ["billing"] * 15 + ["outage"] * 5)


@pytest.fixture
def after_five_calls(monkeypatch):
    """Arranges for something to happen once, in the middle of the calls."""
    call_each = endpoint_calls.call_each

    def arrange(happen):
        once = [happen]

        def interrupted(caller, tickets, concurrency, keep, go_on):
            def keep_and_then(outcomes):
                keep(outcomes)
                if once and Call.objects.count() >= 5:
                    once.pop()()

            call_each(caller, tickets, concurrency, keep_and_then, go_on)

        monkeypatch.setattr(endpoint_calls, "call_each", interrupted)

    return arrange


def scored(team, job):
    return team.project.runs.get(number=wait_for(job)["run"])


def test_an_endpoint_gets_each_text_once_and_nothing_else_and_is_scored(team, gold, serve):
    server = serve()
    run = scored(team, ask_for_run(team, gold, register(team, server, concurrency=3)))

    assert sorted(server.tickets) == TEXTS
    assert {tuple(body) for _, body, _ in server.seen} == {("subject", "text"), ("text",)}
    assert (run.candidate.name, run.attempt, run.scorecard["criteria"][0]["value"]) == ("router 1", 1, 0.75)
    assert Predictions.from_bytes(bytes(run.candidate.predictions)).facts["concurrency"] == 3
    assert not Call.objects.exists()


def test_a_plan_that_tunes_calls_for_dev_too_and_a_dev_run_sends_no_test_ticket(team, serve):
    gold = frozen(team, ["billing"] * 20, dev_share=0.5)
    server = serve(lambda _: BILLING | {"confidence": 0.9})
    endpoint = register(team, server)
    scored(team, ask_for_run(team, gold, endpoint, "dev"))
    assert sorted(server.tickets) == sorted(gold.tickets.filter(split="dev").values_list("text", flat=True))

    server.seen.clear()
    scored(team, ask_for_run(team, gold, endpoint, threshold="tune", costs={"wrong": 5, "abstain": 1}))
    assert sorted(server.tickets) == TEXTS


def test_a_cancelled_run_resumes_without_calling_twice(team, gold, serve, after_five_calls):
    server = serve()
    endpoint = register(team, server)
    job = ask_for_run(team, gold, endpoint)
    after_five_calls(lambda: cancel_job(team.lead, job))
    with pytest.raises(Refusal, match="cancelled"):
        wait_for(job)
    assert 5 <= Call.objects.count() == len(server.tickets) < 20
    gold.refresh_from_db()
    assert (team.project.runs.count(), gold.used_at is None) == (0, False)

    assert scored(team, ask_for_run(team, gold, endpoint)).attempt == 1
    assert sorted(server.tickets) == TEXTS


def test_after_a_kill_only_the_calls_in_flight_are_made_again(team, gold, serve, after_five_calls):
    def kill():
        raise Killed

    server = serve()
    ask_for_run(team, gold, register(team, server, concurrency=2))
    after_five_calls(kill)
    with pytest.raises(Killed):
        run_waiting_jobs()
    kept = [f"Ticket {key}" for key in Call.objects.values_list("key", flat=True)]
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=1))
    sweep_and_run()

    assert team.project.runs.get().scorecard["slices"][0]["total"] == 20
    assert {server.tickets.count(text) for text in kept} == {1}
    assert len(server.tickets) <= 22


def test_a_run_gives_way_to_an_import_and_then_goes_on(team, gold, serve, after_five_calls):
    server, upload = serve(), table([{"id": "new", "text": "New"}])
    job = ask_for_run(team, gold, register(team, server))
    after_five_calls(lambda: request_ticket_import(team.lead, team.project, upload, ColumnChoice()))
    scored(team, job)

    last = list(AuditEvent.objects.order_by("pk").values_list("action", flat=True))[-3:]
    assert last == ["imported tickets", "began to send tickets to an endpoint", "scored a candidate"]
    assert sorted(server.tickets) == TEXTS


def test_calls_stop_for_someone_who_has_lost_the_role(team, gold, serve, after_five_calls):
    server = serve()
    job = ask_for_run(team, gold, register(team, server), user=team.add("eve", "engineer"))
    after_five_calls(lambda: team.add("eve", "viewer"))
    with pytest.raises(Forbidden):
        wait_for(job)
    assert len(server.tickets) < 20


def test_an_endpoint_that_is_down_fails_the_job_and_uses_no_attempt(team, gold, serve):
    server = serve()
    job = ask_for_run(team, gold, register(team, server))
    server.shutdown()
    server.socket.shutdown(2)  # Keeps the port from other processes, and refuses connections to it.
    with pytest.raises(Refusal, match=r"could not be reached.*no attempt was used"):
        wait_for(job)
    assert not team.project.runs.exists()


def test_a_refused_key_fails_the_job_before_a_ticket_is_sent_and_is_kept_nowhere(
    team, gold, serve, monkeypatch, caplog
):
    server = serve(lambda request: request.reply(401, {"error": f"Bad key: {request.headers['Authorization']}"}))
    monkeypatch.setenv("GOLDGATE_ENDPOINT_KEYS", f"{server.host}=sk-secret")
    caplog.set_level("DEBUG")
    with pytest.raises(Refusal, match="refused the key"):
        wait_for(ask_for_run(team, gold, register(team, server)))
    assert (server.tickets, server.seen[0][2]["Authorization"]) == ([], "Bearer sk-secret")
    assert "sk-secret" not in f"{list(Job.objects.values())}{list(AuditEvent.objects.values())}{caplog.text}"


def test_an_endpoint_that_answers_no_ticket_is_not_scored_as_all_fallback(team, gold, serve):
    server = serve(lambda request: request.reply(422) if request.text in TEXTS else BILLING)
    with pytest.raises(Refusal, match="No ticket got an answer: the endpoint answered HTTP 422"):
        wait_for(ask_for_run(team, gold, register(team, server)))
    assert (team.project.runs.count(), Call.objects.count()) == (0, 0)


def test_failures_in_an_outage_are_made_again_and_disclosed(team, gold, serve):
    server = serve(lambda request: request.reply(403) if server.tickets[3:] else BILLING)
    endpoint = register(team, server, concurrency=1)
    with pytest.raises(Refusal, match="wants a key"):
        wait_for(ask_for_run(team, gold, endpoint))
    server.answer = lambda _: BILLING
    assert wait_for(ask_for_run(team, gold, endpoint))["notes"] == [
        "Made again after an outage, and not counted: 5 failed calls."
    ]


def test_what_is_stored_holds_neither_a_ticket_nor_a_reply(team, gold, serve, after_five_calls):
    def echo(request):
        return request.reply(400, {"error": request.text}) if request.text.endswith("0") else {"label": request.text}

    stored = []
    after_five_calls(lambda: stored.extend(Call.objects.values()))
    run = scored(team, ask_for_run(team, gold, register(team, serve(echo), concurrency=1)))
    predictions = zlib.decompress(bytes(run.candidate.predictions).partition(b"\n")[2])
    assert stored
    assert "Ticket " not in f"{stored}{predictions}{list(Job.objects.values())}"


def test_the_worker_checks_the_host_again(team, gold, serve, monkeypatch):
    server = serve()
    job = ask_for_run(team, gold, register(team, server))
    monkeypatch.setenv("GOLDGATE_ENDPOINT_HOSTS", "")
    with pytest.raises(Invalid, match="may not be called"):
        wait_for(job)
    assert server.seen == []


@pytest.mark.parametrize("kind", ["json", "chat"])
def test_a_plan_that_needs_confidence_is_refused_before_any_ticket_is_sent(team, gold, serve, kind):
    server = serve()
    with pytest.raises(Invalid, match="needs a confidence"):
        wait_for(ask_for_run(team, gold, register(team, server, kind=kind, model="m"), threshold=0.5))
    assert server.tickets == []


def test_answers_that_one_plan_refuses_are_scored_under_another_without_new_calls(team, gold, serve):
    server = serve(lambda request: BILLING | {"confidence": None if request.text == "Ticket 7" else 0.9})
    endpoint = register(team, server)
    with pytest.raises(Invalid, match="kept for another plan"):
        wait_for(ask_for_run(team, gold, endpoint, threshold=0.5))
    assert scored(team, ask_for_run(team, gold, endpoint)).attempt == 1
    assert sorted(server.tickets) == TEXTS


def test_a_plan_that_needs_probabilities_is_refused_before_any_ticket_is_sent(team, gold, serve):
    server = serve(lambda _: BILLING | {"confidence": 0.9})
    with pytest.raises(Invalid, match="needs probabilities"):
        wait_for(ask_for_run(team, gold, register(team, server), threshold="least_cost", costs=COSTS))
    assert server.tickets == []


def test_calls_stop_at_the_first_answer_that_the_plan_cannot_use(team, gold, serve):
    server = serve(lambda request: BILLING if request.text in TEXTS else {"label": None})
    endpoint = register(team, server, concurrency=1)
    for _ in range(2):
        with pytest.raises(Invalid, match="needs probabilities"):
            wait_for(ask_for_run(team, gold, endpoint, threshold="least_cost", costs=COSTS))
    assert len(server.tickets) == 1


@pytest.mark.parametrize(
    ("plan", "lacking"),
    [
        ({"threshold": "tune", "costs": COSTS}, "needs dev tickets"),
        ({"criteria": [{"metric": "coverage", "slice": "region=north", "at_least": 0.5}]}, "no slice column “region”"),
    ],
)
def test_a_plan_that_needs_what_the_gold_set_lacks_is_refused_before_any_call(team, gold, serve, plan, lacking):
    server = serve(lambda _: BILLING | {"confidence": 0.9})
    with pytest.raises(Invalid, match=lacking):
        wait_for(ask_for_run(team, gold, register(team, server), **plan))
    assert server.seen == []


def test_on_a_larger_gold_set_only_the_new_tickets_are_sent_and_earlier_answers_stand(team, gold, serve):
    server = serve(lambda request: request.reply(422) if request.text == "Ticket 2" else BILLING)
    endpoint = register(team, server)
    scored(team, ask_for_run(team, gold, endpoint))
    larger = frozen(team, ["billing"] * 15 + ["outage"] * 10, "v2")
    server.seen.clear()
    server.answer = lambda _: {"label": "outage", "confidence": 0.9}

    run = scored(team, ask_for_run(team, larger, endpoint))

    assert sorted(server.tickets) == [f"Ticket {n}" for n in range(21, 26)]
    whole, calls = run.scorecard["slices"][0], run.scorecard["calls"]
    assert (run.attempt, whole["correct"], whole["wrong"], whole["fallback"]) == (2, 14 + 5, 5, 1)
    assert (calls["calls"], calls["failures"]) == (25, {"answered HTTP 422": 1})

    scored(team, ask_for_run(team, larger, endpoint))
    assert len(server.tickets) == 5 + 25


def test_another_version_of_an_endpoint_inherits_no_answers(team, gold, serve):
    server = serve()
    scored(team, ask_for_run(team, gold, register(team, server)))
    scored(team, ask_for_run(team, frozen(team, ["billing"] * 25, "v2"), register(team, server, version="2")))
    assert len(server.tickets) == 20 + 25


def test_asking_twice_for_one_run_gives_one_job(team, gold, serve):
    endpoint = register(team, serve())
    assert ask_for_run(team, gold, endpoint) == ask_for_run(team, gold, endpoint)
    with pytest.raises(Conflict, match="Somebody else"):
        ask_for_run(team, gold, endpoint, user=team.add("eve", "engineer"))


@pytest.mark.parametrize(("status", "verdict"), [(500, "FAIL"), (422, "PASS")])
def test_a_crash_on_a_ticket_without_a_subject_is_a_blocker_and_a_refusal_is_not(team, serve, status, verdict):
    server = serve(lambda request: BILLING if "subject" in request.body else request.reply(status))
    gold = frozen(team, ["billing"] * 19 + ["outage"])
    result = wait_for(ask_for_run(team, gold, register(team, server)))
    scorecard = team.project.runs.get().scorecard
    assert (scorecard["criteria"][0]["verdict"], scorecard["verdict"]) == ("PASS", verdict)
    assert f"the endpoint answered HTTP {status}." in str([scorecard["blockers"], result["notes"]])


@pytest.mark.parametrize(
    ("odd", "message"),
    [
        ({"billing": 0.5, "outage": 0.1, "security": 0.1}, "do not sum to 1"),
        ({"billing": 0.5, "refunds": 0.5}, "over the card's labels"),
        ({"billing": 0.5, "outage": 0.5}, "other labels in one call than in the next"),
    ],
)
def test_one_reply_with_bad_probabilities_refuses_the_run(team, serve, odd, message):
    usual = {"billing": 0.8, "outage": 0.1, "security": 0.1}
    server = serve(lambda request: {"probabilities": odd if request.text == "Ticket 2" else usual})
    with pytest.raises(Invalid, match=message):
        wait_for(ask_for_run(team, frozen(team, ["billing"] * 3), register(team, server)))
    assert not team.project.runs.exists()
