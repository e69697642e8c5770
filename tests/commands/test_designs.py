"""A comparison from the command line."""

import json

from tests.support.designed import NO_WORSE, erring, import_pool, label_all, predictions
from tests.support.team import table

POOL = range(1, 201)


def test_a_comparison_from_two_files_to_the_exit_status(team, goldgate, tmp_path):
    def run(*args, status=0):
        done = goldgate.execute([*map(str, args), "--json"], tmp_path)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)

    import_pool(team, POOL)
    for name, wrong in (("new", ()), ("old", range(1, 21))):
        (tmp_path / f"{name}.csv").write_bytes(table(predictions(erring(POOL, wrong)))[1].read())
        assert run("design", "predictions", "routing", tmp_path / f"{name}.csv")["covered"] == 200
    pair = "routing", "--by", "comparison", "--candidate", "new", "--against"
    assert "The latest are: old, new." in run("design", "preview", *pair, "older", status=2)["error"]["message"]
    assert run("design", "preview", *pair, "old")["recommended"] == "design"
    assert run("design", "start", *pair, "old", "--size", 10)["strata"][0]["share"] == 0.1
    assert run("design", "more", "routing", 1, "--size", 5)["size"] == 5
    label_all(team)
    assert run("design", "show", "routing", 1)["strata"][0]["settled"] == 15

    assert run("freeze", "routing", "v1")["test"] == 15
    (tmp_path / "plan.json").write_text(json.dumps(NO_WORSE))
    judge = "evaluate", "routing", "v1", "--plan", tmp_path / "plan.json", "--predictions", tmp_path / "new.csv"
    found = run(*judge, "--against", tmp_path / "old.csv")
    assert (found["verdict"], round(found["criteria"][0]["value"], 9)) == ("PASS", 0.1)
    assert "that comparison only" in run(*judge, "--against", tmp_path / "new.csv", status=2)["error"]["message"]
