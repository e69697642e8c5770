"""Keyboards, held keys and type-ahead."""

import pytest
from playwright.sync_api import expect

from tests.browser.workbench import judgments, label_screen, queues
from tests.support.team import Team


@pytest.fixture
def long_list(transactional_db):
    # The name of label 1 begins those of labels 10 to 19.
    labels = [{"key": f"intent_number_{n}"} for n in range(1, 77)]
    labels.append({"key": "k77", "name": "Prélèvement", "aliases": ["direct debit"]})
    return Team({"task": "Name the intent.", "questions": [{"key": "queue", "labels": labels}]}, "long")


def test_digits_act_by_position_on_azerty_and_the_number_pad(page_of, team):
    screen = label_screen(page_of, team)
    devtools = screen.page.context.new_cdp_session(screen.page)
    expected = {}
    presses = [("&", "Digit1", "billing"), ("é", "Digit2", "outage"), ("PageDown", "Numpad3", "security")]
    for key, code, label in presses:
        expected[screen.text()] = label
        devtools.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code})
        screen.press("NumpadEnter")
    screen.saved()
    assert queues(team.a) == expected


def test_the_note_only_types(page_of, team):
    screen = label_screen(page_of, team)
    screen.press("2", "n")
    screen.page.keyboard.type("1 sun?\n0")
    text = screen.answer("Escape")
    screen.saved()

    judgment = judgments(team.a)[text]
    assert (judgment.issues, judgment.unsure, judgment.note) == ({"queue": ["outage"]}, False, "1 sun?\n0")
    expect(screen["note"]).to_have_value("")


def test_a_held_key_acts_once(page_of, team):
    screen = label_screen(page_of, team)
    first, keyboard = screen.text(), screen.page.keyboard
    for key in ("1", "Enter", "s", "n"):
        for _ in range(4):
            keyboard.down(key)
        keyboard.up(key)
    screen.saved()

    assert queues(team.a) == {first: "billing"}
    assert team.project.rounds.get().items.filter(assignments__state="skipped").count() == 1
    expect(screen["note"]).to_be_focused()
    expect(screen["note"]).to_have_value("")


def test_the_list_of_keys_takes_no_answers_and_can_make_keys_need_alt(page_of, team):
    screen = label_screen(page_of, team)
    screen.press("?", "1")
    screen["need-alt"].check()
    screen.press("Escape", "2", "Alt+3")
    assert screen.marked() == ["Security"]


def test_type_ahead_reaches_every_label_and_all_are_in_view(page_of, long_list):
    screen = label_screen(page_of, long_list)
    for number in range(1, 77):
        screen.press("i")
        screen.page.keyboard.insert_text(f"ntent number {number}")
        screen.press("Enter")
        assert screen.marked() == [f"intent_number_{number}"]
    assert screen.page.locator(".questions").evaluate("pane => pane.scrollHeight <= pane.clientHeight")
    expect(screen["submit"]).to_be_in_viewport(ratio=1)

    for typed in ("prelev", "k77", "debit"):
        screen.press("2")
        screen.page.keyboard.type(f"{typed}\n")
        assert screen.marked() == ["Prélèvement"]
    screen.page.keyboard.type("sun\n")
    expect(screen["complaint"]).to_have_text("No label matches.")
    screen.press("Escape")
    screen.page.keyboard.type("num 7")
    text = screen.answer("ArrowDown", "Enter", "Alt+u")
    screen.saved()

    [(judged, judgment)] = judgments(long_list.a).items()
    assert (judged, judgment.labels, judgment.unsure) == (text, {"queue": "intent_number_70"}, True)
