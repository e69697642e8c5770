from django.urls import include, path

from evaluation.api import urls as evaluation_api
from evaluation.web import urls as evaluation
from goldgate.overview import overview
from labeling.api import urls as labeling_api
from labeling.web import urls as labeling
from workspace.api import urls as workspace_api
from workspace.api.errors import unknown_address
from workspace.web import errors
from workspace.web import urls as workspace

api = [*workspace_api.urlpatterns, *labeling_api.urlpatterns, *evaluation_api.urlpatterns]
project = [path("", overview, name="overview"), *labeling.project, *evaluation.project, *workspace.project]

urlpatterns = [
    path("api/v1/", include(api)),
    path("api/<path:rest>", unknown_address, name="api_unknown"),
    path("projects/<str:slug>/", include(project)),
    *workspace.site,
]

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
