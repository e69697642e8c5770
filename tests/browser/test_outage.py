import errno

from playwright.sync_api import expect

from labeling.actions import judgments
from tests.browser.workbench import label_screen, queues


def test_an_agent_is_told_of_a_full_disk_and_the_answer_is_stored_later(page_of, team, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    screen = label_screen(page_of, team)
    with monkeypatch.context() as full:
        full.setattr(judgments, "_store", no_room)
        text = screen.answer("1")
        expect(screen["offline"]).to_contain_text("The server's disk is full. Your answers are kept")

    screen.saved()
    assert queues(team.a) == {text: "billing"}
