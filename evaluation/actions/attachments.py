"""What a run is given beside the predictions, and its way through a job."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from tempfile import TemporaryFile
from typing import Any

from evaluation.examination.entrant import NO_INCUMBENT
from evaluation.examination.submission import AGAINST, RECENT, TRAINING, Evidence, File, Named
from evaluation.models import Candidate
from evaluation.predictions import Predictions
from evaluation.predictions.completion import completed
from evaluation.queries.judging import StoredGold
from workspace.errors import prefixed
from workspace.jobs.claim import Claim
from workspace.jobs.queue import Upload
from workspace.text import typed_text

PREDICTIONS = "predictions"
_COMPLETES = "completes_incumbent"


@dataclass(frozen=True)
class Attachments:
    against: Upload | Candidate | None = None  # the incumbent
    training: Upload | None = None
    recent: Upload | None = None
    completes: Candidate | None = None  # the incumbent, if `against` holds only the rows that it lacks

    @property
    def given(self) -> dict[str, Upload | Candidate]:
        by_kind = {AGAINST: self.against, TRAINING: self.training, RECENT: self.recent}
        return {kind: each for kind, each in by_kind.items() if each}

    @contextmanager
    def packed(self, predictions: Upload | None) -> Iterator[tuple[dict[str, Any], Upload | None]]:
        """A job's parameters and its one upload, in which the attached files follow the predictions."""
        params: dict[str, Any] = {AGAINST: self.against.pk} if isinstance(self.against, Candidate) else {}
        params |= {_COMPLETES: self.completes.pk} if self.completes else {}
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
    evidence = Evidence(as_named(stored) if stored else None).with_files(files, gold)
    if _COMPLETES in claim.params and evidence.incumbent:
        name, before = as_named(claim.project.candidates.get(pk=claim.params[_COMPLETES]))
        with prefixed(NO_INCUMBENT):
            return replace(evidence, incumbent=Named(name, completed(before, evidence.incumbent.predictions)))
    return evidence


def as_named(candidate: Candidate) -> Named:
    return Named(candidate.name, Predictions.from_bytes(bytes(candidate.predictions)))
