# A merge request builds a few wheels, and the default branch builds all, which warms the cache. A tag publishes them.
# Once: protect the tags `v*`, or they would share their cache with merge requests.
# After a change of the recipe's cells, or to shard by newer timings: relctl init --ci gitlab --force
#if pypi
# Once: on PyPI, add this pipeline as a trusted publisher, with the environment `pypi`. For several projects, give
# each its own: `pypi-NAME`.
#end
#if index
# The index is the folder `public/whl` of the job `index`. If the project has no other Pages, set the variable
# RELCTL_PAGES to serve it. Otherwise add that folder to your own.
#end
# To run the tests on a GPU before that, set the variable RELCTL_GPU_RUNNER to the tag of a runner with one.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "web"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $CI_COMMIT_TAG =~ /^v/

stages: [plan, shard, core, resume, assemble, gather, gpu, assets, upload, index]

variables:
  ONLY:
    value: ""
    description: Only these cells, such as python=3.12,torch=2.14. Nothing is published then.
  RECIPE: release.yaml
  RELCTL_PACKAGE: ""
  ALL_CORES: ""
  TIME_LIMIT: 9600s
  GIT_DEPTH: "0"
  GIT_SUBMODULE_STRATEGY: recursive

# relctl starts its own sandboxes, so a runner's containers must be privileged, as the hosted ones are.
.job:
  image: python:3.13
  tags: [saas-linux-small-amd64]
  timeout: 180m
  before_script:
    - apt-get update -qq && apt-get install -y -qq jq
    - |
      : "${RELCTL_PACKAGE:?set this variable to the address of relctl, as a wheel or a repository}"
      pip install --quiet "${RELCTL_PACKAGE//'{machine}'/$(uname -m)}"
    - |
      work=$PWD/.relctl/ci
      mkdir -p "$work"
      cells=() tag=
      if [ "$CI_PIPELINE_SOURCE" = merge_request_event ]; then
        cells=(--sample)
      elif [ -n "$ONLY" ]; then
        cells=("--only=$ONLY" --trim)
      elif [[ ${CI_COMMIT_TAG:-} == v* ]]; then
        tag=$CI_COMMIT_TAG
      fi
      # Those of the job's cores that this run needs.
      build() {
        mapfile -t chosen < <(jq -r '.cores[].id | select(IN($ENV.CORES | split(" ")[])) | "--core=" + .' "$work/plan.json")
        [ "${#chosen[@]}" = 0 ] ||
          relctl build --recipe "$RECIPE" "${chosen[@]}" --time-limit "$TIME_LIMIT" --load-stages "$work/stages" "$@"
      }

.publishing:
  extends: .job
  dependencies: [gather]
  rules:
    - if: $CI_COMMIT_TAG =~ /^v/ && $ONLY == ""

plan:
  extends: .job
  stage: plan
  script:
    - |
      if [ -n "$tag" ] && [ "$CI_COMMIT_REF_PROTECTED" != true ]; then
        echo "$tag is not protected, so it would load what merge requests have cached: protect the tags v*"
        exit 1
      fi
      relctl plan --recipe "$RECIPE" --ci gitlab ${tag:+"--tag=$tag"} "${cells[@]}"
      relctl plan --recipe "$RECIPE" "${cells[@]}" --format json >"$work/plan.json"
      jq -r '[.cores[].id] - ($ENV.ALL_CORES | split(" ")) | .[] | "no job builds \(.): run relctl init --ci gitlab --force"' \
        "$work/plan.json" | tee "$work/missing"
      [ ! -s "$work/missing" ]
  artifacts:
    paths: [.relctl/ci/plan.json]

# Shares of a job that is too long for one runner. One that fails costs only time.
.shard:
  extends: .job
  stage: shard
  allow_failure: true
  script:
    - build --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --save-stages "$work/stages/shards/$CI_NODE_INDEX.stages"
  cache:
    key: relctl-$JOB
    paths: [.relctl/ci/stages/job.stages]
    policy: pull
  artifacts:
    paths: [.relctl/ci/stages/shards]
    when: always
    expire_in: 7 days

# Cells that share kernels share a job.
.core:
  extends: .job
  stage: core
  script:
    - |
      status=0
      build --cores "$work/cores" --save-stages "$work/stages/job.stages" || status=$?
      [ "$status" = 6 ] || exit "$status"
      mkdir -p "$work/stages/unfinished"
      cp "$work/stages/job.stages" "$work/stages/unfinished/" || true
      touch "$work/unfinished"
  cache:
    key: relctl-$JOB
    paths: [.relctl/ci/stages/job.stages]
    when: always
  artifacts:
    paths: [.relctl/ci/cores, .relctl/ci/unfinished, .relctl/ci/stages/unfinished]
    when: always
    expire_in: 7 days

# If this runs out of time too, retry it: it goes on from the cache.
.resume:
  extends: .core
  stage: resume
  script:
    - '[ ! -e "$work/unfinished" ] || build --cores "$work/cores" --save-stages "$work/stages/job.stages"'
  artifacts:
    paths: [.relctl/ci/cores]

