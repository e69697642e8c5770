from tests.support.audiences import LABELERS, LEAD, MEMBERS

ROUTES = {
    MEMBERS: "card card_version card_yaml",
    LABELERS: "label",
    LEAD: """
        edit_card publish_card discard_card tickets ticket make_example columns
        rounds new_round pause_round close_round agreement disputes adjudicate
    """,
}
