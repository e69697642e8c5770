"""Django settings. Everything that an operator may change comes from the environment."""

import os
from pathlib import Path
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from goldgate import api_settings
from goldgate.address import read_address
from goldgate.home import home_folder, kept_secret
from goldgate.logs import OWN_LOGGERS, JsonLines


def _seconds(name: str, default: int) -> int:
    value = os.environ.get(name) or str(default)
    if not (value.isdecimal() and int(value)):
        raise ImproperlyConfigured(f"{name} must be a whole number of seconds, 1 or more.")
    return int(value)


HOME = home_folder()
DEMO = os.environ.get("GOLDGATE_DEMO") == "1"
SECRET_KEY = os.environ.get("GOLDGATE_SECRET_KEY") or kept_secret(HOME / "secret-key", 50)
DEBUG = False
# Python keeps the memory of its largest piece of work. After this rest, `serve` replaces a process that has grown.
REST_SECONDS = _seconds("GOLDGATE_REST_SECONDS", 120)

# The address

_address = read_address(os.environ.get("GOLDGATE_URL", ""))
PUBLIC_URL = _address.origin + _address.path
FORCE_SCRIPT_NAME = _address.path or None
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_address.host])]
CSRF_TRUSTED_ORIGINS = [_address.origin] if PUBLIC_URL else []
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = _address.path or "/"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = PUBLIC_URL.startswith("https:")
SECURE_SSL_HOST = _address.origin.partition("://")[2] or None
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
# These ask for HSTS on every subdomain, and for good. At example.com/labels/ that would bind the company's other sites.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Browsers share cookies between ports, so the demo would otherwise sign its user out of a real installation.
SESSION_COOKIE_NAME = "goldgate_demo" if DEMO else "goldgate"
CSRF_COOKIE_NAME = f"{SESSION_COOKIE_NAME}_csrf"
CSRF_FAILURE_VIEW = "workspace.web.errors.stale_form"

# The database

SQLITE_LOG_BYTES = 4 * 2**20  # Past this size, `workspace.sql` moves the write-ahead log into the database.
DATABASES: dict[str, Any]
if _database_url := os.environ.get("DATABASE_URL"):
    if not _database_url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgresql://. Unset it to use SQLite.")
    try:
        DATABASES = {"default": dj_database_url.parse(_database_url, conn_max_age=None, conn_health_checks=True)}
    except ValueError:  # The cause would quote the password.
        raise ImproperlyConfigured("DATABASE_URL is malformed. Percent-encode its password.") from None
    _options = {
        "connect_timeout": 10,  # psycopg would wait 130 s.
        "prepare_threshold": 5,  # Only the plain SQL of `workspace.sql.run` is ever prepared.
        # The system would wait up to two hours for a machine that has vanished.
        "keepalives_idle": 10,
        "keepalives_interval": 5,
        "tcp_user_timeout": 60_000,
    }
    DATABASES["default"]["OPTIONS"] = _options | DATABASES["default"].get("OPTIONS", {})
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / "goldgate.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A deferred transaction that later needs to write fails at once instead of waiting.
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
                "init_command": (
                    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-32000;"
                    f"PRAGMA wal_autocheckpoint=0; PRAGMA journal_size_limit={SQLITE_LOG_BYTES}"
                ),
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Jobs

REDIS_URL = os.environ.get("REDIS_URL", "")
if REDIS_URL and not REDIS_URL.startswith(("redis://", "rediss://")):  # Celery would take it for RabbitMQ.
    raise ImproperlyConfigured("REDIS_URL must start with redis:// or rediss://.")

# The workspace calls upward only through these names, so that it imports nothing from the apps above it.
JOB_BODIES = {
    "import_tickets": "labeling.actions.ticket_import.import_tickets",
    "import_labels": "labeling.actions.label_import.import_labels",
    "freeze": "labeling.actions.freezing.freeze_gold_set",
    "export": "labeling.actions.exporting.export_archive",
    "evaluate": "evaluation.actions.runs.evaluate",
    "call_endpoint": "evaluation.actions.endpoint_calls.call_endpoint",
    "rescore": "evaluation.actions.rescoring.rescore",
    "export_table": "labeling.actions.table_exports.export_table",
    "import_gold_set": "labeling.actions.gold_import.import_gold_set",
    "erase": "labeling.actions.erasure.erase_tickets",
    "store_predictions": "evaluation.actions.pool_predictions.store_predictions",
}
AFTER_ERASURE = "evaluation.actions.erasure.after_erasure"
AFTER_SWEEP = "labeling.actions.import_leftovers.expire_staged_tickets"
AFTER_MEMBER_CHANGE = "labeling.actions.leases.after_member_change"

# Endpoints. Their hosts and keys are read in `evaluation.endpoints.hosts`, so that no key is ever a setting.

ENDPOINT_TIME_LIMIT = _seconds("GOLDGATE_ENDPOINT_SECONDS", 30)

# The web application

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "workspace",
    "labeling",
    "evaluation",
]
MIDDLEWARE = [
    "workspace.web.middleware.request_log",
    "workspace.web.proxy.PublicAddressMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "workspace.web.middleware.protective_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "workspace.web.middleware.RefusalMiddleware",
]
ROOT_URLCONF = "goldgate.urls"

# A wheel holds templates and static files inside this package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
_assets = _package if (_package / "templates").is_dir() else _package.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "workspace.web.pages.installation",
            ],
            "builtins": ["django.templatetags.static", "workspace.web.formats", "labeling.web.fields"],
        },
    }
]
FORM_RENDERER = "workspace.web.forms.Renderer"
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "workspace.web.uploads.NamelessFileHandler",
]
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
STATIC_URL = f"{_address.path}/static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "workspace.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign_in"
LOGIN_REDIRECT_URL = "projects"

REST_FRAMEWORK = api_settings.REST_FRAMEWORK
SPECTACULAR_SETTINGS = api_settings.SPECTACULAR_SETTINGS

TIME_ZONE = "UTC"
USE_I18N = False

_level = (os.environ.get("GOLDGATE_LOG_LEVEL") or "warning").upper()
if _level not in ("INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured("GOLDGATE_LOG_LEVEL must be info, warning or error.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": JsonLines}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "ERROR" if _level == "ERROR" else "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},  # Its own handler would mail whole requests.
        "django.request": {"level": "CRITICAL"},  # `request_log` and `server_error` say it without the address.
        **{name: {"level": _level} for name in OWN_LOGGERS},
    },
}
