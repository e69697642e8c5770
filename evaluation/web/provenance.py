"""Recording where a candidate came from."""

from django.urls import URLPattern

routes: list[URLPattern] = []
