name: codegloss
description: Explains the R and Python that a pull request changes, with a model on your own hardware.
branding:
  icon: message-square
  color: blue

inputs:
  token:
    description: Reads the repository and comments on the pull request. With a read-only one, the review goes in the job summary. Offering tests on a branch, /gloss apply and the documentation pull request take write access to the contents.
    default: ${{ github.token }}
  model:
    description: ollama:NAME, openai:NAME, embedded, embedded:ID or none. Comes before the model in .codegloss.yml.
  ollama-host:
    description: Where Ollama listens. Comes before OLLAMA_HOST.
  pull-request:
    description: The number of a pull request to review, for events that name none, such as workflow_dispatch.
  cache-dir:
    description: Where models, answers and the bare repository are kept. Defaults to the runner user's cache folder.
  dry-run:
    description: Log what would be posted, and post nothing.
    default: "false"
  examples:
    description: true runs the changed code before and after, in a sandbox, and false runs none. Unset, .codegloss.yml or /gloss examples decides.
  python:
    description: For examples. An interpreter, a virtualenv or a conda environment, outside the workspace. Defaults to the one on the PATH.
  rscript:
    description: For examples. The Rscript to run, outside the workspace. Defaults to the one on the PATH.
  r-library:
    description: For examples. More folders of R packages, one on each line.
  unsandboxed:
    description: Run examples with no sandbox, where they can reach the runner's files, network and token. For trusted code only.
    default: "false"
  run-forks:
    description: Run examples of a fork's code too. Needs the sandbox.
    default: "false"

outputs:
  status:
    description: published, answered, dry-run, read-only, push, superseded, closed or ignored.
  changes:
    description: The number of changed functions and blocks, cosmetic ones aside.
  explained:
    description: How many of them have an explanation.
  comments:
    description: The number of inline comments that describe the current code.
  summary-url:
    description: The URL of the summary comment, if there is one.
  tests:
    description: The number of tests on offer.
  report:
    description: The path of the report as JSON, if a review was made.
  patch:
    description: The path of a patch that adds all the offered tests, if there are any.
  docs:
    description: After a push to the default branch, what became of the documentation pull request, such as opened, updated, unchanged or denied.
  docs-url:
    description: The URL of the documentation pull request, if that push left one open.

runs:
  using: node24
  main: action/bootstrap.mjs
