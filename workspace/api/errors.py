"""One shape for every error under the API's address."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from rest_framework.exceptions import APIException
from rest_framework.views import exception_handler
from typing_extensions import TypedDict

from workspace.errors import NotFound, Problem, Refusal


class Error(TypedDict):
    code: str
    message: str
    problems: list[Problem]
    unlisted: int


class Refused(TypedDict):
    """Nothing was changed. `unlisted` counts the problems that are left out of the list."""

    error: Error


class TooLarge(APIException):
    status_code = 413
    default_code = "too_large"


class LengthRequired(APIException):
    status_code = 411
    default_code = "length_required"
    default_detail = "Send the body with a Content-Length, not in chunks."


def error_response(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    if isinstance(error, Refusal):
        return JsonResponse(error.as_json(), status=error.status)
    response = exception_handler(error, context)
    if response is not None and isinstance(error, APIException):
        refusal = Refusal(str(error.detail))
        refusal.code = error.default_code
        response.data = refusal.as_json()
    return response


@csrf_exempt
@login_not_required
def unknown_address(request: HttpRequest, rest: str) -> HttpResponse:
    """Django would redirect to the address with a slash, and clients follow that by turning a POST into a GET."""
    hint = f"See {reverse('api_docs')}" if rest.endswith("/") else "Every address ends with a slash."
    raise NotFound(f"There is nothing at this address. {hint}")
