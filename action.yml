name: relctl check
description: Checks wheels before upload, for their platform, their dependencies and the GPUs that you promise.
inputs:
  path:
    description: Wheels, sdists or folders of them, one on each line.
    default: dist
  recipe:
    description: A recipe to hold them to.
    default: ""
  gpus:
    description: The promised GPUs, with commas between them.
    default: ""
  driver:
    description: The oldest promised driver.
    default: ""
  arguments:
    description: More arguments for `relctl check`, one on each line.
    default: ""
  package:
    description: What pip installs, such as the address of relctl's wheel. By default it compiles this action's own sources.
    default: ""
runs:
  using: composite
  steps:
    - name: Install relctl, unless the runner has it
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: command -v relctl || pipx install "${PACKAGE:-$GITHUB_ACTION_PATH}"
    - name: Check
      shell: bash
      env:
        PATHS: ${{ inputs.path }}
        RECIPE: ${{ inputs.recipe }}
        GPUS: ${{ inputs.gpus }}
        DRIVER: ${{ inputs.driver }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        mapfile -t paths < <(grep . <<<"$PATHS")
        mapfile -t arguments < <(grep . <<<"$ARGUMENTS")
        relctl check --format github ${RECIPE:+"--recipe=$RECIPE"} ${GPUS:+"--gpu=$GPUS"} ${DRIVER:+"--driver=$DRIVER"} \
          "${arguments[@]}" -- "${paths[@]}"
