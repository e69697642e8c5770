"""One shape for every error that the API gives."""

from typing import Any

from rest_framework.exceptions import APIException
from rest_framework.response import Response
from rest_framework.views import exception_handler

from workspace.errors import Refusal


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal):
        return Response(error.as_json(), error.status)
    response = exception_handler(error, context)
    if response is not None and isinstance(error, APIException):
        refusal = Refusal(str(error.detail))
        refusal.code = error.default_code
        response.data = refusal.as_json()
    return response
