import hashlib
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from evaluation.actions.decisions import sign_record
from evaluation.actions.provenance import give_provenance
from evaluation.provenance import Provenance
from evaluation.queries.decisions import draft_of
from tests.evaluation.web.test_decision_records import download, every_format
from tests.support.inconclusive import answers, inconclusive
from tests.support.scored import floor, read, words
from workspace.errors import Conflict, Invalid
from workspace.models import AuditEvent

HASH, OTHER = (hashlib.sha256(data).hexdigest() for data in (b"model", b"other"))
CHECKS = ["The rollback was tried", "Legal has read <it>"]
EVERYTHING = {
    "model_hash": HASH,
    "training_data_hash": OTHER,
    "schema_versions": "features: 3",
    "parameters": "C: 4",
    "prompt": "router-v2",
    "training_time": "2025-03-31",
}


def state(team, run, **given):
    give_provenance(team.lead, run, Provenance.from_data(given))


def sign(team, run, ticked, ships=True):
    return sign_record(team.lead, run, ships=ships, reason="Why not.", seal=draft_of(run).seal, ticked=ticked)


def test_nothing_is_signed_while_any_required_fact_is_missing(team):
    run = inconclusive(team, plan=floor(0.9, provenance=list(EVERYTHING)))
    for lacking in EVERYTHING:
        state(team, run, **EVERYTHING | {lacking: ""})
        for ships in (True, False):
            with pytest.raises(Conflict, match=f"stated: {lacking.replace('_', '.')}.$"):
                team.sign(run, ships, "An override does not help.")
    assert "Sign as" not in read(team, team.lead, "sign_record", 1)

    state(team, run, **EVERYTHING)
    team.sign(run)
    state(team, run, model_hash=OTHER)

    viewer = team.add("viewer", "viewer")
    assert all(value in text for text in every_format(team, viewer) for value in EVERYTHING.values())


def test_shipping_needs_every_check_and_holding_back_records_those_that_failed(team):
    run = inconclusive(team, plan=floor(0.9, checklist=CHECKS))
    with pytest.raises(Invalid, match="every manual check") as refusal:
        sign(team, run, [CHECKS[0], "Something else"])
    assert [str(problem) for problem in refusal.value.problems] == [CHECKS[1]]

    sign(team, run, CHECKS[:1], ships=False)
    form = {"decision": "ship", "seal": draft_of(run).seal, "ticked": [0, 1]}
    team.client(team.lead).post(team.url("sign_record", 1), form)

    assert "| The rollback was tried | Yes |\n| Legal has read \\<it\\> | No |" in download(team, team.lead, "md")
    shipped = json.loads(download(team, team.lead, "json", 2))["record"]
    assert shipped["checklist"] == [{"check": check, "ticked": True} for check in CHECKS]


def test_a_lead_signs_only_the_provenance_that_they_read(team):
    run = inconclusive(team, plan=floor(0.9))
    state(team, run, model_hash=HASH)
    seal = draft_of(run).seal
    state(team, run, model_hash=OTHER)

    with pytest.raises(Conflict, match="another provenance"):
        sign_record(team.lead, run, ships=True, reason="", seal=seal)


def test_dropping_a_requirement_after_a_test_result_is_hindsight(team):
    run = inconclusive(team, plan=floor(0.9, provenance=["model_hash"], checklist=CHECKS))

    again = team.evaluate(run.gold_set, floor(0.9, checklist=CHECKS[:1]), answers(range(1, 79)))

    caveats = " ".join(again.scorecard["caveats"])
    assert (run.verdict, again.verdict) == ("PASS", "INCONCLUSIVE")
    assert "model hash" in caveats
    assert CHECKS[1] in caveats


def test_an_engineer_states_it_by_form_or_file_and_a_viewer_only_reads(team):
    inconclusive(team, plan=floor(0.9, provenance=["model_hash", "prompt"]))
    engineer, viewer, url = team.add("engineer", "engineer"), team.add("viewer", "viewer"), team.url("provenance", 1)
    prompt = "Route it like this one: my card 4111 was stolen. " * 3
    file = SimpleUploadedFile("about.json", json.dumps({"Model hash": HASH.upper()}).encode())

    refused = team.client(engineer).post(url, {"model_hash": HASH[:12], "prompt": prompt})
    team.client(engineer).post(url, {"prompt": prompt, "file": file})

    assert "not a whole hash" in refused.text
    assert prompt.strip() in refused.text
    assert team.client(viewer).post(url, {"model_hash": OTHER}).status_code == 403
    assert url in read(team, viewer, "scorecard", 1)
    page = words(read(team, viewer, "provenance", 1))
    assert HASH in page
    assert hashlib.sha256(prompt.strip().encode()).hexdigest() in page
    assert "4111 was" not in page + str(list(AuditEvent.objects.values_list("details")))


def test_a_statement_never_hides_the_training_file_that_the_run_was_given(team):
    run = inconclusive(team, plan=floor(0.9, provenance=["training_data_hash"]))
    known = f"sha256:{HASH}"
    run.scorecard["training"] = {"digest": known}

    def values():
        return [entry.value for entry in draft_of(run).subject.provenance.entries]

    assert values() == [known]
    for same in (HASH, known):
        state(team, run, training_data_hash=same)
        assert values() == [known]
    state(team, run, training_data_hash=OTHER)
    assert values() == [known, OTHER]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"model_hash": "latest"}, "not a whole hash"),
        ({"model_hash": f"md5:{HASH}"}, "has 32 digits"),
        ({"model_hash": hashlib.sha256().hexdigest()}, "empty file"),
        ({"training_time": "03/04/2025"}, "like 2025-03-31"),
        ({"training_time": "2999-01-01"}, "future"),
        ({"modelhash": HASH}, "No such field"),
    ],
)
def test_a_statement_that_says_nothing_is_refused(given, cause):
    with pytest.raises(Invalid) as refusal:
        Provenance.from_data(given)
    assert cause in str(refusal.value.problems[0])
