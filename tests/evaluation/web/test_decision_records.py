import hashlib
import json
import re

import pytest
from markdown_it import MarkdownIt

from evaluation.actions.decisions import sign_record
from evaluation.queries.decisions import draft_of
from tests.support.challenges import challenge
from tests.support.inconclusive import answers, inconclusive, truth
from tests.support.scored import floor, frozen, read, words
from workspace.errors import Conflict, Forbidden, Invalid
from workspace.models import AuditEvent

MARKUP = "1. <script>alert(1)</script> | **bold** [link](http://example.com) `code` ~~gone~~ &amp; \\*\n\n# Title"
COSTS = {"unit": "minutes", "abstain": 2, "wrong": 8, "rules": [{"truth": "outage", "cost": 45}]}


def download(team, user, file_type, number=1):
    return read(team, user, "record_file", number, file_type)


def rendered(markdown):
    return MarkdownIt().enable(["table", "strikethrough"]).render(markdown)


def every_format(team, user):
    """The words that a reader meets in each, in order."""
    html = download(team, user, "html").partition("<body>")[2]
    return words(html), words(rendered(download(team, user, "md"))), download(team, user, "json")


def test_every_format_holds_every_word_of_the_record(team):
    plan = floor(0.9, costs=COSTS, on_pass="Route a tenth.")
    record = team.sign(inconclusive(team, plan=plan))
    html, markdown, data = every_format(team, team.lead)
    parts = json.loads(data)["record"]["sections"]
    cells = [cell for part in parts for row in (*part["facts"], *part["rows"], part["notes"]) for cell in row]

    expected = ["Route each ticket.", "Route a tenth.", "77 of 78", "93.1% to 99.97%", "Manual triage", "45"]
    assert {*expected, record.run.gold_set.digest, record.run.plan.digest, record.run.candidate.digest} <= set(cells)
    assert [cell for cell in cells if cell not in html or cell not in markdown] == []
    assert "Ship. The verdict is PASS." in words(read(team, team.lead, "record", 1))
    assert AuditEvent.objects.filter(action="downloaded a decision record").count() == 3


def test_the_record_accounts_for_tickets_that_fell_back(team):
    gold = inconclusive(team).gold_set
    rows = [row | {"latency_ms": 900 if row["id"] <= 12 else 50} for row in answers(range(1, 79))]
    team.sign(team.evaluate(gold, floor(0.97, deadline_ms=800), rows), ships=False)

    page = words(read(team, team.lead, "record", 1))

    assert "Deadline 800 ms. Fallback “Manual triage”." in page
    assert "other 12 tickets fell back" in page


