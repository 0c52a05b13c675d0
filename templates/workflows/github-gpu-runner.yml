# Explains the R and Python that each pull request changes, with Ollama on your own GPU runner.
# On the default branch, it keeps one pull request that fixes the documentation.
# A fork's workflows can run on a self-hosted runner, so use one only for a private repository.
name: codegloss

on:
  pull_request:
    # `edited` tells of a new base branch.
    types: [opened, synchronize, reopened, ready_for_review, edited]
  # For `/gloss` commands. Remove both to do without them.
  issue_comment:
    types: [created]
  pull_request_review_comment:
    types: [created]
  # For the documentation pull request. Remove it, and the job `docs`, to do without.
  push:
    branches: ["main"]

permissions:
  # With examples, `write` lets codegloss offer tests as a commit on a branch of its own, instead of as a patch,
  # and lets `/gloss apply` put that commit on the pull request's branch.
  contents: read
  pull-requests: write

# Two reviews of one pull request would race to post, so the newer cancels the older. Every other run has a group of its
# own: a group keeps only one waiting run, and would drop a comment, or the middle one of three pushes.
concurrency:
  group: >-
    codegloss-${{ github.event_name == 'pull_request' && (github.event.action != 'edited' || github.event.changes.base) &&
    github.event.pull_request.number || format('run-{0}', github.run_id) }}
  cancel-in-progress: true

jobs:
  explain:
    # This only saves a runner's time: codegloss asks GitHub whether the comment's author has write access.
    if: >-
      (github.event_name == 'pull_request' && !github.event.pull_request.draft &&
      (github.event.action != 'edited' || github.event.changes.base)) ||
      (startsWith(github.event.comment.body, '/gloss') && github.event.comment.user.type != 'Bot' &&
      (github.event.issue.pull_request || github.event.pull_request))
    # Add your GPU runner's own label, if you have other runners.
    runs-on: [self-hosted, linux]
    timeout-minutes: 30
    steps:
      # No checkout is needed: codegloss fetches the commits itself, and runs their code only for examples.
      # Add no step that runs the pull request's code: on a comment this job has a write token, even for a fork.
      # A release's tag starts at once. A branch, such as main, is first built on the runner, with npm.
      - uses: OWNER/codegloss@VERSION
        # with:
        #   model: ollama:NAME
        #   ollama-host: 127.0.0.1:11434
        #   # Examples run the changed code before and after, in a sandbox. They need bubblewrap, and the
        #   # project's packages installed on the runner, outside the workspace.
        #   examples: true
        #   python: /opt/envs/project
        #   rscript: /usr/bin/Rscript
        #   r-library: /opt/R/project-library
  # Under Settings → Actions → General, turn on "Allow GitHub Actions to create and approve pull requests".
  docs:
    if: github.event_name == 'push'
    runs-on: [self-hosted, linux]
    timeout-minutes: 30
    permissions:
      contents: write
      pull-requests: write
    steps:
      # It takes the same inputs. For an R package, roxygen2 runs in the sandbox unless `examples` is false.
      - uses: OWNER/codegloss@VERSION
