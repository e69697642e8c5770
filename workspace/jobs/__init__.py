"""Background jobs. The job's row is the truth; Celery only carries the wake-up."""