def test_anyone_can_check_the_digest_from_the_json(team):
    team.sign(inconclusive(team), ships=False)

    for user in (team.lead, team.add("viewer", "viewer")):
        data = json.loads(download(team, user, "json"))
        canonical = json.dumps(data["record"], sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        assert hashlib.sha256(canonical.encode()).hexdigest() == data["digest"]


def test_an_override_needs_a_reason_and_says_so_at_the_top_of_every_format(team):
    run = inconclusive(team)
    for reason in ("", " \n", "."):
        with pytest.raises(Invalid, match="override, and needs a written reason"):
            team.sign(run, reason=reason)

    team.sign(run, reason="The contract ends on Friday.")

    for text in every_format(team, team.lead):
        assert re.match(r".{0,40}OVERRIDE: ship, although the verdict is INCONCLUSIVE.{0,20}The contract", text, re.S)
    assert "Override" in read(team, team.lead, "records")


def test_typed_text_stays_text_and_the_html_needs_no_other_file(team):
    run = inconclusive(team, plan=floor(0.97, on_inconclusive=MARKUP))
    team.project.candidates.update(name=MARKUP)
    run.refresh_from_db()
    team.sign(run, reason=MARKUP)

    markdown, html = rendered(download(team, team.lead, "md")), download(team, team.lead, "html")

    assert words(markdown).count(" ".join(MARKUP.split())) == 6
    assert not re.search(r"<(script|a|code|s|ol|em)\b", markdown)
    assert not re.search(r"<script|<link|<img|href=|url\(|@import", html)


def test_a_record_outlasts_renames_and_later_runs_and_is_superseded_not_replaced(team):
    run = inconclusive(team)
    team.sign(run, ships=False)
    before = json.loads(download(team, team.lead, "json"))

    team.project.candidates.update(name="Renamed")
    team.evaluate(run.gold_set, floor(0.97), answers(range(1, 79), ()))
    team.sign(run, reason="We accept the risk.")

    after, second = (json.loads(download(team, team.lead, "json", number)) for number in (1, 2))
    assert (after["record"], after["digest"]) == (before["record"], before["digest"])
    assert (before["superseded_by"], after["superseded_by"], second["record"]["supersedes"]) == (None, 2, 1)
    assert all("Record 2 has superseded this one." in text for text in every_format(team, team.lead))


def test_a_pass_that_was_put_in_doubt_says_so_at_signing_and_in_the_record(team):
    run = inconclusive(team, plan=floor(0.9))
    read_earlier = draft_of(run)
    team.settle({n: truth(n) for n in range(79, 99)})
    team.evaluate(team.freeze("v2", dev_share=0), floor(0.9), answers(range(1, 99), range(79, 99)))

    with pytest.raises(Conflict, match="since you opened the page"):
        sign_record(team.lead, run, ships=True, reason="", seal=read_earlier.seal)
    page = words(read(team, team.lead, "sign_record", 1))
    team.sign(run)

    assert (run.verdict, read_earlier.doubts) == ("PASS", [])
    for text in (page, *every_format(team, team.lead)):
        assert "Run 2 judged a candidate of the same name on “v2”: FAIL" in text
        assert "have since had 2 attempts" in text
        assert "newer gold set, “v2”" in text


def test_sending_the_form_twice_signs_once(team):
    form = {"decision": "hold", "seal": draft_of(inconclusive(team)).seal}

    replies = [team.client(team.lead).post(team.url("sign_record", 1), form).status_code for _ in range(2)]

    assert (replies, team.project.records.count()) == ([302, 200], 1)


def test_only_a_lead_signs_and_only_a_run_on_test(team):
    run = inconclusive(team, dev_share=0.5)
    on_dev = team.evaluate(run.gold_set, floor(0.97), answers(range(1, 79)), "dev")

    with pytest.raises(Conflict, match="cannot be signed"):
        sign_record(team.lead, on_dev, ships=False, reason="", seal="")
    with pytest.raises(Forbidden):
        sign_record(team.add("engineer", "engineer"), run, ships=False, reason="", seal=draft_of(run).seal)
    assert "Sign a decision" in read(team, team.lead, "scorecard", 1)
    assert "Sign a decision" not in read(team, team.lead, "scorecard", 2)


@pytest.mark.parametrize("role", ["engineer", "viewer"])
def test_withheld_counts_stay_out_of_every_format_and_cannot_be_tried_against_the_digest(team, role):
    plan = {"criteria": [{"metric": "recall", "label": "outage", "at_least": 0.9}]}
    record = team.sign(inconclusive(team, 24, plan=plan, wrong=(4,)), ships=False)
    reader = team.add(role, role)

    assert all("5 of 6" in text and "83.3%" in text for text in every_format(team, team.lead))
    for text in (*every_format(team, reader), read(team, reader, "record", 1)):
        assert not re.search(r"5 of 6|83\.3|0\.8333", text)
        assert record.content["salt"] not in text
        assert f"The full record is {record.digest}" in text


def test_a_record_that_was_altered_in_the_database_is_refused(team):
    record = team.sign(inconclusive(team), ships=False)
    team.project.records.update(content=record.content | {"decision": "ship"})

    assert team.client(team.lead).get(team.url("record", 1)).status_code == 409


def test_the_record_counts_the_mistakes_of_the_fallback_too(team):
    labels = ["billing"] * 32 + ["outage"] * 8
    rows = [{"id": n, "label": label, "latency_ms": 900 if n > 28 else 5} for n, label in enumerate(labels, 1)]
    rules = {"kind": "rules", "name": "Rules", "rules": [{"label": "billing", "keywords": ["ticket"]}]}
    team.sign(
        team.evaluate(frozen(team, labels), floor(0.5, deadline_ms=100, fallback="Rules", baselines=[rules]), rows)
    )

    assert "other 12 tickets fell back to “Rules”, which got 8 wrong." in read(team, team.lead, "record", 1)


def test_a_challenge_to_the_labels_is_a_doubt_until_there_is_a_newer_set(team):
    run = inconclusive(team, 20, plan=floor(0.5))
    challenge(team, run, whole=True)

    assert "Round 1 challenges this gold set's labels" in draft_of(run).doubts[0]
    team.freeze("v2", dev_share=0)
    assert ["newer gold set" in doubt for doubt in draft_of(run).doubts] == [True]
