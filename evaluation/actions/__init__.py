"""Every write: each function authorizes, validates, writes and audits in one transaction."""
