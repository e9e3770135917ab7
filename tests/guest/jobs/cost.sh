# shellcheck shell=bash
# What the flight recorder costs a JVM that keeps the only CPU busy. The guest's clock counts instructions, so the time
# that a request takes includes all that the kernel, the tracer, JFR and Stallview do meanwhile.

# The JIT compiler is still at work during the first.
rounds=2

coproc java -Xmx128m -XX:+UseG1GC -cp /opt/classes Busy

# measure SECONDS NAME
measure() {
    local nanoseconds
    echo "$1" >&"${COPROC[1]}"
    read -r nanoseconds <&"${COPROC[0]}"
    [[ -z $2 ]] || echo "$2 $((nanoseconds / 2))" | tee -a /share/instructions.txt
}

start_lttng
# Starting JFR for the first time has the JVM compile again.
measure 2 ""
stallview record -o warm-up --tracer none --pid "$COPROC_PID" -- sleep 5
measure 3 ""
for ((round = 1; round <= rounds; round++)); do
    for tracer in none lttng perf; do
        step "round $round, --tracer $tracer"
        measure 2 without
        stallview record -o "run-$round-$tracer" --tracer "$tracer" --keep 10s --when 'stop>10s' --pid "$COPROC_PID" \
            2>told.log &
        recorder=$!
        await 120 grep -q 'keeping the last' told.log
        # These seconds hold one of LTTng's statedumps, as any five do, and not the one trial of the buffers.
        measure 2 ""
        measure 5 "$tracer"
        kill "$recorder"
        wait "$recorder"
        measure 1 ""
    done
done

# Each against the seconds just before it.
awk '$1 == "without" { base = $2; next }
    { printf "%-5s %d instructions a request, against %d: %+.1f %%\n", $1, $2, base, 100 * ($2 / base - 1) }' \
    /share/instructions.txt | tee /share/cost.txt
