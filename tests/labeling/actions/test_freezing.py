from collections import defaultdict

import pytest

from labeling.actions.cards import publish_card
from labeling.actions.exporting import export_to_folder
from labeling.card import Card
from labeling.goldset.folder import Contents
from labeling.queries.gold_versions import difference
from tests.support.team import CARD
from workspace.errors import Conflict, Invalid


def settled(team, rows):
    rows = [{"id": n, "text": f"Ticket {n}"} for n in rows] if isinstance(rows, range) else rows
    team.import_tickets(rows)
    team.settle({row["id"]: "billing" for row in rows})


def splits(gold):
    return dict(gold.tickets.values_list("key", "split"))


def test_open_disputes_refuse_the_freeze_unless_they_are_left_out_and_counted(team):
    team.import_tickets(5)
    rows = [(1, "billing", "billing"), (2, "billing", "outage")]
    team.import_labels([{"id": n, "rater": r, "label": label} for n, *both in rows for r, label in enumerate(both)])
    team.start_round(size=1)

    with pytest.raises(Conflict, match="1 dispute must be decided"):
        team.freeze()
    gold = team.freeze(agreed_only=True)

    assert splits(gold) == {"1": "test"}
    assert gold.facts["left_out"] == {
        "disputes": 1,
        "duplicates": 0,
        "seen_test": 0,
        "being_labeled": 1,
        "unlabeled": 2,
    }


@pytest.mark.parametrize(("share", "dev"), [(0, 0), (0.3, 30), (0.55, 55)])
def test_dev_gets_its_share(team, share, dev):
    settled(team, range(100))

    facts = team.freeze(dev_share=share).facts

    assert (facts["dev"], facts["test"]) == (dev, 100 - dev)


def test_identical_texts_count_once_or_share_a_split(team):
    settled(
        team,
        [
            {"id": f"{n}{copy}", "text": text}
            for n in range(20)
            for copy, text in (("a", f"Été {n}"), ("b", f" éTÉ  {n}"))
        ],
    )

    once, kept = splits(team.freeze("once")), splits(team.freeze("kept", keep_duplicates=True))

    assert sorted(once) == sorted(f"{n}a" for n in range(20))
    assert all(kept[f"{n}a"] == kept[f"{n}b"] for n in range(20))
    assert list(kept.values()).count("dev") == 12


def test_a_frozen_set_does_not_change_and_a_correction_is_a_new_version(team):
    settled(team, range(5))
    first = team.freeze()
    team.settle({1: "outage"})
    settled(team, range(5, 7))

    second = team.freeze("v2")

    assert first.tickets.get(key="1").labels == {"queue": "billing"}
    assert second.digest != first.digest
    changes = {name: sorted(row.key for row in rows) for name, rows in difference(first, second).items()}
    assert (changes["added"], changes["removed"], changes["relabeled"]) == (["5", "6"], [], ["1"])
    with pytest.raises(Conflict, match="already exists"):
        team.freeze()


def test_once_exported_a_ticket_and_its_twins_keep_their_split(team, tmp_path):
    settled(team, range(40))
    first = team.freeze(dev_share=0.5)
    export_to_folder(team.lead, first, Contents.INPUTS, tmp_path)
    settled(team, [{"id": f"twin {n}", "text": f"TICKET {n}"} for n in range(40)])

    later = splits(team.freeze("v2", dev_share=0, keep_duplicates=True, seed=9))

    assert all(later[key] == later[f"twin {key}"] == split for key, split in splits(first).items())


def test_a_set_that_was_never_used_binds_nothing_and_cannot_leak_later(team, tmp_path):
    settled(team, range(10))
    unused, used = team.freeze("unused"), team.freeze("used", dev_share=0)
    assert used.facts["dev"] == 0
    export_to_folder(team.lead, used, Contents.INPUTS, tmp_path / "used")

    with pytest.raises(Conflict, match="would leak the test"):
        export_to_folder(team.lead, unused, Contents.FULL, tmp_path / "unused")
    assert [path.name for path in tmp_path.iterdir()] == ["used"]


def test_a_fresh_test_holds_no_ticket_of_a_used_one(team, tmp_path):
    settled(team, range(10))
    first = team.freeze()
    export_to_folder(team.lead, first, Contents.FULL, tmp_path)
    settled(team, range(10, 20))

    fresh = splits(team.freeze("v2", fresh_test=True, dev_share=0))

    assert {key for key, split in fresh.items() if split == "test"} == {str(n) for n in range(10, 20)}


def test_pilot_tickets_and_card_examples_never_enter_the_test(team):
    team.import_tickets(2)
    team.start_round(pilot=True, agents_only=True)
    for agent in (team.a, team.b):
        team.label(agent, "billing")
    settled(team, range(3, 6))
    card = Card.from_data(CARD).as_data()
    card["questions"][0]["labels"][0]["examples"] = ["ticket 3"]
    publish_card(team.lead, team.project, Card.from_data(card))

    assert splits(team.freeze(dev_share=0)) == {"1": "dev", "2": "dev", "3": "dev", "4": "test", "5": "test"}


