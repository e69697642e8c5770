"""A program that uses the REST API with a token."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.support.team import table
from workspace.access import OPERATOR
from workspace.actions.accounts import create_token
from workspace.jobs.runner import run_waiting_jobs


def upload(rows, name="file.csv"):
    return SimpleUploadedFile(name, table(rows)[1].read())


class Api:
    """An address is within the project `routing`, unless it starts with a slash."""

    def __init__(self, user=None, token=None):
        self.token = token or create_token(OPERATOR, user)
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.token}"})

    def url(self, address):
        return f"/api/v1{address}" if address.startswith("/") else f"/api/v1/projects/routing/{address}"

    def send(self, method, address, body=None, status=None):
        reply = self.client.generic(method, self.url(address), json.dumps(body or {}), "application/json")
        return _read(reply, status)

    def get(self, address, status=None, **query):
        return _read(self.client.get(self.url(address), query), status)

    def post(self, address, body=None, status=None):
        return self.send("POST", address, body, status)

    def form(self, address, status=None, **fields):
        return _read(self.client.post(self.url(address), fields), status)

    def ended(self, job):
        run_waiting_jobs()
        return self.get(f"jobs/{job['id']}/")

    def result(self, job):
        job = self.ended(job)
        assert job["state"] == "done", job["error"]
        return job["result"]


def _read(reply, status):
    """Without a status, any success will do."""
    if reply.status_code != status and (status or reply.status_code >= 300):
        pytest.fail(f"Status {reply.status_code}: {reply.getvalue()}")
    return reply.json() if reply.get("Content-Type") == "application/json" else reply.getvalue()
