# Explains the R and Python that each pull request changes, with Ollama on your own GPU runner.
# A fork's workflows can run on a self-hosted runner, so use one only for a private repository.
name: codegloss

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review]

permissions:
  # With examples, `write` lets codegloss offer tests as a commit on a branch of its own, instead of as a patch.
  contents: read
  pull-requests: write

# Two runs on one pull request would race to post.
concurrency:
  group: codegloss-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  explain:
    if: ${{ !github.event.pull_request.draft }}
    # Add your GPU runner's own label, if you have other runners.
    runs-on: [self-hosted, linux]
    timeout-minutes: 30
    steps:
      # No checkout is needed: codegloss fetches the commits itself, and runs their code only for examples.
      - uses: OWNER/codegloss@main
        # with:
        #   model: ollama:NAME
        #   ollama-host: 127.0.0.1:11434
        #   # Examples run the changed code before and after, in a sandbox. They need bubblewrap, and the
        #   # project's packages installed on the runner, outside the workspace.
        #   examples: true
        #   python: /opt/envs/project
        #   rscript: /usr/bin/Rscript
        #   r-library: /opt/R/project-library
