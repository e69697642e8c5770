"""Challenging gold labels."""

from django.urls import URLPattern

routes: list[URLPattern] = []
