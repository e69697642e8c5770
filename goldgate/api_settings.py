"""Settings of the REST API and of its schema."""

from typing import Any

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "workspace.api.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_SCHEMA_CLASS": "workspace.api.schema.OperationSchema",
    "EXCEPTION_HANDLER": "workspace.api.errors.error_response",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS: dict[str, Any] = {
    "TITLE": "Goldgate API",
    "DESCRIPTION": (
        "Send `Authorization: Bearer TOKEN`, with a token from your account page. "
        "A reply with status 202 is a job: read it again until its `state` is `done` or `failed`. "
        "For the rest of a list, pass its `next` as `after`."
    ),
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "AUTHENTICATION_WHITELIST": ["workspace.api.authentication.BearerAuthentication"],
    "PATH_CONVERTER_OVERRIDES": {"id": {"type": "integer", "minimum": 0}},
    "POSTPROCESSING_HOOKS": [],
    "SORT_OPERATIONS": False,  # The routes are in the order of the work.
    "SORT_OPERATION_PARAMETERS": False,
}
