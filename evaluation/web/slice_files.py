"""Downloading a scorecard's slices."""

from django.urls import URLPattern

routes: list[URLPattern] = []
