from workspace.api import docs, jobs, members, projects, tokens

urlpatterns = [route for module in (docs, tokens, projects, members, jobs) for route in module.routes]
