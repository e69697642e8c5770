from django.urls import path

from labeling.web.workbench import label

routes = [
    path("plans/", label, name="plans"),
    path("plans/new/", label, name="new_plan"),
    path("plans/<id:number>/", label, name="plan"),
]
