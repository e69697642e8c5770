import pytest

from evaluation.cost_grid import cost_grid
from evaluation.costs import Costs
from tests.evaluation.scoring.samples import CARD, COSTS, numbered_card


def grid(costs, card=CARD):
    return cost_grid(Costs.model_validate(costs), card, card.questions[0])


def test_the_flagging_threshold_weighs_a_false_alarm_against_a_miss():
    thresholds = {row.title: row.flagging.threshold for row in grid(COSTS).rows[:-1]}
    assert thresholds["Security"] == pytest.approx(0.077, abs=5e-4)
    assert thresholds["outage"] == pytest.approx(10 / 70)
    assert thresholds["billing"] == 0.5


def test_free_mistakes_imply_no_flagging_threshold():
    assert grid({"abstain": 1, "wrong": 0}).rows[0].flagging.threshold is None


def test_the_grid_follows_the_first_matching_rule_and_leaves_out_the_call():
    assert [[cell.wrong for cell in row.cells] for row in grid(COSTS).rows] == [
        [None, 6, 10, 6, 10],
        [6, None, 10, 6, 10],
        [60, 60, None, 60, 60],
        [6, 6, 10, None, 10],
        [120, 120, 120, 120, None],
        [6, 6, 10, 6, 10],
    ]


def test_on_a_long_card_labels_that_are_priced_alike_share_a_row():
    rules = [{"truth": "40", "cost": 90}, {"answer": ["5", "6"], "cost": 12}]
    found = grid({"abstain": 1, "wrong": 4, "rules": rules}, numbered_card(77))
    assert {row.title: [cell.wrong for cell in row.cells] for row in found.rows} == {
        "40": [None, 90, 90],
        "5, 6": [4, 12, 4],
        "0 and 73 more": [4, 12, 4],
        "Out of scope": [4, 12, 4],
    }
