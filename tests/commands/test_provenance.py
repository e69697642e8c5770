import hashlib
import json

from tests.support.inconclusive import inconclusive
from tests.support.scored import floor


def test_the_command_adds_to_a_provenance_and_says_what_is_missing(goldgate, team, tmp_path):
    def provenance(*words):
        return goldgate.execute(["provenance", "routing", *map(str, words), "--json"], None)

    def missing(*words):
        return json.loads(provenance(1, *words).stdout)["missing"]

    run = inconclusive(team, plan=floor(0.9, provenance=["model_hash", "parameters"]))
    model, file = tmp_path / "model.bin", tmp_path / "about.yaml"
    model.write_bytes(b"weights")
    file.write_text("parameters:\n  C: 4.0\n  ngrams: [1, 2]\n")

    assert missing() == ["model_hash", "parameters"]
    assert missing(file) == ["model_hash"]
    assert missing("--model", model) == []
    assert team.sign(run).content["provenance"][0]["value"] == hashlib.sha256(b"weights").hexdigest()
    assert missing(file, "--replace") == ["model_hash"]
    assert provenance(2).returncode == 2
