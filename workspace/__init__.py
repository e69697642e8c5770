"""Users, projects, roles, the audit trail, jobs, and reading and writing files."""
