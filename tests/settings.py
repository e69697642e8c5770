"""The product's own settings, pointed at a throwaway folder and database."""

import atexit
import os
import shutil
import tempfile

_home = tempfile.mkdtemp(prefix="goldgate-test-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
for _name in ("DATABASE_URL", "REDIS_URL", "GOLDGATE_URL", "GOLDGATE_DEMO"):
    os.environ.pop(_name, None)
for _name in ("HOSTS", "KEYS", "SECONDS"):
    os.environ.pop(f"GOLDGATE_ENDPOINT_{_name}", None)
os.environ["GOLDGATE_HOME"] = _home
if os.environ.get("GOLDGATE_TEST_DATABASE") == "postgresql":
    # The port is filled in once the tests have started a server.
    os.environ["DATABASE_URL"] = "postgresql://postgres@127.0.0.1/goldgate"

from goldgate.settings import *  # noqa: E402, F403
from goldgate.settings import DATABASES, HOME  # noqa: E402

if os.environ.pop("DATABASE_URL", None) is None:
    # A file, because an in-memory database locks in another way than the one that users have.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
