"""The steps of an erasure. Each runs inside its one transaction."""
