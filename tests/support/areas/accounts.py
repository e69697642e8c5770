from tests.support.audiences import ADMINISTRATOR, ANYONE, LEAD, MEMBERS, SIGNED_IN

ROUTES = {
    ANYONE: "sign_in welcome",
    SIGNED_IN: "projects account new_token revoke_token sign_out",
    ADMINISTRATOR: "join",
    MEMBERS: "overview",
    LEAD: "members password_link deactivate audit_trail",
}
