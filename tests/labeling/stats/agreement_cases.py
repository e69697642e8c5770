"""Ways to write down ratings for the agreement tests."""

import csv

import numpy as np
from hypothesis import strategies as st

from labeling.stats.ratings import Ratings


def from_judgments(judgments, label_count=5, ordinal=False):
    tickets, raters, labels = np.array(judgments, dtype=np.int64).reshape(-1, 3).T
    return Ratings(tickets, raters, labels, label_count, ordinal)


def written(*people, label_count=5, ordinal=False):
    """One string for each person, with a digit for each ticket's label and a dot for a skip."""
    judgments = [
        (ticket, rater, int(label))
        for rater, answers in enumerate(people)
        for ticket, label in enumerate(answers)
        if label != "."
    ]
    return from_judgments(judgments, label_count, ordinal)


def published(path, ordinal=False):
    with path.open(encoding="utf-8") as file:
        rows = [(row["id"], row["rater"], row["label"]) for row in csv.DictReader(file)]
    tickets, raters, labels = (np.unique(column, return_inverse=True)[1] for column in np.array(rows).T)
    return Ratings(tickets, raters, labels, int(labels.max()) + 2, ordinal)


def simulated(rng, tickets, shares, slip, overlap=2, ordinal=False):
    """People give the true label or, with chance `slip`, a fresh draw. The true alpha is (1 - slip)^2."""
    truth = rng.choice(len(shares), (tickets, 1), p=shares)
    guesses = rng.choice(len(shares), (tickets, overlap), p=shares)
    labels = np.where(rng.random(guesses.shape) < slip, guesses, truth)
    ticket, rater = np.indices(labels.shape)
    return Ratings(ticket.ravel(), rater.ravel(), labels.ravel(), len(shares), ordinal)


def answers_by_ticket(ratings):
    answers = {}
    for ticket, rater, label in np.column_stack([ratings.tickets, ratings.raters, ratings.labels]).tolist():
        answers.setdefault(ticket, {})[rater] = label
    return list(answers.values())


@st.composite
def any_ratings(draw, ordinal=False):
    """Up to 12 tickets with uneven overlap, shuffled, under ids that lie close together or far apart."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    spacing = draw(st.sampled_from([1, 3, 10**17]))
    tickets, raters = np.nonzero(rng.random((draw(st.integers(1, 12)), draw(st.integers(2, 6)))) < 0.7)
    labels = rng.choice(5, len(tickets), p=rng.dirichlet(np.full(5, 0.8)))
    judgments = np.column_stack([tickets * spacing + 7, raters * spacing + 2, labels])
    return from_judgments(rng.permutation(judgments), ordinal=ordinal)
