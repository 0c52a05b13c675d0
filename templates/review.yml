# A GitLab CI component that explains a merge request's R and Python changes, and on the default branch keeps one
# merge request that mends the documentation. It needs the variable GITLAB_TOKEN. See docs/gitlab.md.
spec:
  inputs:
    image:
      description: An image with codegloss and git on the PATH, such as the one that its Dockerfile builds
      type: string
    model:
      description: ollama:NAME, openai:NAME, embedded, embedded:ID or none. Empty leaves it to .codegloss.yml.
      type: string
      default: ""
    ollama-host:
      description: Where Ollama listens. Empty leaves it to OLLAMA_HOST.
      type: string
      default: ""
    dry-run:
      description: Logs each write and makes none
      type: boolean
      default: false
    job-name:
      type: string
      default: codegloss
    stage:
      description: It must be one of the pipeline's stages
      type: string
      default: test
    tags:
      description: The runners to use
      type: array
      default: []
---
".$[[ inputs.job-name ]]-common":
  stage: $[[ inputs.stage ]]
  tags: $[[ inputs.tags ]]
  image:
    name: $[[ inputs.image ]]
    entrypoint: [""]
  needs: []
  inherit:
    default: false
  allow_failure: true
  # Inputs reach the script as variables, so that no shell reads them as code.
  variables:
    GIT_STRATEGY: none
    INPUT_MODEL: $[[ inputs.model ]]
    INPUT_OLLAMA_HOST: $[[ inputs.ollama-host ]]
    INPUT_DRY_RUN: "dry-run=$[[ inputs.dry-run ]]"
  script:
    - |
      if [ -n "${CI_MERGE_REQUEST_IID:-}" ]; then set -- review --post; else set -- docs --write --post; fi
      if [ -n "$INPUT_MODEL" ]; then set -- "$@" --model "$INPUT_MODEL"; fi
      if [ "$INPUT_DRY_RUN" = dry-run=true ]; then set -- "$@" --dry-run; fi
      if [ -n "$INPUT_OLLAMA_HOST" ]; then export OLLAMA_HOST="$INPUT_OLLAMA_HOST"; fi
      export NODE_EXTRA_CA_CERTS="${NODE_EXTRA_CA_CERTS:-${CI_SERVER_TLS_CA_FILE:-}}"
      codegloss "$@"

"$[[ inputs.job-name ]]":
  extends: ".$[[ inputs.job-name ]]-common"
  rules:
    - if: $CI_MERGE_REQUEST_SOURCE_BRANCH_NAME == "codegloss/docs"
      when: never
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_EVENT_TYPE != "merge_train"
  # Two jobs on one request could each post the same comment.
  resource_group: codegloss-$CI_MERGE_REQUEST_IID
  interruptible: true

"$[[ inputs.job-name ]]-docs":
  extends: ".$[[ inputs.job-name ]]-common"
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: codegloss-docs
