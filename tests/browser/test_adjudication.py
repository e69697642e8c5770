"""Deciding disputes on the adjudication screen."""

import re

from playwright.sync_api import expect

from labeling.models import Decision
from tests.browser.workbench import MARKUP, Screen
from tests.support.team import TWO_QUESTIONS, Team


def dispute(team, tickets, first="billing", second="outage"):
    team.import_tickets(tickets)
    team.start_round()
    team.label(team.a, first)
    team.label(team.b, second)


def adjudicate(page_of, team, query=""):
    return Screen(page_of(team.lead), team.url("adjudicate") + query)


def decisions():
    return {each.ticket.text: (each.labels["queue"], each.cause) for each in Decision.objects.all()}


def test_disputes_are_decided_with_three_keys_each(page_of, team):
    dispute(team, 9)
    screen = adjudicate(page_of, team)
    expect(screen["progress"]).to_have_text("9 disputes for you")
    ways = [("1", "l", "billing", "slip"), ("ArrowRight", "g", "outage", "gap"), ("2", "a", "outage", "ambiguous")]

    expected = {screen.answer(mark, key): (label, cause) for mark, key, label, cause in ways * 3}

    expect(screen["idle-title"]).to_have_text("No dispute waits for you here")
    assert len(expected) == 9
    assert decisions() == expected


def test_text_and_judgments_are_shown_as_typed_and_without_names(page_of, team):
    team.import_tickets([{"id": 1, "text": MARKUP}])
    team.start_round()
    team.submit(team.a, team.leases(team.a)[0], ["billing", "security"], note="<b>odd</b>", unsure=True)
    team.label(team.b, "outage")
    screen = adjudicate(page_of, team)

    assert screen.text() == MARKUP
    expect(screen["opinions"]).to_contain_text("Security also marked Billing")
    expect(screen["opinions"]).to_contain_text("Unsure<b>odd</b>")
    assert "agent-" not in screen.page.content()
    expect(screen["nobody-left"]).to_be_visible()
    expect(screen["another"]).to_be_disabled()


def test_a_decision_needs_a_fitting_cause_and_overruling_needs_a_note(page_of, team):
    dispute(team, 1)
    screen = adjudicate(page_of, team)
    screen.answer("0")
    expect(screen["complaint"]).to_have_text("Choose the cause.")
    screen.answer("w")
    expect(screen["complaint"]).to_contain_text("choose another cause")
    screen.answer("l")
    expect(screen["complaint"]).to_contain_text("overruling everyone")
    screen.page.keyboard.type("An advert.")
    screen.press("Control+Enter")
    screen.saved()

    assert decisions() == {"Ticket 1": ("out_of_scope", "slip")}
    assert Decision.objects.get().note == "An advert."


def test_a_question_that_is_not_in_dispute_comes_marked(page_of):
    team = Team(TWO_QUESTIONS, "two")
    dispute(team, 1, {"queue": ["outage"], "urgency": ["low"]}, {"queue": ["outage"], "urgency": ["high"]})
    screen = adjudicate(page_of, team)
    screen.answer("2", "l")
    screen.saved()
    assert Decision.objects.get().labels == {"queue": "outage", "urgency": "high"}


def test_a_lead_passes_over_one_dispute_and_sends_another_out_for_a_judgment(page_of, team):
    dispute(team, 2)
    third = team.add("agent-c")
    screen = adjudicate(page_of, team)
    passed = screen.text()
    screen.press("s")
    sent_out = screen.text()
    screen.press("m")

    expect(screen["idle-title"]).to_have_text("1 dispute still open")
    assert [lease.ticket.text for lease in team.leases(third)] == [sent_out]
    screen.press("r")
    assert screen.text() == passed


def test_another_leads_decision_stands_and_the_conflict_is_shown(page_of, team):
    dispute(team, 1)
    screen = adjudicate(page_of, team)
    screen.text()
    team.decide(1, "outage", lead=team.add("lead-2", "lead"))

    screen.answer("1", "g")

    expect(screen["refusals"]).to_contain_text("lead-2 decided this ticket after you opened it")
    assert decisions() == {"Ticket 1": ("outage", "slip")}


def test_a_lead_is_told_of_the_disputes_that_they_labeled(page_of, team):
    team.import_tickets(1)
    team.start_round()
    team.label(team.lead, "billing")
    team.label(team.a, "outage")
    screen = adjudicate(page_of, team)
    expect(screen["own"]).to_be_visible()

    team.add("lead-2", "lead")
    screen.page.reload()
    expect(screen["idle-text"]).to_have_text("Waiting for another lead, because you labeled them: 1.")


def test_a_confused_pair_brings_only_its_disputes(page_of, team):
    dispute(team, 3, second=lambda text: "security" if text == "Ticket 2" else "outage")
    screen = adjudicate(page_of, team, "?question=queue&first=billing&second=security")
    assert screen.answer("3", "l") == "Ticket 2"
    expect(screen["idle-title"]).to_have_text("No dispute waits for you here")


def test_identical_texts_are_decided_at_once(page_of, team):
    team.import_tickets([{"id": n, "text": "Same words"} for n in (1, 2)])
    team.settle({1: "billing", 2: "outage"})
    screen = adjudicate(page_of, team, "?identical=1")
    screen.answer("2", "l")
    screen.saved()
    assert [team.ticket(n).result.labels for n in (1, 2)] == [{"queue": "outage"}] * 2


def test_one_settled_ticket_is_decided_again_and_leads_back_to_its_page(page_of, team):
    dispute(team, 2)
    team.decide(2, "billing")
    ticket = team.ticket(2).pk
    screen = adjudicate(page_of, team, f"?ticket={ticket}")
    assert (screen.text(), screen.marked()) == ("Ticket 2", ["Billing"])

    screen.answer("2", "g")

    expect(screen.page).to_have_url(re.compile(f"{team.url('ticket', ticket)}$"))
    assert team.ticket(2).result.labels == {"queue": "outage"}


def test_an_address_that_names_no_pair_or_ticket_is_refused(team):
    client = team.client(team.lead)
    queries = ["ticket=x", "question=queue", "question=mood&first=a&second=b", "question=queue&first=a&second=b"]
    assert [client.get(f"{team.url('adjudicate')}?{query}").status_code for query in queries] == [400, 400, 400, 404]
