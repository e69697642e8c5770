"""The API behind labeling and adjudication. The pages use it too."""
