#!/usr/bin/env bash
# Installs the package as a user would, from a release's tarball and from a git URL, and has each copy run a real model.
set -euo pipefail
work=$1
checkout=$PWD
made=$(node scripts/release.mjs --only tarball --out "$work")
tarball=${made#tarball=}

# It holds the runtime of each platform that has one.
tar --list --file "$tarball" >"$work/packed.txt"
for binding in node_modules/onnxruntime-node/bin/*/*/*/*.node; do
  grep --quiet --fixed-strings --line-regexp "package/vendor/onnxruntime/${binding#*/*/}" "$work/packed.txt"
done

for source in "$tarball" "git+file://$checkout"; do
  cd "$(mktemp -d -p "$work")"
  npm install --prefix . --loglevel error "$source"
  node_modules/.bin/codegloss demo --model "embedded:$CODEGLOSS_TEST_MODEL_DIR" --cache-dir cache | tee report.txt
  # Either shows that the model ran. So small a one may say nothing that is backed.
  grep --quiet --extended-regexp 'Text after ">" is from|No explanation of' report.txt
  grep --quiet "drop_minors()  wrangling" report.txt
  node --input-type module --eval 'import { review } from "codegloss"'
done
