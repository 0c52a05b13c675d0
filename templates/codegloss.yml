# Settings for codegloss. The values shown in comments are the defaults, or examples where a key has none.
# A pull request is reviewed under the copy of this file on its target branch.
version: 1

# model: ollama:qwen2.5-coder:7b   # or embedded, or none
# prose: checked   # or free, for the model's own words
# maxComments: 10
# maxExplanations: 30

# ignore: [scratch/, "*_old.R"]
# tests: [checks/]

# stages:
#   encoder: segmenter   # your own, from training/train.py

# examples:   # runs the changed code in a sandbox
#   enabled: false
#   model: ollama:codegloss-lab   # from codegloss tune
#   tests: true
#   data: [tests/fixtures/]
#   maxUnits: 20

# results:   # runs the analysis in a sandbox, and says which results change
#   enabled: false
#   run: [Rscript analysis.R]   # by default, what lies downstream of the change
#   show: statistics   # or values, which posts cells and pictures
#   tolerance: 0.001   # by default, only noise in the last digits
#   seconds: 300
#   reruns: 8

# docs:
#   style: auto   # or numpy, google, sphinx
#   missing: true
#   suggest: true   # in reviews
#   refresh: true   # a pull request, on pushes to the default branch
#   maxUnits: 20
#   guide: docs/guide

# shots:
#   strategy: blend   # codegloss eval says which suits this repository
#   k: 10
#   forEdits: 3
#   weights: { function: 1, library: 1, class: 1, dataStructure: 1, algorithm: 1, variable: 0, value: 0, dataType: 0 }
