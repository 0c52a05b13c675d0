- id: codegloss-docs
  name: codegloss docs
  description: Finds missing and stale documentation in R and Python. It needs no model.
  # npm cannot build codegloss from a git address globally, which is how pre-commit would install it.
  language: system
  entry: codegloss docs --check
  files: (?i)\.(py|r|rmd|qmd|ipynb)$
  require_serial: true
