"""Driving the labeling and adjudication screens."""

from playwright.sync_api import expect

from labeling.models import Judgment

DIGITS = {"billing": "1", "outage": "2", "security": "3"}
MARKUP = '<div id=app>first\n\n  second "quoted" <script>alert(1)</script>'

expect.set_options(timeout=15_000)


class Screen:
    def __init__(self, page, address):
        self.page = page
        page.goto(address)

    def __getitem__(self, name):
        return self.page.locator(f"#{name}")

    def text(self):
        """Of the ticket on screen, once there is one."""
        self["stage"].wait_for()
        return self["text"].inner_text()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def answer(self, *keys):
        """Presses the keys and Enter on the next ticket, and gives its text."""
        text = self.text()
        self.press(*keys, "Enter")
        return text

    def marked(self):
        return self.page.locator(".choice[aria-pressed=true] .name").all_text_contents()

    def saved(self):
        expect(self["saved"]).to_have_text("All saved")


def label_screen(page_of, team, tickets=8, **options):
    """The first agent's screen, with the first ticket of a new round on it."""
    team.import_tickets(tickets)
    team.start_round()
    screen = Screen(page_of(team.a, **options), team.url("label"))
    screen.text()
    return screen


def judgments(user):
    """By the text of their ticket."""
    return {each.item.ticket.text: each for each in Judgment.objects.filter(rater=user.username)}


def queues(user):
    return {text: judgment.labels["queue"] for text, judgment in judgments(user).items()}
