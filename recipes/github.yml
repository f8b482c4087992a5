# A pull request builds a few wheels, and the default branch builds all, which warms the cache. A tag publishes them.
#if pypi
# Once: on PyPI, add this workflow as a trusted publisher, with the environment `pypi`. For several projects, give
# each its own: `pypi-NAME`.
#end
#if index
# After the first release: let Pages deploy from the branch `gh-pages`. The index is its folder `whl`.
#end
# To run the tests on a GPU before that, set the repository variable RELCTL_GPU_RUNNER to the label of a runner with one.
name: release

on:
  push:
    branches: ["**"]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:
    inputs:
      only:
        description: Only these cells, such as python=3.12,torch=2.14. Nothing is published then.

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RECIPE: release.yaml
  RELCTL_PACKAGE: ${{ vars.RELCTL_PACKAGE }}
  CROSS: ""
  CELLS: ${{ github.event_name == 'pull_request' && '--sample' || inputs.only && format('--only={0}', inputs.only) || '' }}
  TAG: ${{ startsWith(github.ref, 'refs/tags/v') && !inputs.only && github.ref_name || '' }}

jobs:
  plan:
    if: github.event_name != 'push' || github.ref_type == 'tag' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-24.04
    outputs:
      jobs: ${{ steps.plan.outputs.jobs }}
      shards: ${{ steps.plan.outputs.shards }}
      parts: ${{ steps.plan.outputs.parts }}
    steps:
      - &checkout
        uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
          submodules: recursive
      - &install
        name: Install relctl
        run: |
          : "${RELCTL_PACKAGE:?set this repository variable to the address of relctl, as a wheel or a repository}"
          pipx install --force "${RELCTL_PACKAGE//'{machine}'/$(uname -m)}"
      # What each job took before.
      - uses: actions/cache/restore@v6
        with:
          path: ~/.cache/relctl/history
          key: relctl-history-${{ github.run_id }}
          restore-keys: relctl-history-
#if index
      - name: See that the release can take assets
        if: env.TAG != ''
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if [ "$(gh release view "$TAG" --json isImmutable --jq .isImmutable)" = true ]; then
            echo "::error::The release is published and immutable. Push a new tag, and leave its release to this workflow."
            exit 1
          fi
#end
      - name: Plan
        id: plan
        run: |
          plan=(relctl plan --recipe "$RECIPE" --ci github ${TAG:+"--tag=$TAG"} ${CELLS:+"$CELLS" --trim} ${CROSS:+"$CROSS"})
          "${plan[@]}"
          "${plan[@]}" --format json |
            jq -r '{jobs, shards, parts} | to_entries[] | select(.value.include != []) | "\(.key)=\(.value)"' >>"$GITHUB_OUTPUT"

  # Shares of a job that is too long for one runner. One that fails costs only time.
  shard:
    needs: plan
    if: needs.plan.outputs.shards != ''
    name: ${{ matrix.name }}, shard ${{ matrix.number }}/${{ matrix.shards }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: ${{ matrix.timeout_minutes }}
    continue-on-error: true
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.shards) }}
    env: &row
      ROW: ${{ toJSON(matrix) }}
    steps:
#if large
      - &free-space
        name: Free disk space, as each torch takes 5 GB
        if: runner.environment == 'github-hosted'
        run: sudo rm -rf /usr/local/lib/android /usr/local/.ghcup /usr/share/dotnet /usr/share/swift /opt/hostedtoolcache/CodeQL
#end
      - *checkout
      - *install
      # Stages only: a builder is made again faster than it is restored.
      - &restore
        uses: actions/cache/restore@v6
        with:
          path: &kept |
            ${{ runner.temp }}/stages/job.stages
            ~/.cache/relctl/history
          key: &key relctl-${{ matrix.family }}-${{ matrix.id }}-${{ github.run_id }}-${{ github.run_attempt }}-${{ github.job }}
          restore-keys: |
            relctl-${{ matrix.family }}-${{ matrix.id }}-
            relctl-${{ matrix.family }}-
      - &download-stages
        uses: actions/download-artifact@v8
        continue-on-error: true
        with:
          pattern: stages-${{ matrix.id }}--*
          path: ${{ runner.temp }}/stages/more
      - name: Compile its share
        run: |
          mapfile -t flags < <(jq -r '"--core=\(.cores[])", "--time-limit=\(.time_limit)", "--shard=\(.number)/\(.shards)"' <<<"$ROW")
          relctl build --recipe "$RECIPE" "${flags[@]}" --load-stages "$RUNNER_TEMP/stages" --save-stages "$RUNNER_TEMP/shard.stages"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: stages-${{ matrix.id }}--${{ matrix.number }}-${{ github.run_attempt }}
          path: ${{ runner.temp }}/shard.stages
          compression-level: 0
          retention-days: 7

  # Cells that share kernels share a job.
  core:
    needs: [plan, shard]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: ${{ matrix.timeout_minutes }}
    continue-on-error: ${{ !matrix.required }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.jobs) }}
    env: *row
    steps: &build-cores
