"""Following the pages' links."""

import re
from collections import Counter
from html import unescape
from urllib.parse import urljoin, urlsplit

from django.urls import resolve


def pages_linked_from_the_home_page(team, user):
    """The status of up to two addresses of each route."""
    client, waiting, statuses, visits = team.client(user), [team.url("overview")], {}, Counter()
    for address in waiting:
        name = resolve(urlsplit(address).path).url_name
        if address not in statuses and visits[name] < 2:
            reply = client.get(address, follow=True)
            visits[name], statuses[address] = visits[name] + 1, reply.status_code
            if "html" in reply["Content-Type"]:
                links = re.findall(r'<a [^>]*href="([/?][^"#]*)', reply.getvalue().decode())
                waiting += [urljoin(address, unescape(link)) for link in links]
    return statuses, set(visits)
