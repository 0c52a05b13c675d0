# Releases the version in package.json, from the branch that it is run on: the tag, and a tarball on the release's page.
name: release

on:
  workflow_dispatch:

permissions:
  contents: write

concurrency:
  group: release

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          # With the tags, so that a version that is already out is refused at once.
          fetch-depth: 0
          # Only the last step, which runs no package's code, is given the token.
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci --ignore-scripts
      - name: Build the tag and the tarball
        id: made
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          node scripts/release.mjs --out "$RUNNER_TEMP" >> "$GITHUB_OUTPUT"
      - name: Run the tag's files, with nothing installed
        run: |
          mkdir "$RUNNER_TEMP/tag"
          git archive "$TAG" | tar --extract --directory "$RUNNER_TEMP/tag"
          node "$RUNNER_TEMP/tag/dist/src/cli/main.js" demo --model none > "$RUNNER_TEMP/report.txt"
          grep "analysis block" "$RUNNER_TEMP/report.txt"
        env:
          TAG: ${{ steps.made.outputs.tag }}
      - name: Publish
        run: |
          gh auth setup-git
          git push origin "refs/tags/$TAG"
          gh release create "$TAG" "$TARBALL" --verify-tag --title "$TAG" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ steps.made.outputs.tag }}
          TARBALL: ${{ steps.made.outputs.tarball }}
