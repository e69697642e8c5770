"""The Django project: settings, routes, the Celery app, the command and the demo."""
