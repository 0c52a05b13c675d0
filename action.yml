name: codegloss
description: Explains the R and Python that a pull request changes, with a model on your own hardware.
branding:
  icon: message-square
  color: blue

inputs:
  token:
    description: Reads the repository and comments on the pull request. With a read-only one, the review goes in the job summary. Offering tests on a branch, pictures of figures, /gloss apply and the documentation pull request take write access to the contents.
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
  results:
    description: true runs the analysis before and after, in a sandbox, and false does not. Unset, .codegloss.yml or /gloss results decides, unless examples is false.
  run:
    description: The commands that run the analysis from the repository's root, one on each line. Implies results. Defaults to those in .codegloss.yml, or else they are inferred.
  data:
    description: For results. Folders of data that is not committed, mounted read-only. One on each line, as DIR or DIR:PLACE.
  data-show:
    description: How much is posted of a run on data. status, the default, says only whether each result changed. Or statistics, or values.
  fail-on:
    description: Fail the step on any of breakage, hazard, stale-docs and results, with commas between. By default, on none.
  python:
    description: For examples and results. An interpreter, a virtualenv or a conda environment, outside the workspace. Defaults to the one on the PATH.
  rscript:
    description: For examples and results. The Rscript to run, outside the workspace. Defaults to the one on the PATH.
  r-library:
    description: For examples and results. More folders of R packages, one on each line.
  unsandboxed:
    description: Run examples and the analysis with no sandbox, where they can reach the runner's files, network and token. For trusted code only.
    default: "false"
  run-forks:
    description: Run a fork's code too, for examples and results. Needs the sandbox.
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
  verdict:
    description: Whether the results change, as changed, same or incomplete. Empty if none were compared.
  tests:
    description: The number of tests on offer.
  report:
    description: The path of the report as JSON, if a review was made.
  sarif:
    description: The path of its breakages, hazards and stale documentation as SARIF.
  patch:
    description: The path of a patch that adds all the offered tests, if there are any.
  docs:
    description: After a push to the default branch, what became of the documentation pull request, such as opened, updated, unchanged or denied.
  docs-url:
    description: The URL of the documentation pull request, if that push left one open.

runs:
  using: node24
  main: action/bootstrap.mjs
