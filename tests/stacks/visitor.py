"""Clients of a real server: a person's browser session, and a program with a token."""

import json
from http.cookiejar import CookieJar
from urllib.parse import urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import reverse

PASSWORD = "seven-green-kettles"


class Visitor:
    def __init__(self, site):
        self.site, self.cookies = site, CookieJar()
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))

    def open(self, path, data=None, headers=None):
        """The body, and the path at which any redirects ended. A status of 400 or more raises."""
        with self.opener.open(Request(self.site + path, data, headers or {}), timeout=60) as response:
            return response.read().decode(), urlsplit(response.url).path

    def submit(self, path, to=None, **fields):
        self.open(path)
        token = next(cookie.value for cookie in self.cookies if cookie.name.endswith("_csrf"))
        headers = {"X-CSRFToken": token, "Content-Type": MULTIPART_CONTENT}
        return self.open(to or path, encode_multipart(BOUNDARY, fields), headers)

    def accept(self, link, **fields):
        return self.submit(urlsplit(link).path, password=PASSWORD, again=PASSWORD, **fields)

    def upload_tickets(self, path):
        """The path of the page that shows the job."""
        with path.open("rb") as file:
            preview = self.submit(reverse("import_tickets", args=["p"]), file=file)[1]
        return self.submit(preview, **{"import": "all"})[1]

    def call(self, token, path, **body):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        return json.loads(self.open(f"/api/v1/{path}", json.dumps(body).encode(), headers)[0])


def signed_in_lead(goldgate, site):
    lead = Visitor(site)
    lead.accept(goldgate.json("member", "add", "p", "lead", "--role", "lead")["link"])
    return lead
