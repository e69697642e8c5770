from benchmarks.challenge_bias import false_pass_rates


def test_a_second_look_at_errors_gives_false_passes_unless_the_blind_labels_must_pass_too():
    rates = false_pass_rates(tickets=1000, replays=400)

    assert rates["errors and controls, unguarded"] > 0.25
    assert rates["errors and controls"] <= rates["no challenge"] < 0.04
    assert rates["whole test, lead sides with the candidate"] < 0.04
    assert rates["whole test, lead sides with the candidate, unguarded"] > 0.04
