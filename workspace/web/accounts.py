"""Signing in, one-time links, and one's own password and tokens."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import get_script_prefix, path, reverse
from django.views.decorators.http import require_POST

from workspace.actions import accounts
from workspace.models import User
from workspace.web.forms import Form, posted
from workspace.web.pages import SignedIn


def welcome_link(site: str, secret: str) -> str:
    address = reverse("welcome", __name__, args=[secret])  # Among these routes alone: a command imports no other page.
    return f"{site.rstrip('/')}/{address.removeprefix(get_script_prefix())}"


class SignInForm(Form, AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {"invalid_login": "The username or password is not right."}

    def clean(self) -> dict[str, Any]:
        if not accounts.may_try_to_sign_in(self.cleaned_data.get("username", "")):
            raise forms.ValidationError(accounts.TOO_MANY_TRIES)
        return super().clean()

    def confirm_login_allowed(self, user: User) -> None:
        super().confirm_login_allowed(user)
        accounts.forget_sign_in_tries(user)


class SignIn(LoginView):
    template_name = "workspace/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, empty=not User.objects.exists())


def _password(label: str, autocomplete: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, widget=widget, help_text=help_text)


class NewPasswordForm(Form):
    password = _password("New password", "new-password", "At least 8 characters, and not a common one.")
    again = _password("The same again", "new-password")

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.cleaned_data.get("password"):
            raise forms.ValidationError("The two passwords differ.")


class FirstAccountForm(NewPasswordForm):
    username = forms.CharField(widget=forms.TextInput({"autocomplete": "username", "autofocus": True}))
    field_order = ["username"]


class ChangePasswordForm(NewPasswordForm):
    current = _password("Current password", "current-password")
    field_order = ["current"]


@login_not_required
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    invited = accounts.find_invitation(secret).user

    def accept(data: dict[str, Any]) -> HttpResponse:
        login(request, accounts.accept_invitation(secret, data["password"], data.get("username", "")))
        return redirect("projects")

    form = (NewPasswordForm if invited else FirstAccountForm)(*posted(request))
    return form.submit(accept) or render(request, "workspace/welcome.html", {"form": form, "invited": invited})


def account(request: SignedIn) -> HttpResponse:
    def change(data: dict[str, Any]) -> HttpResponse:
        accounts.change_password(request.user, data["current"], data["password"])
        update_session_auth_hash(request, request.user)
        messages.success(request, "Your password is changed.")
        return redirect("account")

    form = ChangePasswordForm(*posted(request))
    return form.submit(change) or _account_page(request, form)


@require_POST
def new_token(request: SignedIn) -> HttpResponse:
    return _account_page(request, ChangePasswordForm(), accounts.create_token(request.user, request.user))


@require_POST
def revoke_token(request: SignedIn, token: int) -> HttpResponse:
    accounts.revoke_token(request.user, token)
    messages.success(request, "The token no longer works.")
    return redirect("account")


def _account_page(request: SignedIn, form: Form, secret: str = "") -> HttpResponse:
    context = {"form": form, "tokens": request.user.tokens.order_by("pk"), "secret": secret}
    return render(request, "workspace/account.html", context)


urlpatterns = [
    path("sign-in/", SignIn.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("welcome/<str:secret>/", welcome, name="welcome"),
    path("account/", account, name="account"),
    path("account/tokens/", new_token, name="new_token"),
    path("account/tokens/<id:token>/revoke/", revoke_token, name="revoke_token"),
]
