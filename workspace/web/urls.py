from django.contrib.auth.views import LogoutView
from django.urls import path

from workspace.web import accounts, archives, health, jobs, members, projects

site = [
    path("", projects.projects, name="projects"),
    *health.routes,
    *archives.site,
    path("sign-in/", accounts.SignIn.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("welcome/<str:secret>/", accounts.welcome, name="welcome"),
    path("account/", accounts.account, name="account"),
    path("account/tokens/", accounts.new_token, name="new_token"),
    path("account/tokens/<id:token>/revoke/", accounts.revoke_token, name="revoke_token"),
]

project = [
    path("join/", projects.join, name="join"),
    path("members/", members.members, name="members"),
    path("members/<id:member>/link/", members.password_link, name="password_link"),
    path("members/<id:member>/deactivate/", members.deactivate, name="deactivate"),
    path("audit-trail/", members.audit_trail, name="audit_trail"),
    *jobs.routes,
    *archives.routes,
]