#if large
      - *free-space
#end
      - *checkout
      - *install
      - *restore
      - *download-stages
      - name: Build the cores
        id: build
        run: |
          mapfile -t flags < <(jq -r '"--core=\(.cores[])", "--time-limit=\(.time_limit)"' <<<"$ROW")
          status=0
          relctl build --recipe "$RECIPE" "${flags[@]}" --cores "$RUNNER_TEMP/cores" \
            --load-stages "$RUNNER_TEMP/stages" --save-stages "$RUNNER_TEMP/stages/job.stages" || status=$?
          echo "status=$status" >>"$GITHUB_OUTPUT"
          [ "$status" = 6 ] || exit "$status"
          if [ "$GITHUB_JOB" = resume ]; then
            echo "::error::Out of time again. Re-run the failed jobs to go on, and give the recipe a compile_time."
            exit 6
          fi
          echo "$ROW" >"$RUNNER_TEMP/row.json"
      # A pull request sees the default branch's cache, and should not push that out.
      - uses: actions/cache/save@v6
        if: always() && env.CELLS == ''
        with:
          path: *kept
          key: *key
      - uses: actions/upload-artifact@v7
        if: always() && steps.build.outputs.status != '0'
        with:
          name: stages-${{ matrix.id }}--${{ github.job }}-${{ github.run_attempt }}
          path: ${{ runner.temp }}/stages/job.stages
          compression-level: 0
          retention-days: 7
      - uses: actions/upload-artifact@v7
        if: steps.build.outputs.status == '6'
        with:
          name: unfinished-${{ matrix.id }}-${{ github.run_attempt }}
          path: ${{ runner.temp }}/row.json
      # Also after a failure: the job's other optional cores may have been built.
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: core-${{ matrix.id }}
          path: ${{ runner.temp }}/cores
          include-hidden-files: true
          overwrite: true
      - uses: actions/upload-artifact@v7
        with:
          name: history-${{ matrix.id }}
          path: ~/.cache/relctl/history
          include-hidden-files: true
          overwrite: true
          retention-days: 7

  unfinished:
    needs: core
    if: ${{ !cancelled() && needs.core.result == 'success' }}
    runs-on: ubuntu-24.04
    outputs:
      jobs: ${{ steps.list.outputs.jobs }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: unfinished-*
          path: ${{ runner.temp }}/rows
      - name: List the jobs that ran out of time
        id: list
        run: |
          mkdir -p "$RUNNER_TEMP/rows"
          find "$RUNNER_TEMP/rows" -type f -exec cat {} + |
            jq -rs 'select(. != []) | "jobs=\({include: unique_by(.id)})"' >>"$GITHUB_OUTPUT"

  resume:
    needs: unfinished
    if: ${{ !cancelled() && needs.unfinished.outputs.jobs != '' }}
    name: ${{ matrix.name }}, resumed
    runs-on: ${{ matrix.runner }}
    timeout-minutes: ${{ matrix.timeout_minutes }}
    continue-on-error: ${{ !matrix.required }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.unfinished.outputs.jobs) }}
    env: *row
    steps: *build-cores

  # Each takes as many torches as its disk holds.
  assemble:
    needs: [plan, unfinished, resume]
    if: ${{ !cancelled() && needs.unfinished.result == 'success' && needs.resume.result != 'failure' }}
    name: assemble ${{ matrix.number }}/${{ matrix.parts }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: ${{ matrix.timeout_minutes }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.parts) }}
    steps:
#if large
      - *free-space
#end
      - *checkout
      - *install
      - uses: actions/download-artifact@v8
        with:
          pattern: ${{ format('core-{{{0},}}', join(matrix.jobs, ',')) }}
          merge-multiple: true
          path: ${{ runner.temp }}/cores
      - name: Assemble, check and try the wheels
        env:
          PART: ${{ matrix.number }}/${{ matrix.parts }}
        run: |
          relctl assemble --recipe "$RECIPE" ${CELLS:+"$CELLS" --trim} --part "$PART" --cores "$RUNNER_TEMP/cores" \
            --out "$RUNNER_TEMP/part/dist" --format github
          find "$RUNNER_TEMP/cores" -maxdepth 1 -type f -exec cp -t "$RUNNER_TEMP/part" {} +
      - uses: actions/upload-artifact@v7
        with:
          name: part-${{ matrix.number }}
          path: ${{ runner.temp }}/part
          compression-level: 0
          overwrite: true
          retention-days: 7

  # Every limit is checked here, before anything is uploaded.
  gather:
    needs: assemble
    if: ${{ !cancelled() && needs.assemble.result == 'success' }}
    runs-on: ubuntu-24.04
    outputs:
      tag: ${{ steps.check.outputs.tag }}
      projects: ${{ steps.check.outputs.projects }}
    steps:
