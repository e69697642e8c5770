"""Every candidate on a gold set, side by side."""

from django.urls import URLPattern

routes: list[URLPattern] = []
