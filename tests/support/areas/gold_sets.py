from tests.support.audiences import LEAD, READERS, SUBMITTERS

ROUTES = {
    READERS: "slice_file",
    SUBMITTERS: "gold_sets gold_set export download",
    LEAD: "freeze import_gold_set downloads",
}


def values(world, user):
    return {"slice_file.file_type": "csv"}
