"""The first account, one-time links, passwords and API tokens."""

import hashlib
import secrets
import unicodedata
from datetime import timedelta

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from workspace.access import OPERATOR, Actor, audit
from workspace.errors import Forbidden, Invalid, NotFound
from workspace.models import Invitation, Member, Role, SignInTry, Token, User

INVITATION_LIFE = timedelta(days=7)
SIGN_IN_TRIES, SIGN_IN_MINUTES = 10, 15
TOO_MANY_TRIES = f"Too many wrong passwords. Wait {SIGN_IN_MINUTES} minutes, or ask a lead for a password link."


def hash_secret(secret: str) -> str:
    """Secrets are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def find_user(username: str) -> User:
    try:
        return User.objects.get_by_natural_key(username)
    except User.DoesNotExist:
        raise NotFound(f"There is no user “{username}”.") from None


def user_named(username: str) -> User:
    """The user of that name, made without a password if need be."""
    name = User.normalize_username(username)
    # Marks count as letters: many scripts write their vowels with them.
    if not 0 < len(name) <= 150 or not all(c in "@.+-_" or unicodedata.category(c)[0] in "LMN" for c in name):
        raise Invalid("A username has 1 to 150 letters, digits or the characters @ . + - _")
    return User.objects.get_or_create(username=name, defaults={"password": "!"})[0]


def may_try_to_sign_in(username: str) -> bool:
    """Counts the try before its password is checked, so that guesses sent at once gain nothing."""
    now = timezone.now()
    SignInTry.objects.filter(at__lt=now - timedelta(minutes=SIGN_IN_MINUTES)).delete()
    this_try = SignInTry.objects.create(name_hash=_name_hash(username), at=now)
    if SignInTry.objects.filter(name_hash=this_try.name_hash).count() <= SIGN_IN_TRIES:
        return True
    this_try.delete()  # Knocking does not make the wait longer.
    return False


def forget_sign_in_tries(user: User) -> None:
    SignInTry.objects.filter(name_hash=_name_hash(user.username)).delete()


def _name_hash(username: str) -> str:
    return salted_hmac("sign-in", User.normalize_username(username), algorithm="sha256").hexdigest()


def may_invite(actor: Actor, user: User) -> bool:
    """A link gives its holder the account, so it must not open anything that the actor could not."""
    if not isinstance(actor, User) or actor.is_admin:
        return True
    led = Member.objects.filter(user=actor, role=Role.LEAD, active=True).values("project")
    theirs = user.memberships.all()
    return not user.is_admin and theirs.exists() and not theirs.exclude(project__in=led).exists()


@transaction.atomic
def invite(actor: Actor, user: User) -> str:
    """The secret of a link that sets the user's password. Earlier links stop working."""
    if not may_invite(actor, user):
        raise Forbidden(f"{user.username} also works outside your projects. Ask an administrator for the link.")
    for member in user.memberships.select_related("project"):
        audit(actor, member.project, "made a password link", user=user.username)
    return _new_invitation(user)


@transaction.atomic
def invite_first_account() -> str | None:
    """The secret of a link that creates the administrator, unless there is one."""
    if User.objects.filter(is_admin=True).exists():
        return None
    audit(OPERATOR, None, "made a first-account link")
    return _new_invitation(None)


def _new_invitation(user: User | None) -> str:
    Invitation.objects.filter(user=user).delete()
    secret = secrets.token_urlsafe(32)
    Invitation.objects.create(user=user, hashed=hash_secret(secret), expires_at=timezone.now() + INVITATION_LIFE)
    return secret


def find_invitation(secret: str) -> Invitation:
    valid = Invitation.objects.filter(hashed=hash_secret(secret), expires_at__gt=timezone.now())
    invitation = valid.first()
    if invitation is None:
        raise NotFound("This link has been used, has expired or was replaced. Ask for a new one.")
    return invitation


@transaction.atomic
def accept_invitation(secret: str, password: str, username: str = "") -> User:
    invitation = find_invitation(secret)
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise NotFound("This link has just been used.")
    user = invitation.user
    if user is None:
        user = user_named(username)
        user.is_admin = user.is_active = True
    # Whoever had the account before the link was used keeps no way in.
    user.tokens.all().delete()
    _set_password(user, password)
    return user


def change_password(user: User, current: str, password: str) -> None:
    """Whoever finds a screen signed in gets no more guesses here than at the door."""
    if not may_try_to_sign_in(user.username):
        raise Invalid(TOO_MANY_TRIES)
    if not user.check_password(current):
        raise Invalid("The current password is not right.")
    forget_sign_in_tries(user)
    with transaction.atomic():
        _set_password(user, password)


def _set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Invalid(" ".join(error.messages)) from None
    user.set_password(password)
    user.save()
    forget_sign_in_tries(user)
    audit(user, None, "set a password")


@transaction.atomic
def create_token(actor: Actor, user: User) -> str:
    if actor not in (OPERATOR, user):
        raise Forbidden("Only their owner makes tokens.")
    if not user.is_active:
        raise Invalid(f"{user.username} is deactivated. Add them to a project again first.")
    secret = f"gg_{secrets.token_urlsafe(32)}"
    token = Token.objects.create(user=user, hashed=hash_secret(secret))
    audit(actor, None, "created a token", user=user.username, token=token.pk)
    return secret


@transaction.atomic
def revoke_token(user: User, token_id: int) -> None:
    if not user.tokens.filter(pk=token_id).delete()[0]:
        raise NotFound("You have no such token.")
    audit(user, None, "revoked a token", token=token_id)