#if large
      - *free-space
#end
      - *checkout
      - *install
      - uses: actions/download-artifact@v8
        with:
          pattern: part-*
          path: ${{ runner.temp }}/parts
      - name: Join the parts
        run: |
          cd "$RUNNER_TEMP"
          mkdir dist
          # Several parts make a merged wheel. All must have tried the same bytes.
          find parts -path '*/dist/*' -type f | while read -r file; do
            [ ! -e "dist/${file##*/}" ] || cmp "$file" "dist/${file##*/}"
            mv "$file" dist/
          done
          mapfile -t manifests < <(find parts -name manifest.json | sort)
          jq -s '.[0] + {cores: (map(.cores[]) | unique_by(.id)),
            files: (map(.files[]) | group_by(.name) | map(reduce .[] as $part (.[0]; .check.unproven -= (.check.unproven - $part.check.unproven)))),
            libraries: (map(.libraries[]) | unique),
            debug: (map(.debug // empty) | unique | join(" ")), lock: (.[0].lock + {sets: (map(.lock.sets[]) | unique), sha256: (map(.lock.sha256) | add)})}' \
            "${manifests[@]}" >manifest.json
          mkdir record
          cp manifest.json record/
          find parts -name '*-debug-*.tar.gz' -exec mv -t record {} +
      - name: Check that all of it can be published
        id: check
        if: env.TAG != ''
        run: |
          relctl check "$RUNNER_TEMP/dist" --recipe "$RECIPE" --tag "$TAG"
#if index
          # Each wheel has a second asset, with its metadata.
          jq -r --argjson more "$(find "$RUNNER_TEMP/record" -type f | wc -l)" '.files | (.[] | select(.size >= 2147483648) | "\(.name) is too large: GitHub takes assets below 2 GiB"),
            ($more + length + (map(select(.name | endswith(".whl"))) | length) | select(. > 1000) | "these are \(.) assets, and GitHub takes 1000")' \
            "$RUNNER_TEMP/manifest.json" | sed 's/^/::error::/' | grep . && exit 1
#end
          echo "tag=$TAG" >>"$GITHUB_OUTPUT"
#if pypi
          jq -r '[.files[] | select(.index == "pypi") | .name] | group_by(split("-")[0]) | length as $count |
            map({files: ., environment: (if $count == 1 then "pypi" else "pypi-" + (.[0] | split("-")[0] | gsub("_"; "-")) end)}) |
            "projects=\({include: .})"' "$RUNNER_TEMP/manifest.json" >>"$GITHUB_OUTPUT"
#end
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: ${{ runner.temp }}/dist
          compression-level: 0
          overwrite: true
      - uses: actions/upload-artifact@v7
        with:
          name: manifest
          path: ${{ runner.temp }}/record
          overwrite: true
      - uses: actions/download-artifact@v8
        if: env.CELLS == ''
        with:
          pattern: history-*
          merge-multiple: true
          path: ~/.cache/relctl/history
      - uses: actions/cache/save@v6
        if: env.CELLS == ''
        with:
          path: ~/.cache/relctl/history
          key: relctl-history-${{ github.run_id }}

  # Never for a pull request, whose code should not run on your own machine.
  gpu:
    needs: gather
    if: ${{ !cancelled() && needs.gather.result == 'success' && vars.RELCTL_GPU_RUNNER != '' && github.event_name != 'pull_request' }}
    runs-on: ${{ vars.RELCTL_GPU_RUNNER }}
    steps:
      - *checkout
      - *install
      - &download-dist
        uses: actions/download-artifact@v8
        with:
          name: dist
          path: ${{ runner.temp }}/dist
      - name: Run the tests on the GPU
        run: relctl verify "$RUNNER_TEMP/dist" --recipe "$RECIPE" --require-gpu
#if index

  # The wheels become assets of a draft. That can be undone, so it comes first.
  assets:
    needs: [gather, gpu]
    if: ${{ !cancelled() && needs.gather.result == 'success' && needs.gather.outputs.tag != '' && contains(fromJSON('["success", "skipped"]'), needs.gpu.result) }}
    runs-on: ubuntu-24.04
    permissions:
      attestations: write
      contents: write
      id-token: write
    env: &token
      GH_TOKEN: ${{ github.token }}
    steps:
      - &checkout-to-push
        uses: actions/checkout@v7
        with:
          fetch-depth: 0
          submodules: recursive
      - *install
      - *download-dist
      - uses: actions/download-artifact@v8
        with:
          name: manifest
          path: ${{ runner.temp }}/record
      # Only some of GitHub's plans have that for private repositories.
      - uses: actions/attest-build-provenance@v3
        if: ${{ !github.event.repository.private }}
        with:
          subject-path: ${{ runner.temp }}/dist/*
      # The branch `package-index` keeps the site, with its older releases.
      - &site-script
        name: Write the script that adds the wheels to the site
        run: |
          cat >"$RUNNER_TEMP/add-to-site" <<'END'
          check_out() {
            rm -rf "${RUNNER_TEMP:?}/$1"
            git worktree prune
            git update-ref -d "refs/heads/$1"
            git fetch origin "+refs/heads/$1*:refs/remotes/origin/$1*"
            git worktree add --detach "$RUNNER_TEMP/$1"
            if git show-ref --quiet --verify "refs/remotes/origin/$1"; then
              git -C "$RUNNER_TEMP/$1" switch -c "$1" "origin/$1"
            else
              git -C "$RUNNER_TEMP/$1" switch --orphan "$1"
              touch "$RUNNER_TEMP/$1/.nojekyll"
            fi
          }
          check_out package-index
          relctl index "$RUNNER_TEMP/dist" --recipe "$RECIPE" --out "$RUNNER_TEMP/package-index" --metadata-out "$RUNNER_TEMP/dist" \
            --base-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$(jq -rn '$ENV.TAG | @uri')"
          END
      - name: Upload the release's assets
        run: |
          bash -e "$RUNNER_TEMP/add-to-site"
          [[ $TAG =~ (a|b|rc|dev)[0-9] ]] && is_early=true || is_early=false
          gh release view "$TAG" >/dev/null ||
            gh release create "$TAG" --draft --verify-tag --generate-notes --prerelease="$is_early"
          gh release upload "$TAG" "$RUNNER_TEMP"/dist/* "$RUNNER_TEMP"/record/* --clobber
#end
#if pypi

  upload:
#if index
    needs: [gather, assets]
    if: ${{ !cancelled() && needs.assets.result == 'success' }}
#end
#unless index
    needs: [gather, gpu]
    if: ${{ !cancelled() && needs.gather.result == 'success' && needs.gather.outputs.tag != '' && contains(fromJSON('["success", "skipped"]'), needs.gpu.result) }}
#end
    name: upload to ${{ matrix.environment }}
    runs-on: ubuntu-24.04
    strategy:
      max-parallel: 1
      matrix: ${{ fromJSON(needs.gather.outputs.projects) }}
    environment: ${{ matrix.environment }}
    permissions:
      id-token: write
    env: *row
    steps:
      - *download-dist
      - name: Take the project's files
        run: |
          mkdir dist
          jq -r '.files[]' <<<"$ROW" | while read -r name; do mv "$RUNNER_TEMP/dist/$name" dist/; done
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          attestations: true
#end
#if index

  index:
#if pypi
    needs: upload
    if: ${{ !cancelled() && needs.upload.result == 'success' }}
#end
#unless pypi
    needs: assets
    if: ${{ !cancelled() && needs.assets.result == 'success' }}
#end
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pages: write
    env: *token
    steps:
      - *checkout-to-push
      - *install
      - *download-dist
      - *site-script
      # The rest of `gh-pages`, such as a manual, stays. If another release pushes first, this one starts again.
      - name: Publish the release and the site
        run: |
          gh release edit "$TAG" --draft=false
          cat >>"$RUNNER_TEMP/add-to-site" <<'END'
          check_out gh-pages
          mkdir -p "$RUNNER_TEMP/gh-pages/whl"
          cp -R "$RUNNER_TEMP"/package-index/* "$RUNNER_TEMP/gh-pages/whl/"
          for branch in package-index gh-pages; do
            git -C "$RUNNER_TEMP/$branch" add --all
            git -C "$RUNNER_TEMP/$branch" diff --cached --quiet ||
              git -C "$RUNNER_TEMP/$branch" -c user.name=relctl -c user.email=relctl@invalid commit -m "Index $TAG"
          done
          git push --atomic origin package-index gh-pages
          END
          for attempt in 1 2 3 4 5; do
            bash -e "$RUNNER_TEMP/add-to-site" && break
            [ "$attempt" != 5 ]
          done
          # A workflow's own push starts no build of Pages.
          gh api --method POST "repos/$GITHUB_REPOSITORY/pages/builds" ||
            echo "::warning::The index is not served yet. In the settings, let Pages deploy from the branch gh-pages."
#end
