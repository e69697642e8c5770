import csv
import json
import random

import numpy as np
import pytest

from labeling.actions.exporting import export_to_folder
from labeling.goldset.folder import Contents
from tests.labeling.actions.test_freezing import settled, splits
from tests.labeling.test_similar import brute_force, from_a_template


def worded(numbers, ending="", **columns):
    """For each number a text of its own, which an ending leaves near-identical."""
    return [
        {"id": f"{n}{ending}", "text": f"{random.Random(n).getrandbits(160):x} {ending}"}
        | {name: value(n) for name, value in columns.items()}
        for n in numbers
    ]


def export(team, gold, folder):
    export_to_folder(team.lead, gold, Contents.FULL, folder)
    return json.loads((folder / "manifest.json").read_text())


def test_no_near_identical_pair_of_banking77_is_parted(team, public_data, tmp_path):
    with (public_data / "banking77" / "tickets.csv").open(newline="") as file:
        settled(team, [{"id": row["id"], "text": row["text"]} for row in csv.DictReader(file)])

    gold = team.freeze()

    texts, where = map(list, zip(*gold.tickets.values_list("text", "split"), strict=True))
    alike = brute_force(texts, texts) & ~np.eye(len(texts), dtype=bool)
    first, second = np.nonzero(alike)
    assert len(first) > 30
    assert [where[n] for n in first] == [where[n] for n in second]
    assert {where[n] for n in first} == {"dev", "test"}
    assert gold.facts["dev"] == round(0.3 * 3079)
    together = int(alike.any(axis=1).sum())
    assert export(team, gold, tmp_path)["near_identical"] == {"together": together, "apart": 0, "form_letters": 0}
    assert f"{together} tickets with near-identical" in team.client(team.lead).get(team.url("gold_set", 1)).text


@pytest.mark.parametrize("fresh_test", [False, True])
def test_a_rewording_follows_an_exported_ticket_even_one_that_is_left_out(team, tmp_path, fresh_test):
    settled(team, worded(range(20)))
    first = team.freeze(dev_share=0.5)
    export(team, first, tmp_path)
    settled(team, worded(range(20), "pls"))

    later = splits(team.freeze("v2", dev_share=0.9, seed=5, fresh_test=fresh_test))

    assert {key: later[f"{key}pls"] for key in splits(first)} == splits(first)


def test_a_rewording_of_a_pilot_stays_out_of_the_test_but_an_exported_one_stays_in(team, tmp_path):
    settled(team, worded([1]))
    export(team, team.freeze(dev_share=0), tmp_path)
    team.import_tickets(worded([1, 2], "pilot"))
    team.start_round(pilot=True, agents_only=True)
    for agent in (team.a, team.b):
        team.label(agent, "billing")
    settled(team, worded([1, 2, 3], "new"))

    gold = team.freeze("v2", dev_share=0)

    assert sorted(key for key, split in splits(gold).items() if split == "test") == ["1", "3new"]
    assert gold.facts["near_identical"] == {"together": 2, "apart": 3, "form_letters": 0}
    assert "stand in both splits (3 tickets)" in team.client(team.lead).get(team.url("gold_set", 2)).text


def test_by_group_a_rewording_joins_two_customers(team):
    settled(team, worded(range(20), customer=lambda n: n % 10) + worded(range(5), "pls", customer=lambda n: n + 5))

    where = splits(team.freeze(split_by="group", group_column="customer", dev_share=0.4))

    linked = [{split for key, split in where.items() if int(key.removesuffix("pls")) % 5 == n} for n in range(5)]
    assert sorted(map(sorted, linked)) == [["dev"]] * 2 + [["test"]] * 3


def test_by_date_a_rewording_is_as_old_as_its_original_in_every_version(team, tmp_path):
    settled(team, worded(range(1, 10), date="2026-05-{:02}".format) + worded([1], "pls", date=lambda n: "2026-06-01"))
    first = team.freeze(split_by="date")
    export(team, first, tmp_path)

    assert sorted(key for key, split in splits(first).items() if split == "dev") == ["1", "1pls", "2"]
    assert splits(team.freeze("v2", split_by="date")) == splits(first)


def test_form_letters_are_traffic_and_reach_both_splits(team):
    settled(team, [{"id": n, "text": text} for n, text in enumerate(from_a_template(30, filler=4))])

    facts = team.freeze().facts

    assert (facts["dev"], facts["near_identical"]["form_letters"]) == (9, 30)
    assert "form letters" in team.project.jobs.get(kind="freeze").result["notes"][0]


def test_the_preview_is_what_the_freeze_gives_and_follows_new_tickets(team):
    def preview(**changes):
        form = {"name": "v1", "dev_percent": 50, "split_by": "hash"} | changes
        return team.client(team.lead).post(team.url("freeze_preview"), form)

    assert "No settled ticket" in preview().text
    settled(team, worded(range(6)))
    assert preview().context["facts"]["near_identical"]["together"] == 0
    settled(team, worded(range(4), "pls"))

    facts = preview().context["facts"]

    assert facts["near_identical"]["together"] == 8
    assert facts.items() <= team.freeze(dev_share=0.5).facts.items()
    assert "cannot be split by date" in preview(split_by="date").text
