import pytest

from labeling.traces import Traces

TEXT = "Hello, my name is Zoë Müller and my card ending 4111 was charged twice."
CHINESE = "我的名字是王小明我无法登录账户"


def traces(*values):
    renamed = {("who", value): f"(erased 1.{n})" for n, value in enumerate(values, 1)}
    return Traces([("Password reset please", TEXT), ("", CHINESE)], renamed, values)


@pytest.mark.parametrize(
    ("written", "left"),
    [
        ("She says: MY NAME is\nZoe\u0308 Müller, and my card! Odd.", "She says: (erased)! Odd."),
        ("my card ending 4111 was charged twice", "my card ending 4111 was charged twice"),
        (f"见{CHINESE[2:12]}等", "见(erased)等"),
        ("Ask <Ana@Example.com> or nana@example.com", "Ask <(erased)> or nana@example.com"),
    ],
)
def test_a_text_loses_passages_of_eight_words_and_whole_personal_values(written, left):
    assert traces("ana@example.com").from_text(written) == left


def test_a_short_text_is_sought_only_on_request():
    assert traces().from_text("A password reset, please") == "A password reset, please"
    assert traces().from_text("A password reset, please", short_texts=True) == "A (erased)"


def test_figures_names_and_other_slices_survive_a_value_that_looks_like_them():
    scorecard = {"split": "test", "cells": ["0.87", "1234", "who=Ana Silva"], "rows": [{"slice": "who=Ana Silva Jr"}]}

    assert traces("test", "0.87", "1234", "Ana Silva").from_data(scorecard) == scorecard | {
        "cells": ["0.87", "1234", "who=(erased 1.4)"]
    }
