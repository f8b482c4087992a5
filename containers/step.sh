#!/bin/sh
# Usage: step.sh NAME
#
# Runs one step of a core's ninja graph under the tracer, and reports it in a line that relctl reads.
#
# It first hands itself to relctl's scheduler, through call.so, and is run again when its turn has come.
if [ -n "${RELCTL_CALLS:-}" ] && [ -z "${RELCTL_STEP:-}" ] && [ -e call.so ]; then
    RELCTL_STEP=$1 LD_PRELOAD="./call.so ${LD_PRELOAD:-}" exec sh "$0" "$1"
fi
unset RELCTL_STEP RELCTL_CALLS
case ${LD_PRELOAD:-} in ./call.so*) LD_PRELOAD=${LD_PRELOAD#./call.so } ;; esac
start=$(date +%s%N)
./trace "steps/$1.trace" sh -e "steps/$1.sh" >"steps/$1.log" 2>&1
status=$?
echo "relctl-step $1 $status $start $(date +%s%N)"
[ $status = 0 ] && : >"steps/$1.done"
exit $status
