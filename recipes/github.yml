# A pull request builds a few wheels, and the default branch builds all, which warms the cache. A tag publishes them.
#if pypi
# Once: on PyPI, add this workflow as a trusted publisher of each project, with the environment `pypi`.
#end
#if index
# Once: in the repository's settings, set the source of Pages to GitHub Actions, and let tags deploy to `github-pages`.
#end
# To run the tests on a GPU before that, set the repository variable RELCTL_GPU_RUNNER to the label of a runner with one.
name: release

on:
  push:
    branches: ["**"]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  RECIPE: release.yaml
  RELCTL_PACKAGE: relctl
  SAMPLE: ${{ github.event_name == 'pull_request' && '--sample' || '' }}

jobs:
  plan:
    if: github.event_name != 'push' || github.ref_type == 'tag' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-24.04
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
          submodules: recursive
      - name: Install relctl
        run: pipx install "$RELCTL_PACKAGE"
      - name: Plan
        id: plan
        run: |
          relctl plan --recipe "$RECIPE" ${SAMPLE:+"$SAMPLE"}
          jobs=$(relctl plan --recipe "$RECIPE" ${SAMPLE:+"$SAMPLE"} --format json | jq -ce .jobs)
          echo "matrix=$jobs" >>"$GITHUB_OUTPUT"

  # Cells that share kernels share a job.
  core:
    needs: plan
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    continue-on-error: ${{ !matrix.required }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    steps:
#if large
      - name: Free disk space, as each torch takes 5 GB
        run: sudo rm -rf /usr/local/lib/android /usr/local/.ghcup /usr/share/dotnet /usr/share/swift
#end
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
          submodules: recursive
      - name: Install relctl
        run: pipx install "$RELCTL_PACKAGE"
      # Compiled results only: a builder is made again faster than it is restored.
      - uses: actions/cache/restore@v6
        id: cache
        with:
          path: |
            ~/.cache/relctl/blobs
            ~/.cache/relctl/results
            ~/.cache/relctl/history
          key: relctl-${{ matrix.family }}-${{ matrix.cores[0] }}-${{ github.sha }}
          restore-keys: |
            relctl-${{ matrix.family }}-${{ matrix.cores[0] }}-
            relctl-${{ matrix.family }}-
      - name: Build the cores
        env:
          CORES: ${{ toJSON(matrix.cores) }}
        run: |
          mapfile -t chosen < <(jq -r '.[] | "--core=" + .' <<<"$CORES")
          relctl build --recipe "$RECIPE" "${chosen[@]}" --cores "$RUNNER_TEMP/cores"
          relctl cache prune --max-size 2GB
      # Tags and pull requests see the default branch's cache, and never each other's.
      - uses: actions/cache/save@v6
        if: github.ref_name == github.event.repository.default_branch && steps.cache.outputs.cache-hit != 'true'
        with:
          path: |
            ~/.cache/relctl/blobs
            ~/.cache/relctl/results
            ~/.cache/relctl/history
          key: ${{ steps.cache.outputs.cache-primary-key }}
      # Also after a failure: the job's other optional cores may have been built.
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: core-${{ matrix.cores[0] }}
          path: ${{ runner.temp }}/cores
          include-hidden-files: true

  assemble:
    needs: core
    runs-on: ubuntu-24.04
    steps:
#if large
      - name: Free disk space, as each torch takes 5 GB
        run: sudo rm -rf /usr/local/lib/android /usr/local/.ghcup /usr/share/dotnet /usr/share/swift
#end
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
          submodules: recursive
      - name: Install relctl
        run: pipx install "$RELCTL_PACKAGE"
      - uses: actions/download-artifact@v8
        with:
          pattern: core-*
          merge-multiple: true
          path: ${{ runner.temp }}/cores
      - name: Assemble, check and try the wheels
        run: relctl assemble --recipe "$RECIPE" ${SAMPLE:+"$SAMPLE"} --cores "$RUNNER_TEMP/cores" --out dist --format github
      - name: Check that all of it can be published
        if: github.ref_type == 'tag'
        run: relctl check dist --recipe "$RECIPE"
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist
      - uses: actions/upload-artifact@v7
        with:
          name: manifest
          path: ${{ runner.temp }}/cores/manifest.json

  # Never for a pull request, whose code should not run on your own machine.
  gpu:
    needs: assemble
    if: vars.RELCTL_GPU_RUNNER != '' && github.event_name != 'pull_request'
    runs-on: ${{ vars.RELCTL_GPU_RUNNER }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
          submodules: recursive
      - name: Install relctl
        run: pipx install --force "$RELCTL_PACKAGE"
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: ${{ runner.temp }}/dist
      - name: Run the tests on the GPU
        run: relctl verify "$RUNNER_TEMP/dist" --recipe "$RECIPE" --require-gpu
#if pypi

  upload:
    needs: [assemble, gpu]
    if: >-
      !cancelled() && startsWith(github.ref, 'refs/tags/v') && needs.assemble.result == 'success' &&
      (needs.gpu.result == 'success' || needs.gpu.result == 'skipped')
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: ${{ runner.temp }}/dist
      - uses: actions/download-artifact@v8
        with:
          name: manifest
          path: ${{ runner.temp }}
      - name: Take the files that are for PyPI
        run: |
          mkdir dist
          jq -r '.files[] | select(.index == "pypi") | .name' "$RUNNER_TEMP/manifest.json" |
            while read -r name; do cp "$RUNNER_TEMP/dist/$name" dist/; done
      - uses: pypa/gh-action-pypi-publish@release/v1
#end
#if index

  # The wheels become assets of the release. The branch `package-index` keeps the site, with its older releases.
  index:
    needs: [assemble, gpu]
    if: >-
      !cancelled() && startsWith(github.ref, 'refs/tags/v') && needs.assemble.result == 'success' &&
      (needs.gpu.result == 'success' || needs.gpu.result == 'skipped')
    runs-on: ubuntu-24.04
    concurrency: package-index
    environment: github-pages
    permissions:
      contents: write
      id-token: write
      pages: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          submodules: recursive
      - name: Install relctl
        run: pipx install "$RELCTL_PACKAGE"
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: ${{ runner.temp }}/dist
      - name: Add the wheels to the site
        run: |
          git fetch origin '+refs/heads/package-index*:refs/remotes/origin/package-index*'
          git worktree add --detach "$RUNNER_TEMP/site"
          if git show-ref --quiet --verify refs/remotes/origin/package-index; then
            git -C "$RUNNER_TEMP/site" switch -C package-index origin/package-index
          else
            git -C "$RUNNER_TEMP/site" switch --orphan package-index
          fi
          tag=$(jq -rn '$ENV.GITHUB_REF_NAME | @uri')
          relctl index "$RUNNER_TEMP/dist" --recipe "$RECIPE" --out "$RUNNER_TEMP/site" --metadata-out "$RUNNER_TEMP/dist" \
            --base-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$tag"
      - name: Upload the release's assets
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          [[ $GITHUB_REF_NAME =~ (a|b|rc|dev)[0-9] ]] && is_early=true || is_early=false
          gh release view "$GITHUB_REF_NAME" >/dev/null ||
            gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes --prerelease="$is_early"
          gh release upload "$GITHUB_REF_NAME" "$RUNNER_TEMP"/dist/* --clobber
          gh release edit "$GITHUB_REF_NAME" --draft=false
      - name: Keep the site
        run: |
          cd "$RUNNER_TEMP/site"
          git add --all
          git diff --cached --quiet || git -c user.name=relctl -c user.email=relctl@invalid commit -m "Index $GITHUB_REF_NAME"
          git push origin package-index
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site
      - uses: actions/deploy-pages@v5
#end
