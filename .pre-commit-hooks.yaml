- id: codegloss-docs
  name: codegloss docs
  description: Finds missing and stale documentation in R and Python. It needs no model.
  language: node
  entry: codegloss docs --check
  files: (?i)\.(py|r|rmd|qmd|ipynb)$
  require_serial: true
