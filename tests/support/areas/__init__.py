"""The routes of each part of the product. An area's module has:

ROUTES                names of routes, by the audience that may reach them
BODIES                optional: by route, the JSON that a POST needs
prepare(world)        optional: puts something behind its routes
values(world, user)   optional: parameters of addresses, by name or by “route.parameter”
"""

import pkgutil
from importlib import import_module

AREAS = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
