from django.urls import path

from workspace.web import accounts, archives, health, jobs, members, projects

site = [
    path("", projects.projects, name="projects"),
    *health.routes,
    *archives.site,
    *accounts.urlpatterns,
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
