#!/bin/sh
# Usage: sh -c THIS SCCACHE COMMAND...
#
# Runs the command while a server of its own is up. sccache reads a cluster's address only from a file.
if [ -n "${SCCACHE_DIST_SCHEDULER_URL:-}" ]; then
    folder=$(mktemp -d) || exit
    trap 'rm -rf "$folder"' EXIT
    export SCCACHE_CONF="$folder/config" NVCC_CCBIN="${NVCC_CCBIN:-${CXX:-g++}}" PATH="$PATH:$folder"
    # It packs each compiler for the workers by what ldd lists, and the built-in builder has none.
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nexec /lib64/ld-linux*.so.? --list "$(realpath "$1")"\n' >"$folder/ldd"
    chmod +x "$folder/ldd"
    printf "[dist]\nscheduler_url = '%s'\n[dist.auth]\ntype = 'token'\ntoken = '%s'\n" \
        "$SCCACHE_DIST_SCHEDULER_URL" "${SCCACHE_DIST_AUTH_TOKEN:-}" >"$SCCACHE_CONF"
fi
"$0" --start-server || exit
"$@"
status=$?
"$0" --stop-server
exit $status
