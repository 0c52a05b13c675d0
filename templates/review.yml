# A GitLab CI component that explains a merge request's R and Python changes, and on the default branch keeps one
# merge request that fixes the documentation. It needs the variable GITLAB_TOKEN. See docs/forges.md.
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
    results:
      description: '"true" runs the analysis before and after, and "false" does not. Empty leaves it to .codegloss.yml.'
      type: string
      options: ["", "true", "false"]
      default: ""
    run:
      description: The commands that run the analysis, one on each line. Implies results.
      type: string
      default: ""
    data:
      description: Folders of data that is not committed, one on each line, as DIR or DIR:PLACE
      type: string
      default: ""
    data-show:
      description: How much is posted of a run on data. Empty says only whether each result changed.
      type: string
      options: ["", status, statistics, values]
      default: ""
    fail-on:
      description: Fails the pipeline on any of breakage, hazard, stale-docs and results, with commas between
      type: string
      default: ""
    code-quality:
      description: Hands GitLab a code quality report, in place of the review's text in the log
      type: boolean
      default: false
    drafts:
      description: With false, a draft's job waits to be started by hand, unless fail-on is set.
      type: boolean
      default: true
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
    INPUT_RESULTS: $[[ inputs.results ]]
    INPUT_RUN:
      value: $[[ inputs.run ]]
      expand: false # In R, `d$age` is no variable.
    INPUT_DATA: $[[ inputs.data ]]
    INPUT_DATA_SHOW: $[[ inputs.data-show ]]
    INPUT_FAIL_ON: $[[ inputs.fail-on ]]
    INPUT_CODE_QUALITY: "code-quality=$[[ inputs.code-quality ]]"
    INPUT_DRAFTS: "drafts=$[[ inputs.drafts ]]"
    INPUT_DRY_RUN: "dry-run=$[[ inputs.dry-run ]]"
  script:
    - |
      if [ -n "${CI_MERGE_REQUEST_IID:-}" ]; then set -- review --post; else set -- docs --write --post; fi
      if [ "$1" = review ] && [ -n "$INPUT_FAIL_ON" ]; then set -- "$@" --fail-on "$INPUT_FAIL_ON"; fi
      export CODEGLOSS_RESULTS="${INPUT_RESULTS:-${CODEGLOSS_RESULTS:-}}" CODEGLOSS_RUN="${INPUT_RUN:-${CODEGLOSS_RUN:-}}"
      export CODEGLOSS_DATA="${INPUT_DATA:-${CODEGLOSS_DATA:-}}" CODEGLOSS_DATA_SHOW="${INPUT_DATA_SHOW:-${CODEGLOSS_DATA_SHOW:-}}"
      if [ -n "$INPUT_MODEL" ]; then set -- "$@" --model "$INPUT_MODEL"; fi
      if [ "$INPUT_DRY_RUN" = dry-run=true ]; then set -- "$@" --dry-run; fi
      if [ -n "$INPUT_OLLAMA_HOST" ]; then export OLLAMA_HOST="$INPUT_OLLAMA_HOST"; fi
      export NODE_EXTRA_CA_CERTS="${NODE_EXTRA_CA_CERTS:-${CI_SERVER_TLS_CA_FILE:-}}"
      report=gl-code-quality-report.json
      if [ "$INPUT_CODE_QUALITY" != code-quality=true ]; then
        codegloss "$@"
      elif [ "$1" = review ]; then
        trap '[ -s "$report" ] || rm -f "$report"' EXIT
        codegloss "$@" --format codequality > "$report"
      else
        # GitLab compares a request's report with the default branch's, and all that a review finds is new.
        echo '[]' > "$report"
        codegloss "$@"
      fi

# A job that declares a report and writes none has an error in its log.
".$[[ inputs.job-name ]]-code-quality-false":
  extends: ".$[[ inputs.job-name ]]-common"

".$[[ inputs.job-name ]]-code-quality-true":
  extends: ".$[[ inputs.job-name ]]-common"
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

"$[[ inputs.job-name ]]":
  extends: ".$[[ inputs.job-name ]]-code-quality-$[[ inputs.code-quality ]]"
  rules:
    - if: $CI_MERGE_REQUEST_SOURCE_BRANCH_NAME == "codegloss/docs"
      when: never
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_EVENT_TYPE != "merge_train" && $INPUT_FAIL_ON
      allow_failure: false
    # Marking a request ready starts no pipeline. So the job stays to be started by hand, and a gate always runs.
    - if: '$CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_TITLE =~ /^(\[draft\]|\(draft\)|draft:)/i && $INPUT_DRAFTS != "drafts=true"'
      when: manual
      allow_failure: true
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_EVENT_TYPE != "merge_train"
  # Two jobs on one request could each post the same comment.
  resource_group: codegloss-$CI_MERGE_REQUEST_IID
  interruptible: true

"$[[ inputs.job-name ]]-docs":
  extends: ".$[[ inputs.job-name ]]-code-quality-$[[ inputs.code-quality ]]"
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: codegloss-docs
