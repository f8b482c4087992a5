# Builds the cores, with a runner for each set that shares kernels, assembles and checks the release, and uploads it on a tag.
# Set the repository variable RELCTL_PACKAGE to what `pip install` should take for relctl, and add
# this workflow as a trusted publisher of the project on PyPI, with the environment `pypi`.
name: release

on:
  push:
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  RECIPE: release.yaml
  RELCTL_PACKAGE: ${{ vars.RELCTL_PACKAGE }}

jobs:
  plan:
    runs-on: ubuntu-24.04
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          submodules: recursive
      - name: Install relctl
        run: pipx install "${RELCTL_PACKAGE:?set the repository variable RELCTL_PACKAGE}"
      - name: Plan
        id: plan
        run: |
          relctl plan --recipe "$RECIPE"
          echo "matrix=$(relctl plan --recipe "$RECIPE" --format json | jq -c .jobs)" >>"$GITHUB_OUTPUT"

  core:
    needs: plan
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
          submodules: recursive
      - name: Install relctl
        run: pipx install "$RELCTL_PACKAGE"
      # Compiled results only: a builder is made again faster than it is restored.
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/relctl/blobs
            ~/.cache/relctl/results
            ~/.cache/relctl/history
          key: relctl-${{ matrix.cores[0] }}-${{ github.sha }}
          restore-keys: relctl-${{ matrix.cores[0] }}-
      - name: Build the cores
        env:
          CORES: ${{ toJSON(matrix.cores) }}
        run: |
          mapfile -t chosen < <(jq -r '.[] | "--core=" + .' <<<"$CORES")
          relctl build --recipe "$RECIPE" "${chosen[@]}" --cores "$RUNNER_TEMP/cores"
          relctl cache prune --max-size 2GB
      - uses: actions/upload-artifact@v4
        with:
          name: core-${{ matrix.cores[0] }}
          path: ${{ runner.temp }}/cores
          include-hidden-files: true

  assemble:
    needs: core
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
          submodules: recursive
      - name: Install relctl
        run: pipx install "$RELCTL_PACKAGE"
      - uses: actions/download-artifact@v4
        with:
          pattern: core-*
          merge-multiple: true
          path: ${{ runner.temp }}/cores
      - name: Install qemu, to try the wheels on the oldest processor
        run: sudo apt-get update && sudo apt-get install -y qemu-user
      - name: Assemble
        run: relctl assemble --recipe "$RECIPE" --cores "$RUNNER_TEMP/cores" --out dist
      - name: Check
        run: relctl check dist --recipe "$RECIPE" --format github
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
      - uses: actions/upload-artifact@v4
        with:
          name: manifest
          path: ${{ runner.temp }}/cores/manifest.json

  upload:
    needs: assemble
    if: startsWith(github.ref, 'refs/tags/')
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1
