# Tunes a small model on this repository, on your own GPU runner, whenever the code has drifted from what it learnt.
# The runner needs Node, Python 3.10 or later, bubblewrap, a running Ollama, and the project's packages.
name: codegloss tune

on:
  schedule:
    - cron: "17 2 * * 0"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: codegloss-tune

jobs:
  tune:
    # Add your GPU runner's own label, if you have other runners.
    runs-on: [self-hosted, linux]
    # A run that is cut off goes on from its checkpoint when it is run again for the same commit.
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v5
        with:
          path: project
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          # Your copy of codegloss. If it is private, add a `token` that can read it.
          repository: OWNER/codegloss
          # A release's tag, which comes built. For a branch, add a step that runs `npm ci` in this folder.
          ref: VERSION
          path: codegloss
          persist-credentials: false
      - name: Tune
        run: >-
          node codegloss/dist/src/cli/main.js tune --repo project --name "$NAME" --if-drifted --format markdown
          >> "$GITHUB_STEP_SUMMARY"
        env:
          # Once the summary recommends it, set `examples.model` to ollama:NAME in .codegloss.yml.
          NAME: codegloss-${{ github.event.repository.name }}
          # OLLAMA_HOST: 127.0.0.1:11434
          # CODEGLOSS_PYTHON: /opt/envs/project
          # CODEGLOSS_RSCRIPT: /usr/bin/Rscript
