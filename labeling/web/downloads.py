"""Downloading judgments and disputes."""

from django.urls import URLPattern

routes: list[URLPattern] = []
