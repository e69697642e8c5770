from tests.support.api import Api, upload
from tests.support.designed import erring, import_pool, predictions, true_label
from tests.support.scored import floor, frozen, predicted


def test_a_comparison_goes_from_the_pool_s_predictions_to_a_verdict(team):
    keys = range(1, 101)
    import_pool(team, keys)
    lead, engineer = Api(team.lead), Api(team.add("engineer", "engineer"))
    for name, wrong in (("new", ()), ("old", keys[:30])):
        engineer.result(
            engineer.form("pool-predictions/", predictions=upload(predictions(erring(keys, wrong))), name=name)
        )
    choice = {"by": "comparison", "candidate": "new", "against": "old"}

    assert lead.post("designs/preview/", choice)["population"] == 100
    assert lead.post("designs/", choice | {"size": 15, "seed": 1}, 201)["design"] == 1
    assert lead.post("designs/1/rounds/", {"size": 5}, 201)["number"] == 2
    for agent in (team.a, team.b):
        labeled = team.label(agent, true_label)
    lead.result(lead.post("gold-sets/", {"name": "v1", "design": 1}))

    assert max(int(text.split()[0]) for text in labeled) <= 30
    assert sum(stratum["settled"] for stratum in lead.get("designs/")["results"][0]["strata"]) == 20
    assert lead.result(lead.post("designs/1/judge/", status=202))["verdict"] == "PASS"


def test_an_inconclusive_run_is_topped_up(team):
    labels = ["billing", "outage"] * 5
    team.evaluate(frozen(team, labels), floor(0.9), predicted(labels))
    import_pool(team, range(11, 21))

    new = Api(team.lead).post("runs/1/top-up/", {"size": 4}, 201)

    assert (new["kind"], new["size"]) == ("top-up", 4)
