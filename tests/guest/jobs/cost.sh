# shellcheck shell=bash
# What the flight recorder costs a JVM that keeps the only CPU busy. The guest's clock counts instructions, so the time
# that a request takes includes all that the kernel, the tracer, JFR and Stallview do meanwhile.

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
measure 20 ""
for ((round = 1; round <= rounds; round++)); do
    for tracer in none lttng perf; do
        step "round $round, --tracer $tracer"
        measure 5 without
        stallview record -o "run-$round-$tracer" --tracer "$tracer" --keep 10s --when 'stop>10s' --pid "$COPROC_PID" \
            2>told.log &
        recorder=$!
        # Starting JFR has the JVM compile again, and the buffers are tried once.
        await 120 grep -q 'keeping the last' told.log
        if [[ $tracer == none ]]; then measure 10 ""; else await 300 grep 'buffers hold' told.log; fi
        measure 2 ""
        measure 10 "$tracer"
        kill "$recorder"
        wait "$recorder"
        grep 'buffers hold' told.log || true
        measure 2 ""
    done
done

awk '{ sum[$1] += $2; count[$1]++ }
    END { base = sum["without"] / count["without"]
          for (name in sum)
              printf "%-8s %7d instructions a request, %+5.1f %%\n", name, sum[name] / count[name],
                  100 * (sum[name] / count[name] / base - 1) }' /share/instructions.txt | tee /share/cost.txt
