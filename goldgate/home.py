"""The folder in which an installation keeps its own files."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs


def home_folder() -> Path:
    chosen = os.environ.get("GOLDGATE_HOME")
    folder = Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("goldgate")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def kept_secret(path: Path, size: int) -> str:
    """A random secret, made on first use and readable by its owner alone."""
    if not path.exists():
        # Linking a finished file is atomic, so processes that start together end up with the same secret.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(size))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text()