def test_by_date_the_newest_tickets_are_the_test(team):
    settled(team, [{"id": day, "text": f"Ticket {day}", "date": f"2026-05-{day:02}"} for day in range(10, 0, -1)])

    by_date = splits(team.freeze(split_by="date"))

    assert sorted(key for key, split in by_date.items() if split == "dev") == ["1", "2", "3"]
    settled(team, range(11, 12))
    with pytest.raises(Invalid, match="1 ticket without one"):
        team.freeze("v2", split_by="date")


def test_by_group_a_customer_stays_in_one_split_with_whoever_wrote_the_same_text(team):
    rows = [{"id": n, "text": f"Ticket {n}", "customer": f"c{n % 20}"} for n in range(100)]
    rows += [{"id": 100 + n, "text": f"Ticket {n}", "customer": f"c{n + 10}"} for n in range(10)]
    settled(team, rows)

    by_group = splits(team.freeze(split_by="group", group_column="customer", keep_duplicates=True))

    linked = defaultdict(set)
    for row in rows:
        linked[int(row["customer"][1:]) % 10].add(by_group[str(row["id"])])
    assert sorted(map(sorted, linked.values())) == [["dev"]] * 3 + [["test"]] * 7


def test_there_must_be_something_to_test(team):
    team.import_tickets(1)

    with pytest.raises(Conflict, match="No settled ticket"):
        team.freeze()
    with pytest.raises(Invalid, match="dev share"):
        team.freeze(dev_share=30)


def test_an_example_stays_out_of_the_test_without_its_subject_and_after_its_removal(team):
    settled(team, [{"id": n, "subject": "Help", "text": f"Ticket {n}"} for n in (1, 2)])
    card = Card.from_data(CARD).as_data()
    card["questions"][0]["labels"][0]["examples"] = ["Ticket 1"]
    for version in (card, CARD):
        publish_card(team.lead, team.project, Card.from_data(version))

    assert splits(team.freeze(dev_share=0)) == {"1": "dev", "2": "test"}
    card["questions"][0]["labels"][0]["examples"] = ["Ticket 2"]
    with pytest.raises(Invalid, match="text of a test ticket"):
        publish_card(team.lead, team.project, Card.from_data(card))


@pytest.mark.parametrize("method", [{"split_by": "date"}, {"split_by": "group", "group_column": "customer"}])
def test_a_split_that_a_used_set_contradicts_is_refused(team, tmp_path, method):
    settled(team, [{"id": n, "text": f"T {n}", "date": f"2026-05-{n:02}", "customer": n % 3} for n in range(1, 30)])
    export_to_folder(team.lead, team.freeze(), Contents.INPUTS, tmp_path)

    with pytest.raises(Invalid, match="splits that contradict it"):
        team.freeze("v2", **method)


def test_by_date_newer_tickets_never_enter_dev_behind_a_used_test(team, tmp_path):
    days = [{"id": day, "text": f"Ticket {day}", "date": f"2026-05-{day:02}"} for day in range(1, 31)]
    settled(team, days[:10])
    export_to_folder(team.lead, team.freeze(split_by="date"), Contents.INPUTS, tmp_path)
    settled(team, days)

    later = splits(team.freeze("v2", split_by="date"))

    assert sorted(key for key, split in later.items() if split == "dev") == ["1", "2", "3"]
    assert team.project.jobs.filter(kind="freeze").last().result["notes"][0].startswith("Dev holds 10% of the tickets")


def test_a_set_reports_alpha_for_each_card_version_and_leads_with_the_fullest(team, tmp_path):
    def judge(pairs, first):
        rows = [(n, rater, label) for n, pair in enumerate(pairs, first) for rater, label in enumerate(pair)]
        team.import_labels([dict(zip(("id", "rater", "label"), row, strict=True)) for row in rows])

    settled(team, range(6))
    judge([("billing", "outage"), ("outage", "billing")] * 2, 0)
    publish_card(team.lead, team.project, Card.from_data(CARD | {"task": "Route it well."}))
    judge([("billing", "billing"), ("outage", "outage")], 4)
    gold = team.freeze()
    export_to_folder(team.lead, gold, Contents.FULL, tmp_path)

    # Eight labels, half of each kind, and no pair agrees: 1 - 7 * 8 / 32.
    assert gold.facts["agreement"]["alpha"]["queue"]["value"] == pytest.approx(-0.75)
    readme = (tmp_path / "README.md").read_text()
    assert "version 1, the blind judgments on 4 of" in readme
    assert "version 2, the blind judgments on 2 of" in readme
