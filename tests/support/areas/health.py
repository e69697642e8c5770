from tests.support.audiences import ANYONE

ROUTES = {ANYONE: "health"}
