# shellcheck shell=bash disable=SC1091
source /share/guest/flight.sh

start_service
start_lttng
check_flight lttng
