"""How rule-made and model-made labels hold up against blind ones."""

from django.urls import URLPattern

routes: list[URLPattern] = []
