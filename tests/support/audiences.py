"""The sets of people that a route may be open to."""

LEAD = frozenset({"lead"})
LABELERS = LEAD | {"agent"}
SUBMITTERS = LEAD | {"engineer"}
READERS = SUBMITTERS | {"viewer"}
MEMBERS = READERS | LABELERS
SIGNED_IN = MEMBERS | {"outsider", "administrator"}
ANYONE = SIGNED_IN | {"signed out"}
ADMINISTRATOR = frozenset({"administrator"})
