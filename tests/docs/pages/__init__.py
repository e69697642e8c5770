"""What a page's commands need beyond the samples: a module named after the page, with `prepare(goldgate, folder)`."""
