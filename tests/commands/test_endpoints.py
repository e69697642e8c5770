import json

import pytest

from tests.commands.examples import counts, write_json


@pytest.fixture
def evaluation(example):
    example.freeze(["billing"] * 30 + ["outage"] * 10)
    plan = {"criteria": [{"metric": "accuracy", "at_least": 0.5}]}
    return "evaluate", "p", "v1", "--plan", write_json(example.folder / "plan.json", plan)


def test_the_newest_version_of_a_chat_endpoint_is_evaluated_unless_one_is_named(goldgate, evaluation, serve):
    def complete(request):
        return {"choices": [{"message": {"content": json.dumps({"queue": request.body["model"]})}}]}

    where = "--kind", "chat", "--url", serve(complete).url
    for version, model in enumerate(["outage", "billing"], 1):
        goldgate.run("endpoint", "add", "p", "llm", "--version", version, "--model", model, *where)

    assert counts(goldgate.json(*evaluation, "--endpoint", "llm"), "all") == (40, 40, 0, 10)
    older = goldgate.json(*evaluation, "--endpoint", "llm", "--endpoint-version", 1, status=1)
    assert (counts(older, "all"), older["attempt"]) == ((40, 40, 0, 30), 2)
    assert "Answers outside the label set: 0." in goldgate.run(*evaluation, "--endpoint", "llm", status=None).stdout


def test_exactly_one_known_candidate_must_be_named(goldgate, evaluation):
    assert "Give either" in goldgate.run(*evaluation, status=2).stderr
    assert "Give either" in goldgate.run(*evaluation, "--predictions", __file__, "--endpoint", "llm", status=2).stderr
    assert goldgate.json(*evaluation, "--endpoint", "llm", status=2)["error"]["code"] == "not_found"