# Each takes as many torches as its disk holds.
.assemble:
  extends: .job
  stage: assemble
  script:
    - |
      part=$work/parts/${CI_NODE_INDEX:-1}
      mkdir -p "$part"
      relctl assemble --recipe "$RECIPE" "${cells[@]}" --part "${CI_NODE_INDEX:-1}/${CI_NODE_TOTAL:-1}" \
        --cores "$work/cores" --out "$part/dist"
      [ ! -d "$part/dist" ] || find "$work/cores" -maxdepth 1 -type f -exec cp -t "$part" {} +
  artifacts:
    paths: [.relctl/ci/parts]
    expire_in: 7 days

# Every limit is checked here, before anything is uploaded.
gather:
  extends: .job
  stage: gather
  variables:
    RUNNER_GENERATE_ARTIFACTS_METADATA: "true"  # The runner attests the files.
  dependencies: [assemble]
  script:
    - |
      mkdir "$work/dist"
      # Several parts make a merged wheel. All must have tried the same bytes.
      find "$work/parts" -path "$work/parts/*/dist/*" -type f | while read -r file; do
        [ ! -e "$work/dist/${file##*/}" ] || cmp "$file" "$work/dist/${file##*/}"
        mv "$file" "$work/dist/"
      done
      cat "$work"/parts/*/manifest.json |
        jq -s '.[0] + {cores: (map(.cores[]) | unique_by(.id)),
          files: (map(.files[]) | group_by(.name) | map(reduce .[] as $part (.[0]; .check.unproven -= (.check.unproven - $part.check.unproven)))),
          libraries: (map(.libraries[]) | unique),
          debug: (map(.debug // empty) | unique | join(" ")), lock: (.[0].lock + {sets: (map(.lock.sets[]) | unique), sha256: (map(.lock.sha256) | add)})}' >"$work/manifest.json"
      mkdir "$work/debug"
      find "$work/parts" -name '*-debug-*.tar.gz' -exec mv -t "$work/debug" {} +
      [ -z "$tag" ] || relctl check "$work/dist" --recipe "$RECIPE" --tag "$tag"
  artifacts:
    paths: [.relctl/ci/dist, .relctl/ci/manifest.json, .relctl/ci/debug]

# Never for a merge request, whose code should not run on your own machine.
gpu:
  extends: .job
  stage: gpu
  tags: [$RELCTL_GPU_RUNNER]
  dependencies: [gather]
  rules:
    - if: $RELCTL_GPU_RUNNER && $CI_PIPELINE_SOURCE != "merge_request_event"
  script:
    - relctl verify "$work/dist" --recipe "$RECIPE" --require-gpu
#if index

# The wheels go to the project's package registry. That can be undone, so it comes first. The registry also keeps the
# site, with its older releases.
.site:
  extends: .publishing
  script: &add-to-site
    - |
      registry=$CI_API_V4_URL/projects/$CI_PROJECT_ID/packages/generic
      files=$registry/wheels/$(jq -rn '$ENV.CI_COMMIT_TAG | @uri')
      send() { curl --silent --show-error --location --retry 3 --header "JOB-TOKEN: $CI_JOB_TOKEN" "$@"; }
      mkdir -p public/whl
      case $(send --output "$work/site.tar.gz" --write-out '%{http_code}' "$registry/package-index/1/site.tar.gz") in
        200) tar -xzf "$work/site.tar.gz" -C public/whl ;;
        404) ;;
        *) echo "the site of earlier releases could not be fetched"; exit 1 ;;
      esac
      relctl index "$work/dist" --recipe "$RECIPE" --out public/whl --metadata-out "$work/dist" --base-url "$files"

assets:
  extends: .site
  stage: assets
  script:
    - *add-to-site
    - |
      for file in "$work"/dist/*; do
        send --fail --upload-file "$file" "$files/$(jq -rn --arg name "${file##*/}" '$name | @uri')"
      done
#end
#if pypi

.upload:
  extends: .publishing
  stage: upload
  id_tokens:
    PYPI_ID_TOKEN:
      aud: pypi
    SIGSTORE_ID_TOKEN:
      aud: sigstore
  script:
    - pip install --quiet 'twine>=6.1' pypi-attestations
    - |
      mapfile -t names < <(jq -r '.files[] | select(.index == "pypi") | .name | select(split("-")[0] == $ENV.PROJECT or $ENV.PROJECT == "")' \
        "$work/manifest.json")
      files=("${names[@]/#/$work/dist/}")
      pypi-attestations sign "${files[@]}"
      twine upload --non-interactive --attestations "${files[@]}" "${files[@]/%/.publish.attestation}"
#end
#if index

index:
  extends: .site
  stage: index
  resource_group: package-index
  script:
    - *add-to-site
    - |
      tar -czf "$work/site.tar.gz" -C public/whl .
      send --fail --upload-file "$work/site.tar.gz" "$registry/package-index/1/site.tar.gz"
  artifacts:
    paths: [public]

pages:
  stage: .post
  tags: [saas-linux-small-amd64]
  dependencies: [index]
  rules:
    - if: $RELCTL_PAGES && $CI_COMMIT_TAG =~ /^v/ && $ONLY == ""
  script:
    - ls public/whl
  artifacts:
    paths: [public]
#end
