# shellcheck shell=bash disable=SC1091
source /share/guest/flight.sh

start_service
start_lttng_without_modules
check_flight perf
grep -q 'tracing with perf' told.log
