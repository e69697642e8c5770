from labeling.actions.judgments import skip_assignment
from labeling.models import Exposure
from labeling.queries.rounds import round_progress


def test_skips_exposures_and_leavers_decide_which_tickets_are_short_of_people(team):
    def short():
        return round_progress(team.project)[0].short_of_people

    team.import_tickets(4)
    third = team.add("agent-c")
    team.start_round(overlap=3)
    judged, skipped, shown, _ = team.leases(third)
    assert short() == 0

    team.submit(third, judged, "billing")
    skip_assignment(third, skipped.id)
    for lease, user in ((judged, third), (skipped, third), (shown, team.a), (shown, team.lead)):
        Exposure.objects.create(ticket=team.project.tickets.get(text=lease.ticket.text), user=user)
    assert short() == 2

    team.add("agent-c", "viewer")
    assert short() == 3  # Their one judgment stands.
    team.add("agent-d")
    assert short() == 1
