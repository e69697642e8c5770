"""Every route, and who may reach it. A new route fails the access and blindness tests until an area lists it."""

from django.urls import URLResolver, get_resolver, reverse

from tests.support.areas import AREAS

AUDIENCE = {name: audience for area in AREAS for audience, names in area.ROUTES.items() for name in names.split()}
BODIES = {name: body for area in AREAS for name, body in getattr(area, "BODIES", {}).items()}


def routes(patterns=None, parameters=()):
    """Each route's name, with the names of the parameters in its address."""
    found = {}
    for each in get_resolver().url_patterns if patterns is None else patterns:
        own = (*parameters, *each.pattern.converters)
        found |= routes(each.url_patterns, own) if isinstance(each, URLResolver) else {each.name: own}
    return found


def address(name, values):
    """`values` are by parameter name, or by “route.parameter”. Any other parameter is 1."""
    chosen = {key: values.get(f"{name}.{key}", values.get(key, 1)) for key in routes()[name]}
    return reverse(name, kwargs=chosen)
