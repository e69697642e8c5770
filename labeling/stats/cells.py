"""Tickets collapsed into cells: those that got each label equally often are alike for agreement."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from labeling.stats.dirichlet import Floats
from labeling.stats.grouping import Ints, renumber, sum_by


@dataclass(frozen=True, eq=False)
class Cells:
    """A sparse table of cells by labels: each ticket of `cell[i]` got `label[i]` from `count[i]` people."""

    tickets: Ints
    cell: Ints
    label: Ints
    count: Ints
    label_count: int

    @classmethod
    def collapse(cls, tickets: Ints, labels: Ints, label_count: int) -> Self:
        """From one entry for each judgment, with the tickets numbered from 0 without gaps."""
        # A sum of random 64-bit numbers identifies a ticket's labels whatever their order, and needs no table
        # of tickets by labels. Among 100,000 cells, two collide about once in a billion times.
        marks = np.random.PCG64(0).random_raw(label_count).view(np.int64)
        signatures = sum_by(tickets, marks[labels], tickets.max(initial=-1) + 1)
        _, examples, ticket_counts = np.unique(signatures, return_index=True, return_counts=True)
        cell_of_example = np.full(len(signatures), -1)
        cell_of_example[examples] = np.arange(len(examples))
        cell = cell_of_example[tickets]
        kept = np.flatnonzero(cell >= 0)
        entries, positions = renumber(cell[kept] * label_count + labels[kept])
        cell, label = np.divmod(entries, label_count)
        return cls(ticket_counts, cell, label, np.bincount(positions), label_count)

    def patterns(self) -> Iterator[tuple[list[int], int]]:
        """For each cell: the labels that its tickets got, and the number of those tickets."""
        labels: list[list[int]] = [[] for _ in self.tickets]
        for cell, label in zip(self.cell.tolist(), self.label.tolist(), strict=True):
            labels[cell].append(label)
        return zip(labels, self.tickets.tolist(), strict=True)

    @cached_property
    def sizes(self) -> Ints:
        """The judgments on one ticket of each cell."""
        return sum_by(self.cell, self.count, len(self.tickets))

    @cached_property
    def judgments(self) -> Ints:
        """The judgments of each label."""
        return sum_by(self.label, self.tickets[self.cell] * self.count, self.label_count)

    @cached_property
    def agreement(self) -> Floats:
        """The share of pairs of judgments that match in each cell. Every cell must hold a pair."""
        matching = sum_by(self.cell, self.count * (self.count - 1), len(self.tickets))
        return matching / (self.sizes * (self.sizes - 1))

    @cached_property
    def shared(self) -> Self:
        """The cells whose tickets were judged at least twice."""
        keep = self.sizes >= 2
        entries = keep[self.cell]
        cell = (np.cumsum(keep) - 1)[self.cell[entries]]
        return type(self)(self.tickets[keep], cell, self.label[entries], self.count[entries], self.label_count)

    @cached_property
    def table(self) -> Floats:
        """The dense form, for when many rows of weights are applied at once."""
        table = np.zeros((len(self.tickets), self.label_count))
        table[self.cell, self.label] = self.count
        return table

    def label_totals(self, weights: Floats) -> Floats:
        """The judgments of each label when the cells have these weights, or for each row of them."""
        if weights.ndim > 1:
            return weights @ self.table
        return sum_by(self.label, weights[self.cell] * self.count, self.label_count)

    def cell_totals(self, scores: Floats) -> Floats:
        """The sum over one ticket of each cell when the labels have these scores, or for each row of them."""
        if scores.ndim > 1:
            return scores @ self.table.T
        return sum_by(self.cell, scores[self.label] * self.count, len(self.tickets))
