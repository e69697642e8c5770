"""Registering endpoints, and showing what is sent to one."""

import json
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from evaluation.actions.endpoints import MAX_CONCURRENCY, Registration, register_endpoint
from evaluation.endpoints.hosts import HOSTS_VARIABLE, KEYS_VARIABLE, host_of, listed_hosts
from evaluation.endpoints.kinds import KINDS
from evaluation.endpoints.schedule import PROBE
from evaluation.models import Endpoint
from evaluation.queries.endpoints import card_to_send, listed_endpoints, unfinished_runs
from workspace.access import SUBMITTERS
from workspace.models.lookups import one
from workspace.web.forms import Form, posted
from workspace.web.pages import ProjectRequest, go, paged, project_page

_VARIABLES = {"hosts_variable": HOSTS_VARIABLE, "keys_variable": KEYS_VARIABLE}


class EndpointForm(Form):
    name = forms.CharField()
    version = forms.CharField()
    kind = forms.ChoiceField(widget=forms.RadioSelect, choices=[(key, kind.title) for key, kind in KINDS.items()])
    url = forms.CharField(label="URL", help_text="In full. A chat endpoint's usually ends in /v1/chat/completions.")
    model = forms.CharField(required=False, help_text="Required for chat.")
    concurrency = forms.IntegerField(min_value=1, max_value=MAX_CONCURRENCY, help_text="Calls at once.")
    parameters = forms.CharField(
        required=False, help_text='Optional JSON for every request, such as {"temperature": 0}. Never put a key here.'
    )


@project_page(SUBMITTERS)
def endpoints(request: ProjectRequest) -> HttpResponse:
    context = {"rows": paged(request, listed_endpoints(request.project)), "hosts": listed_hosts()}
    return render(request, "evaluation/endpoints/list.html", context | _VARIABLES)


@project_page(SUBMITTERS)
def new_endpoint(request: ProjectRequest) -> HttpResponse:
    initial = {"kind": next(iter(KINDS)), "concurrency": Registration.concurrency} | request.GET.dict()
    form = EndpointForm(*posted(request), initial=initial)

    def register(data: dict[str, Any]) -> HttpResponse:
        return go(request, "endpoint", register_endpoint(request.user, request.project, Registration(**data)).number)

    context = {"form": form, "hosts": listed_hosts()}
    return form.submit(register) or render(request, "evaluation/endpoints/new.html", context | _VARIABLES)


@project_page(SUBMITTERS)
def endpoint(request: ProjectRequest, number: int) -> HttpResponse:
    shown: Endpoint = one(listed_endpoints(request.project), number=number)
    card = card_to_send(request.project)
    kind = shown.speaking(card.card)
    sent = _pretty(kind.request(PROBE))
    context = {
        "endpoint": shown,
        "parameters": json.dumps(shown.parameters, ensure_ascii=False) if shown.parameters else "",
        "listed": host_of(shown.url) in listed_hosts(),
        "card": card,
        "kind": kind,
        "sent": sent.replace(_pretty(kind.prompt), '"(the prompt)"') if kind.prompt else sent,
        "expected": _pretty(kind.example_reply()),
        "unfinished": unfinished_runs(shown),
    }
    return render(request, "evaluation/endpoints/endpoint.html", context | _VARIABLES)


def _pretty(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


routes = [
    path("endpoints/", endpoints, name="endpoints"),
    path("endpoints/new/", new_endpoint, name="new_endpoint"),
    path("endpoints/<id:number>/", endpoint, name="endpoint"),
]
