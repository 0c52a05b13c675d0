# The GitHub App that `codegloss serve` registers. GitHub reads this once: later changes are made in the app's settings.
name: codegloss
description: Explains changed R and Python code, with a model on your own hardware
# GitHub demands a home page. Change it to your team's.
url: https://github.com/settings/apps
public: false

default_events:
  - pull_request
  - push
  - issue_comment
  - pull_request_review_comment
  - check_run
  - check_suite

default_permissions:
  metadata: read
  pull_requests: write
  checks: write
  # For the issue_comment event.
  issues: read
  # For the documentation pull request, the branch with offered tests, and `/gloss apply`. With `read`, tests come as a patch.
  contents: write
