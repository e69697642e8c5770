"""Giving and correcting judgments on the labeling screen."""

import copy

from playwright.sync_api import expect

from labeling.actions.cards import publish_card
from labeling.actions.rounds import set_round_paused
from labeling.card import Card
from labeling.models import Assignment, Revision
from tests.browser.workbench import MARKUP, Screen, judgments, label_screen, queues
from tests.support.team import CARD, TWO_QUESTIONS, Team
from workspace.access import OPERATOR
from workspace.actions.projects import add_member, create_project
from workspace.models import Role


def test_marked_issues_show_their_label_the_reason_and_the_tie_break(page_of):
    card = copy.deepcopy(CARD)
    card["questions"][0]["tiebreaks"] = [{"between": ["billing", "security"], "rule": "An unknown charge is security."}]
    team = Team(card, "tie-breaks")
    screen = label_screen(page_of, team)
    screen.press("Enter")
    expect(screen["complaint"]).to_have_text("Mark a label first.")
    screen.press("2")
    expect(screen["guide"]).not_to_contain_text("unknown charge")
    screen.press("1", "3", "2")
    expect(screen["derived"]).to_have_text("Security Security outranks Billing")
    expect(screen["guide"]).to_contain_text("An unknown charge is security.")

    text = screen.answer()
    screen.saved()

    [(judged, judgment)] = judgments(team.a).items()
    assert (judged, judgment.issues) == (text, {"queue": ["billing", "security"]})
    assert judgment.seconds > 0
    assert screen.marked() == []
    expect(screen["progress"]).to_contain_text("1 today")


def test_out_of_scope_unsure_and_skip_are_three_different_things(page_of, team):
    screen = label_screen(page_of, team)
    screen.press("1", "0", "Enter")
    expect(screen["complaint"]).to_contain_text("Choose the reason")
    outside, unsure, skipped = screen.answer("r", "r"), screen.answer("u"), screen.text()
    screen.press("s")
    screen.saved()

    stored = {text: (each.labels, each.reason, each.unsure) for text, each in judgments(team.a).items()}
    assert stored == {outside: ({"queue": "out_of_scope"}, "Empty", False), unsure: ({}, "", True)}
    assert Assignment.objects.get(state="skipped").item.ticket.text == skipped


def test_tickets_are_shown_as_typed_with_their_flags_and_shown_columns(page_of, team):
    texts = [MARKUP, "", "word\n" * 400 + "end"]
    team.import_tickets([{"id": n, "text": text, "channel": "chat", "bot": "outage"} for n, text in enumerate(texts)])
    team.project.columns.filter(name="channel").update(shown=True)
    team.start_round()
    screen, flags = Screen(page_of(team.a), team.url("label")), {}
    for _ in texts:
        text = screen.text()
        flags[text] = screen["flag"].text_content()
        assert screen["columns"].inner_text().split() == ["channel", "chat"]
        expect(screen["submit"]).to_be_in_viewport(ratio=1)
        screen.answer("1")
    screen.saved()

    too_long = "This ticket is longer than the card's limit of 500 characters."
    assert flags == dict(zip(texts, ["", "This ticket is empty.", too_long], strict=True))


def test_several_questions_are_answered_in_turn(page_of):
    team = Team(TWO_QUESTIONS, "two")
    screen = label_screen(page_of, team)
    in_order = screen.answer("1", "2", "Enter", "1", "2")
    backwards = screen.answer("ArrowDown", "1", "3")
    screen.press("1", "Enter", "Enter")
    expect(screen["complaint"]).to_have_text("Still open: urgency")
    screen.saved()

    assert {text: judgment.issues for text, judgment in judgments(team.a).items()} == {
        in_order: {"queue": ["billing", "outage"], "urgency": ["high"]},
        backwards: {"queue": ["security"], "urgency": ["low"]},
    }


def test_a_tablet_labels_by_touch(page_of, team):
    screen = label_screen(page_of, team, has_touch=True, viewport={"width": 820, "height": 1180})
    text = screen.text()
    screen.page.locator(".choice", has_text="Outage").tap()
    screen["submit"].tap()
    screen.saved()
    assert queues(team.a) == {text: "outage"}


def test_a_slip_noticed_two_tickets_later_is_corrected_even_after_a_reload(page_of, team):
    screen = label_screen(page_of, team)
    slip, other = screen.answer("1"), screen.answer("2")
    screen.saved()
    screen.page.reload()
    expect(screen["back"]).to_be_enabled()
    current = screen.text()

    screen.press("2", "ArrowLeft", "ArrowLeft")
    assert (screen.text(), screen.marked()) == (slip, ["Billing"])
    screen.answer("Backspace", "3")
    screen.saved()

    assert (screen.text(), screen.marked()) == (current, ["Outage"])
    assert queues(team.a) == {slip: "security", other: "outage"}
    assert Revision.objects.get().labels == {"queue": "billing"}


def test_a_correction_that_comes_too_late_is_shown_until_it_is_dismissed(page_of, team):
    screen = label_screen(page_of, team, tickets=1)
    screen.answer("1")
    screen.saved()
    team.label(team.b, "outage")
    team.decide(1, "outage")

    screen.press("ArrowLeft", "3", "Enter")
    expect(screen["refusals"]).to_contain_text("Not stored: Security for “Ticket 1”")
    screen.page.reload()
    expect(screen["refusals"]).to_contain_text("your first answer stands")
    screen.press("x")

    screen.saved()
    assert queues(team.a) == {"Ticket 1": "billing"}


def test_a_changed_card_is_acknowledged_before_labeling_goes_on(page_of, team):
    screen = label_screen(page_of, team)
    card = copy.deepcopy(CARD)
    card["questions"][0]["labels"][0]["definition"] = "About invoices only."
    publish_card(team.lead, team.project, Card.from_data(card))

    earlier = screen.answer("1")
    screen.saved()
    on_screen = screen.answer("1")
    expect(screen["changes"]).to_contain_text("About money.")
    screen.saved()
    screen.page.reload()
    expect(screen["changes"]).to_contain_text("About invoices only.")
    screen.press("1", "Enter", "y")
    later = screen.answer("1")
    screen.saved()

    versions = {text: judgment.card.number for text, judgment in judgments(team.a).items()}
    assert versions == {earlier: 1, on_screen: 1, later: 2}


def test_an_empty_screen_says_why_and_keeps_looking(page_of, team):
    team.import_tickets(1)
    page = page_of(team.a)
    page.clock.install()
    screen = Screen(page, team.url("label"))
    expect(screen["idle-title"]).to_have_text("Nothing is left for you to label")

    number = team.start_round().number
    team.leases(team.b)
    team.leases(team.lead)
    page.clock.fast_forward(15_000)
    expect(screen["idle-title"]).to_have_text("Others hold the remaining tickets")

    set_round_paused(team.lead, team.project, number, True)
    page.clock.fast_forward(15_000)
    expect(screen["idle-title"]).to_have_text("The round is paused")


def test_a_project_without_a_card_says_what_comes_first(team):
    project = create_project(OPERATOR, "bare")
    add_member(OPERATOR, project, team.lead.username, Role.LEAD)
    for address in ("/projects/bare/label/", "/projects/bare/disputes/adjudicate/"):
        assert "Write the card" in team.client(team.lead).get(address).text
