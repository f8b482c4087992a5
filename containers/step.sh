#!/bin/sh
# Usage: step.sh NAME
#
# Runs one step of a core's ninja graph under the tracer, and reports it in a line that relctl reads.
#
# RELCTL_JOBS is a FIFO with a line for each job that may run, shared by all the cores. ninja's own
# jobserver client is not used: it looks for a free job only when one of its own ends. If the step is
# killed, its .slot file tells relctl that the line is still to be put back.
if [ -p "${RELCTL_JOBS:-}" ]; then
    exec 9<>"$RELCTL_JOBS"
    read -r _ <&9
    echo taken >"steps/$1.slot"
fi
start=$(date +%s%N)
./trace "steps/$1.trace" sh -e "steps/$1.sh" >"steps/$1.log" 2>&1 9>&-
status=$?
end=$(date +%s%N)
if [ -p "${RELCTL_JOBS:-}" ]; then
    : >"steps/$1.slot"
    echo >&9
fi
echo "relctl-step $1 $status $start $end"
[ $status = 0 ] && : >"steps/$1.done"
