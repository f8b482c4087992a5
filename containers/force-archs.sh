#!/bin/sh
# Stands in for nvcc, and replaces the targets of each call with the recipe's.

# These write one target's code as a file of its own, which the build then names.
for argument; do
    case $argument in
    -ptx | --ptx | -cubin | --cubin | -optix-ir | --optix-ir | -E | --preprocess) exec "$RELCTL_NVCC" "$@" ;;
    esac
done

is_value=
for argument; do
    shift
    case $is_value$argument in
    -gencode | --generate-code | -arch | --gpu-architecture | -code | --gpu-code) is_value=yes ;;
    -gencode=* | --generate-code=* | -arch=* | --gpu-architecture=* | -code=* | --gpu-code=*) ;;
    *)
        [ -n "$is_value" ] || set -- "$@" "$argument"
        is_value=
        ;;
    esac
done
# shellcheck disable=SC2086
exec "$RELCTL_NVCC" $RELCTL_GENCODE "$@"
