from tests.support.api import Api
from tests.support.challenges import B, O, judge, scored


def test_a_challenge_corrects_a_gold_label_and_the_history_shows_both_results(team):
    truth = [B, O] * 10
    scored(team, [O, *truth[1:]], truth)
    lead, viewer = Api(team.lead), Api(team.add("viewer", "viewer"))

    started = lead.post("runs/1/challenge/", {"whole": True}, 201)
    judge(team, truth)
    overturned = lead.get(f"challenges/{started['round']}/")["overturned"]
    lead.result(lead.post(f"challenges/{started['round']}/finish/", {"name": "v2"}, 202))

    (row,) = viewer.get("history/", gold_set="v2")["results"]
    assert (started["challenged"], started["controls"], overturned["challenged"]["value"]) == (1, 19, 1)
    assert [each["metrics"]["accuracy"]["value"] for each in (row["before"], row)] == [0.95, 1]
    assert lead.result(lead.post("history/rescore/", {"gold_set": "v2"}))["rescored"] == 0
