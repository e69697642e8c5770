"""The JSON that Label Studio and doccano export, as rows of tickets or of labels."""

from typing import Any

from workspace.tables.headers import Expected
from workspace.tables.source import Record
from workspace.tables.table import ID_HEADERS

_IDS = Expected(ID_HEADERS)


def as_ticket_rows(record: Record) -> list[Record]:
    return [_task_data(record) if _is_task(record) else _with_text(record)]


def as_label_rows(record: Record) -> list[Record]:
    """A row for each annotation. A ticket that has none gives a row without a label."""
    annotations = _objects(record.get("annotations"))
    if _is_task(record):
        # The task's other data stays out: a column in it called “label” or “rater” is not an annotator's.
        ticket = {key: value for key, value in _task_data(record).items() if key == "text" or _IDS.count([key])}
        return [ticket | {"rater": _annotator(each), "labels": _choices(each)} for each in annotations] or [ticket]
    if annotations and all("user" in each and "label" in each for each in annotations):
        ticket = {key: value for key, value in record.items() if key != "annotations"}
        marked: dict[str, list[Any]] = {}
        for each in annotations:
            marked.setdefault(str(each["user"]), []).append(each["label"])
        return [ticket | {"rater": user, "label": labels} for user, labels in marked.items()]
    return [_with_text(record)]


def _with_text(record: Record) -> Record:
    """Some versions of doccano call the text “data”, which in a Portuguese or Italian file is the date."""
    if isinstance(record.get("data"), str) and isinstance(record.get("label"), list) and "text" not in record:
        record["text"] = record.pop("data")
    return record


def _is_task(record: Record) -> bool:
    return isinstance(record.get("data"), dict) and isinstance(record.get("annotations"), list)


def _task_data(task: Record) -> Record:
    """An id that came into Label Studio with the data is the helpdesk's, and so the one that other files use."""
    data: Record = task["data"]
    return data if _IDS.count(data) or "id" not in task else {"id": task["id"]} | data


def _annotator(annotation: Record) -> Any:
    person = annotation.get("completed_by")
    return person.get("email") or person.get("id") if isinstance(person, dict) else person


def _choices(annotation: Record) -> Record:
    """By the name of the control. Those tied to a span of the text do not label the ticket."""
    chosen: dict[str, list[Any]] = {}
    for result in [] if annotation.get("was_cancelled") is True else _objects(annotation.get("result")):
        value = result.get("value")
        if isinstance(value, dict) and "start" not in value:
            paths = _listed(value.get("taxonomy"))
            marks = [*_listed(value.get("choices")), *_listed(value.get("rating"))]
            if marks := marks + [leaf for path in paths for leaf in _listed(path)[-1:]]:
                chosen.setdefault(str(result.get("from_name")), []).extend(marks)
    return chosen


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _objects(value: Any) -> list[Record]:
    return [each for each in _listed(value) if isinstance(each, dict)]
