from django.urls import include, path

from evaluation.web import urls as evaluation
from goldgate.overview import overview
from labeling.api import urls as labeling_api
from labeling.web import urls as labeling
from workspace.web import errors
from workspace.web import urls as workspace

project = [path("", overview, name="overview"), *labeling.project, *evaluation.project, *workspace.project]

urlpatterns = [path("api/v1/", include(labeling_api)), path("projects/<str:slug>/", include(project)), *workspace.site]

handler400 = errors.bad_request
handler404 = errors.not_found
