"""The caller's own tokens."""

from datetime import datetime

from typing_extensions import TypedDict

from workspace.actions import accounts
from workspace.api.operations import Call, operation, route
from workspace.api.paging import Page, Paging, page
from workspace.models import Token
from workspace.models.lookups import one


class TokenReply(TypedDict):
    id: int
    created_at: datetime


class NewToken(TokenReply):
    token: str


def _described(token: Token) -> TokenReply:
    return {"id": token.pk, "created_at": token.created_at}


@operation()
def list_tokens(call: Call, query: Paging) -> Page[TokenReply]:
    """List the caller's tokens."""
    return page(call.user.tokens.all(), query, _described, "pk")


@operation(status=201)
def create_token(call: Call) -> NewToken:
    """Create a token.

    Only its hash is stored, so it is shown this once.
    """
    secret = accounts.create_token(call.user, call.user)
    return {**_described(Token.objects.get(hashed=accounts.hash_secret(secret))), "token": secret}


@operation()
def read_token(call: Call, token: int) -> TokenReply:
    """Read when a token was made."""
    return _described(one(call.user.tokens.all(), pk=token))


@operation(status=204)
def revoke_token(call: Call, token: int) -> None:
    """Revoke a token."""
    accounts.revoke_token(call.user, token)


routes = [
    route("tokens/", "api_tokens", get=list_tokens, post=create_token),
    route("tokens/<id:token>/", "api_token", get=read_token, delete=revoke_token),
]
