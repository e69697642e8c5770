"""What a run is given beside the predictions, and its way through a job."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import Any

from evaluation.examination.submission import AGAINST, RECENT, TRAINING, Evidence, File, Named
from evaluation.models import Candidate
from evaluation.predictions import Predictions
from evaluation.queries.judging import StoredGold
from workspace.jobs.claim import Claim
from workspace.jobs.queue import Upload
from workspace.text import typed_text

PREDICTIONS = "predictions"


@dataclass(frozen=True)
class Attachments:
    against: Upload | Candidate | None = None  # the incumbent
    training: Upload | None = None
    recent: Upload | None = None

    @property
    def given(self) -> dict[str, Upload | Candidate]:
        by_kind = {AGAINST: self.against, TRAINING: self.training, RECENT: self.recent}
        return {kind: each for kind, each in by_kind.items() if each}

    @contextmanager
    def packed(self, predictions: Upload | None) -> Iterator[tuple[dict[str, Any], Upload | None]]:
        """A job's parameters and its one upload, in which the attached files follow the predictions."""
        params: dict[str, Any] = {AGAINST: self.against.pk} if isinstance(self.against, Candidate) else {}
        files = {kind: each for kind, each in self.given.items() if not isinstance(each, Candidate)}
        if not files:
            yield params, predictions
            return
        with TemporaryFile() as joined:
            if predictions:
                shutil.copyfileobj(predictions[1], joined)
            starts = []
            for kind, (name, stream) in files.items():
                starts.append([kind, typed_text(name, "a file name", 255), joined.tell()])
                shutil.copyfileobj(stream, joined)
            joined.seek(0)
            yield params | {"attached": starts}, (predictions[0] if predictions else "The upload", joined)


def unpacked(claim: Claim) -> dict[str, File]:
    if claim.job.upload_id is None:
        return {}
    data, filename = claim.upload()
    starts: list[tuple[str, str, int]] = [(PREDICTIONS, filename, 0), *claim.params.get("attached", ())]
    ends = [*(start for _, _, start in starts[1:]), len(data)]
    return {kind: (data[start:end], name) for (kind, name, start), end in zip(starts, ends, strict=True)}


def evidence_of(claim: Claim, files: Mapping[str, File], gold: StoredGold) -> Evidence:
    stored = claim.project.candidates.get(pk=claim.params[AGAINST]) if AGAINST in claim.params else None
    return Evidence(as_named(stored) if stored else None).with_files(files, gold)


def as_named(candidate: Candidate) -> Named:
    return Named(candidate.name, Predictions.from_bytes(bytes(candidate.predictions)))
