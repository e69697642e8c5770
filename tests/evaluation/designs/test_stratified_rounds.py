"""Drawing by strata, and what the frozen set then stands for."""

import json

import pytest

from evaluation.actions.attachments import Attachments
from evaluation.actions.designs import draw_more
from evaluation.actions.runs import request_run
from evaluation.examination.exported import ExportedGold, score_export
from evaluation.plan import Plan
from evaluation.queries.designs import described, find_design
from labeling.actions.rounds import close_round
from labeling.goldset.verify import read_folder
from labeling.models import Pool, Round, Stratum
from tests.support.designed import (
    begin,
    drawn,
    erring,
    import_pool,
    in_test,
    label_all,
    predictions,
    run_on,
    store,
    text,
    true_label,
    truth,
)
from tests.support.erasing import columns_holding, erase
from tests.support.exports import exported, import_gold_set
from tests.support.scored import floor, read, table_rows, words
from tests.support.team import Team, table
from workspace.errors import Conflict, Invalid
from workspace.jobs.runner import wait_for

POOL = range(1, 201)
CHAT = set(range(10, 201, 10))
BY_CHANNEL = {"column": "channel", "oversample": ("chat",), "factor": 9}


@pytest.fixture
def model(team):
    """Wrong on every chat ticket, which is a tenth of the pool, and on no other."""
    import_pool(team, POOL)
    return store(team, erring(POOL, CHAT), confidence=lambda key: 0.4 if key in CHAT else 0.9 + key / 10_000)


def half_chat(team, **options):
    begin(team, "slice", 24, **BY_CHANNEL)
    label_all(team)
    return team.freeze(**options)


def strata(team):
    return [
        (each["name"], each["population"], each["drawn"]) for each in described(find_design(team.project, 1))["strata"]
    ]


def test_rates_are_weighted_and_counts_raw_on_the_page_in_an_export_and_after_an_import(team, model, tmp_path):
    gold = half_chat(team)
    plan = floor(0.6, costs={"wrong": 10, "abstain": 1})
    run = run_on(team, gold, plan, model)
    (found,) = run.scorecard["criteria"]
    assert (found["value"], found["numerator"], found["denominator"]) == (pytest.approx(0.9), 12, 24)
    assert run.scorecard["questions"][0]["cost"]["value"] == pytest.approx(1)
    page = read(team, team.lead, "scorecard", run.number)
    assert "raw: 12 of 24" in words(page)
    assert table_rows(page, "data-slice")["all"].startswith("All tickets 12 90.0% 12 10.0%")
    assert "A weighted set" in read(team, team.lead, "gold_set", gold.number)

    folder = exported(team, gold, tmp_path / "set")
    rows = map(json.loads, (folder / "test.jsonl").read_text().splitlines())
    assert {(int(row["id"]) in CHAT, row["weight"]) for row in rows} == {(True, 20 / 12), (False, 180 / 12)}
    name, file = table(predictions(erring(POOL, CHAT)))
    offline = score_export(ExportedGold(read_folder(folder)), Plan.from_data(plan), "test", (file.read(), name), {})
    assert offline["criteria"] == run.scorecard["criteria"]

    other = Team(name="other")
    copy = import_gold_set(other, folder)
    assert other.evaluate(copy, plan, predictions(erring(POOL, CHAT))).scorecard["criteria"] == [found]
    with pytest.raises(Conflict, match="no random sample"):
        other.freeze("plain")


@pytest.mark.parametrize(
    ("by", "choice", "expected"),
    [
        ("slice", BY_CHANNEL, [("chat", 20, 20), ("mail", 180, 40)]),
        (
            "label",
            {"oversample": ("Security",), "factor": 2},
            [("security", 20, 11), ("outage", 100, 27), ("billing", 80, 22)],
        ),
        (
            "keywords",
            {"keywords": ("10", "20"), "factor": 2},
            [("The rule matches", 2, 2), ("The rule does not match", 198, 58)],
        ),
    ],
)
def test_each_way_divides_the_pool_and_samples_every_stratum(team, model, by, choice, expected):
    begin(team, by, 60, model, **choice)
    assert strata(team) == expected


def test_the_least_confident_are_drawn_most(team, model):
    begin(team, "confidence", 80, model)
    (name, *lowest), *others = strata(team)
    assert (name, lowest[0], [population for _, population, _ in others]) == ("Confidence 0 to 0.4", 20, [30, 50, 100])
    assert all(lowest[1] / 20 > 1.4 * count / population for _, population, count in others)


def test_labeling_holds_no_prediction_and_the_queue_gives_no_stratum_away(team, model):
    first = drawn(begin(team, "label", 60, model, oversample=("security",), factor=50))
    held = str([list(each.objects.values()) for each in (Pool, Stratum, Round)])
    assert "security" not in held
    places = [place for place, key in enumerate(first) if key in CHAT]
    assert len(places) == 20
    # Drawn and queued by one shuffle, the oversampled tickets would average the 45th place of 60.
    assert 22 < sum(places) / 20 < 37


def test_what_cannot_be_drawn_is_refused_and_leaves_nothing(team, model):
    partial = store(team, erring(range(1, 150), ()), "partial")
    plain = store(team, erring(POOL, ()), "plain")
    for reason, by, size, candidate, choice in (
        ("at least 20 tickets", "slice", 19, None, BY_CHANNEL),
        ("no prediction for 51 tickets", "label", 50, partial, {}),
        ("needs a “confidence”", "confidence", 50, plain, {}),
        ("needs a candidate", "confidence", 50, None, {}),
        ("is not a label", "label", 50, model, {"oversample": ("refunds",)}),
        ("not a slice column", "slice", 50, None, {"column": "text"}),
        ("No ticket of the pool has “fax”", "slice", 50, None, {"column": "channel", "oversample": ("fax",)}),
        ("one stratum", "keywords", 50, None, {"keywords": ("nowhere",)}),
    ):
        with pytest.raises((Invalid, Conflict), match=reason):
            begin(team, by, size, candidate, **choice)
    assert (team.project.pools.count(), team.project.rounds.count()) == (0, 0)
    with pytest.raises(Invalid, match="answers none of the 200"):
        store(team, {"x": "billing"})


