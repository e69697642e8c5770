"""Times every feature through the pages, the API and the commands. `make bench` runs it."""
