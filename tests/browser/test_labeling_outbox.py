"""No answer is lost, doubled or misplaced, whatever happens to the network, the sign-in or the tab."""

from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone
from django.utils.crypto import get_random_string
from playwright.sync_api import expect

from labeling.models import Assignment, Judgment, Revision
from labeling.queue import PREFETCH
from tests.browser.workbench import DIGITS, Screen, label_screen, queues

JUDGMENT = "**/judgment/"


def right_label(text):
    return list(DIGITS)[int(text.split()[1]) % 3]


def label_rightly(screen, count):
    for _ in range(count):
        screen.press(DIGITS[right_label(screen.text())], "Enter")


def sign_in(screen, team, user):
    """As another tab would, which also changes the CSRF token."""
    session = team.client(user).cookies[settings.SESSION_COOKIE_NAME]
    cookies = {session.key: session.value, settings.CSRF_COOKIE_NAME: get_random_string(32)}
    origin = screen.page.evaluate("location.origin")
    screen.page.context.add_cookies([{"name": name, "value": value, "url": origin} for name, value in cookies.items()])


def test_fifty_tickets_at_full_speed_survive_a_cut_network(page_of, team):
    screen = label_screen(page_of, team, tickets=50)
    label_rightly(screen, 22)
    screen.saved()

    screen.page.context.set_offline(True)
    label_rightly(screen, PREFETCH)
    expect(screen["saved"]).to_have_text(f"{PREFETCH} unsaved")
    expect(screen["offline"]).to_be_visible()
    screen.press("1", "2", "3", "Enter", "s")  # No ticket is on screen.
    screen.page.context.set_offline(False)
    label_rightly(screen, 28 - PREFETCH)

    expect(screen["idle-title"]).to_have_text("Nothing is left for you to label")
    screen.saved()
    assert queues(team.a) == {f"Ticket {n}": right_label(f"Ticket {n}") for n in range(1, 51)}
    assert not Revision.objects.exists()


def test_answers_outlive_a_failing_server_and_a_reload_without_their_tickets(page_of, team):
    screen = label_screen(page_of, team)
    screen.page.route(JUDGMENT, lambda route: route.fulfill(status=502, body="Bad gateway"))
    first, second = screen.answer("1"), screen.answer("2")
    screen.press("ArrowLeft", "3", "Enter")
    screen.page.reload()
    expect(screen["saved"]).to_have_text("3 unsaved")
    assert screen.text() not in (first, second)
    kept = screen.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert "billing" in kept
    assert "Ticket" not in kept

    screen.page.unroute(JUDGMENT)
    screen.saved()
    assert queues(team.a) == {first: "billing", second: "security"}


def test_an_answer_whose_reply_was_lost_is_stored_once(page_of, team):
    screen = label_screen(page_of, team)
    screen.page.route(JUDGMENT, lambda route: (route.fetch(), route.abort()), times=1)
    text = screen.answer("1")
    screen.saved()
    assert queues(team.a) == {text: "billing"}
    assert (Judgment.objects.count(), Revision.objects.count()) == (1, 0)


def test_an_answer_waits_for_its_own_author_to_sign_in_again(page_of, team):
    screen = label_screen(page_of, team)
    Session.objects.all().delete()
    text = screen.answer("2")
    expect(screen["signed-out"]).to_be_visible()

    sign_in(screen, team, team.b)
    for _ in range(2):  # The second try shows that the first did not give the answer up.
        screen.page.wait_for_event("response", lambda reply: reply.status == 403)
    expect(screen["saved"]).to_have_text("1 unsaved")

    sign_in(screen, team, team.a)
    screen.saved()
    assert queues(team.a) == {text: "outage"}
    expect(screen["signed-out"]).to_be_hidden()


def test_an_answer_on_a_lost_lease_is_refused_in_plain_sight(page_of, team):
    screen = label_screen(page_of, team, tickets=1)
    team.label(team.lead, "billing")
    Assignment.objects.filter(user=team.a).update(expires_at=timezone.now())
    team.label(team.b, "billing")

    screen.answer("2")

    expect(screen["refusals"]).to_contain_text("the ticket went to someone else")
    expect(screen["saved"]).to_have_text("1 not stored")
    assert queues(team.a) == {}


def test_a_second_tab_moves_on_from_a_ticket_answered_in_the_first(page_of, team):
    first = label_screen(page_of, team)
    second = Screen(first.page.context.new_page(), first.page.url)
    assert second.text() == first.text()
    second.press("3")

    answered = first.answer("1")
    expect(second["text"]).not_to_have_text(answered)
    following = second.answer("2")
    second.saved()

    assert queues(team.a) == {answered: "billing", following: "outage"}


def test_a_second_browser_cannot_overwrite_an_answer_unawares(page_of, team):
    first = label_screen(page_of, team)
    second = Screen(page_of(team.a), team.url("label"))
    assert second.text() == first.text()
    text = first.answer("1")
    first.saved()

    second.answer("2")

    expect(second["refusals"]).to_contain_text("already judged this ticket")
    assert queues(team.a) == {text: "billing"}
