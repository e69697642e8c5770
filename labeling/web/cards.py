from labeling.web.workbench import label

card = edit = publish = label
from django.urls import path

routes = [
    path("card/", card, name="card"),
    path("card/edit/", edit, name="edit_card"),
    path("card/publish/", publish, name="publish_card"),
]