def test_earlier_labels_give_the_dev_and_later_imports_stay_out_of_the_design(team):
    import_pool(team, POOL)
    team.settle({key: truth(key) for key in range(1, 41)})
    sample = set(drawn(begin(team, "slice", 24, **BY_CHANNEL)))
    import_pool(team, range(201, 401))
    sample |= set(drawn(draw_more(team.lead, team.project, 1, 6)))
    label_all(team)
    gold = team.freeze(dev_share=0.25)
    assert in_test(gold) == sample
    assert sample <= set(range(41, 201))
    assert (gold.facts["dev"], gold.facts["outside_sample"], gold.facts["design"]["population"]) == (10, 30, 160)
    assert "Freeze a new version" not in read(team, team.lead, "overview")
    # The 30 were left out, not spent: they are the test of a plain set.
    assert len(in_test(team.freeze("plain", design=0, dev_share=0.25)) - sample) == 30
    with pytest.raises(Invalid, match="Split at random"):
        team.freeze("grouped", split_by="group", group_column="channel")


@pytest.mark.parametrize(("keep", "population"), [(False, 200), (True, 260)])
def test_repeats_count_in_the_shares_only_if_they_are_kept(team, model, keep, population):
    team.import_tickets([{"id": n, "text": text(10), "channel": "chat"} for n in range(301, 361)])
    begin(team, "slice", 20, column="channel", keep_duplicates=keep)
    label_all(team)
    facts = team.freeze(keep_duplicates=not keep).facts
    assert (facts["design"]["population"], facts["test"], facts["options"]["keep_duplicates"]) == (population, 20, keep)


def test_a_stratum_without_enough_labels_refuses_the_freeze_until_more_are_drawn(team, model):
    first = begin(team, "slice", 24, **BY_CHANNEL)
    for agent in (team.a, team.b):
        for _ in range(4):
            lease = team.leases(agent)[0]
            team.submit(agent, lease, true_label(lease.ticket.text))
    close_round(team.lead, team.project, first.number)
    with pytest.raises(Conflict, match="needs 5 to stand for its share"):
        team.freeze()
    done = team.project.results.count()
    draw_more(team.lead, team.project, 1, 24 - done)
    label_all(team)
    assert [each["test"] for each in team.freeze().facts["design"]["strata"]] == [12, 12]


def test_labels_imported_for_part_of_the_remainder_cannot_pass_but_for_all_of_it_can(team, model):
    sample = in_test(half_chat(team))
    rest = sorted(set(POOL) - sample)
    team.settle({key: truth(key) for key in rest[:100]})
    run = run_on(team, team.freeze("part", design=0, dev_share=0), floor(0.5), model)
    assert run.verdict == "INCONCLUSIVE"
    assert "nothing says what they are a sample of" in run.scorecard["caveats"][0]

    team.settle({key: truth(key) for key in rest[100:]})
    whole = team.freeze("whole", design=0, dev_share=0)
    assert (in_test(whole), run_on(team, whole, floor(0.5), model).verdict) == (set(POOL), "PASS")


def test_a_fresh_test_that_drops_what_a_design_sought_out_cannot_pass(team):
    import_pool(team, range(1, 61))
    model = store(team, erring(range(1, 61), ()))
    begin(team, "slice", 16, **BY_CHANNEL)
    label_all(team)
    run_on(team, team.freeze(), floor(0.5), model)
    team.start_round()
    label_all(team)
    assert "an earlier design had sought out" in team.freeze("v2", fresh_test=True).facts["caveats"][0]


def test_a_round_closed_early_keeps_as_large_a_part_of_what_it_reused(team, model):
    half_chat(team)
    everything = team.start_round()
    for _ in range(44):
        team.submit(team.a, team.leases(team.a)[0], "billing")
    close_round(team.lead, team.project, everything.number)
    assert (everything.size, everything.reuses.count()) == (176, 6)


def test_erasure_leaves_no_slice_value_behind_and_the_design_goes_on(team):
    rows = [{"id": n, "text": text(n), "customer": "zebedee" if n <= 15 else "other"} for n in range(1, 61)]
    team.import_tickets(rows, slices=("customer",))
    begin(team, "slice", 24, column="customer", oversample=("zebedee",), factor=3)
    erase(team, "zebedee", column="customer")
    assert columns_holding("zebedee") == set()
    assert "(erased)" in read(team, team.lead, "design", 1)
    assert min(drawn(draw_more(team.lead, team.project, 1, 5))) > 15


def test_stability_is_refused_because_a_design_breaks_groups(team, model):
    plan = {"stability": {"group": "channel"}, "criteria": [{"metric": "flap_rate", "at_most": 0.5}]}
    with pytest.raises(Invalid, match="needs whole groups"):
        run_on(team, half_chat(team), plan, model)


def test_drift_is_measured_from_the_weighted_test(team, model):
    run = run_on(team, half_chat(team), floor(0.5), model)
    recent = table([{"id": key, "channel": "chat" if key % 10 == 0 else "mail"} for key in POOL])
    job = request_run(team.lead, run.gold_set, run.plan, "test", model, attached=Attachments(recent=recent))
    (check,) = team.project.runs.get(number=wait_for(job)["run"]).scorecard["drift"]["checks"]
    assert check["value"] < 0.01  # Half of the test is chat, which unweighted gives 0.88.
