# A GitLab CI component that explains a merge request's R and Python changes. It needs the variable GITLAB_TOKEN.
# See docs/gitlab.md.
spec:
  inputs:
    image:
      description: An image with codegloss and git on the PATH, such as the one that its Dockerfile builds
    model:
      description: ollama:NAME, embedded, embedded:ID or none. Empty leaves it to .codegloss.yml.
      default: ""
    ollama-host:
      description: Where Ollama listens. Empty leaves it to OLLAMA_HOST.
      default: ""
    dry-run:
      description: Logs each write and makes none
      type: boolean
      default: false
    job-name:
      default: codegloss
    stage:
      default: test
    tags:
      description: The runners to use
      type: array
      default: []
---
"$[[ inputs.job-name ]]":
  stage: $[[ inputs.stage ]]
  tags: $[[ inputs.tags ]]
  image:
    name: $[[ inputs.image ]]
    entrypoint: [""]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_EVENT_TYPE != "merge_train"
  needs: []
  inherit:
    default: false
  # Two jobs on one request could each post the same comment.
  resource_group: codegloss-$CI_MERGE_REQUEST_IID
  interruptible: true
  allow_failure: true
  # Inputs reach the script as variables, so that no shell reads them as code.
  variables:
    GIT_STRATEGY: none
    INPUT_MODEL: $[[ inputs.model ]]
    INPUT_OLLAMA_HOST: $[[ inputs.ollama-host ]]
    INPUT_DRY_RUN: "dry-run=$[[ inputs.dry-run ]]"
  script:
    - |
      set -- review --post
      if [ -n "$INPUT_MODEL" ]; then set -- "$@" --model "$INPUT_MODEL"; fi
      if [ "$INPUT_DRY_RUN" = dry-run=true ]; then set -- "$@" --dry-run; fi
      if [ -n "$INPUT_OLLAMA_HOST" ]; then export OLLAMA_HOST="$INPUT_OLLAMA_HOST"; fi
      export NODE_EXTRA_CA_CERTS="${NODE_EXTRA_CA_CERTS:-${CI_SERVER_TLS_CA_FILE:-}}"
      codegloss "$@"
