"""Cards with examples, and exported folders."""

import io
from copy import deepcopy

from labeling.actions.exporting import export_to_folder
from labeling.actions.gold_import import request_gold_import
from labeling.card import Card
from labeling.goldset.folder import Contents, pack
from tests.support.team import CARD
from workspace.jobs.runner import wait_for


def quoting(*examples):
    """The team's card, with these examples of billing."""
    data = deepcopy(CARD)
    data["questions"][0]["labels"][0]["examples"] = list(examples)
    return Card.from_data(data)


def exported(team, gold, folder, contents=Contents.FULL):
    export_to_folder(team.lead, team.project.gold_sets.get(pk=gold.pk), contents, folder)
    return folder


def zipped(folder):
    packed = io.BytesIO()
    pack(folder, packed)
    return "export.zip", packed


def import_gold_set(team, folder):
    wait_for(request_gold_import(team.lead, team.project, zipped(folder)))
    return team.project.gold_sets.get()
