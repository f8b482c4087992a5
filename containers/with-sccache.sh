#!/bin/sh
# Usage: sh -c THIS SCCACHE COMMAND...
#
# Runs the command while a server of its own is up. sccache reads a cluster's address only from a file.
if [ -n "${SCCACHE_DIST_SCHEDULER_URL:-}" ]; then
    SCCACHE_CONF=$(mktemp) || exit
    export SCCACHE_CONF
    trap 'rm -f "$SCCACHE_CONF"' EXIT
    printf "[dist]\nscheduler_url = '%s'\n[dist.auth]\ntype = 'token'\ntoken = '%s'\n" \
        "$SCCACHE_DIST_SCHEDULER_URL" "${SCCACHE_DIST_AUTH_TOKEN:-}" >"$SCCACHE_CONF"
fi
"$0" --start-server || exit
"$@"
status=$?
"$0" --stop-server
exit $status
