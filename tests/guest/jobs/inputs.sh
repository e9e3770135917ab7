# shellcheck shell=bash
# Recordings of the stock kernel's tracers: three of a few million events, and small ones in perf's other forms.

scheduler=(sched:sched_{switch,waking,wakeup,wakeup_new,migrate_task,stat_runtime,process_fork,process_exec,process_exit})
events=()
for event in "${scheduler[@]}" raw_syscalls:sys_{enter,exit} irq:{irq_handler,softirq}_{entry,exit}; do
    events+=(-e "$event")
done

# A command line that makes about 20,000 events for each of its $1 rounds.
workload() {
    echo "perf bench sched messaging --pipe --group 2 --nr_loops $((3 * $1)); perf bench sched pipe --loop $((500 * $1))"
}

step "perf's other forms"
small="($(workload 1)) >/dev/null"
record=(perf record --all-cpus --no-buildid --no-buildid-cache "${events[@]}")
"${record[@]}" -m 4M -z -o compressed.perf.data -- sh -c "$small"
"${record[@]}" -m 4M -o - -- sh -c "$small" >pipe.perf.data
"${record[@]}" -m 4M -z -o - -- sh -c "$small" >compressed-pipe.perf.data
"${record[@]}" -m 256K --overwrite -o overwrite.perf.data -- sh -c "$small"
"${record[@]}" -m 256K --overwrite --tail-synthesize -k CLOCK_MONOTONIC -o overwrite-tail.perf.data -- sh -c "$small"
"${record[@]}" -m 2 -o lossy.perf.data -- sh -c "$small"
mkdir /share/small
cp ./*.perf.data /share/small
cat /proc/kallsyms >/share/small/kallsyms

step "perf.data"
"${record[@]}" -m 128M -o perf.data -- sh -c "$(workload 150)"
cp perf.data /share

step "trace.dat and trace.txt, of one run"
trace-cmd start -b 120000 "${events[@]}"
sh -c "$(workload 150)"
trace-cmd stop
cat /sys/kernel/tracing/trace >trace.txt
trace-cmd extract -o trace.dat
cp trace.txt trace.dat /share

cat >/share/README <<TEXT
Made by packaging/check-record.sh inputs, on Linux $(uname -r) with $(nproc) emulated CPUs and $(perf --version).
The workload is perf bench sched messaging and pipe. The events are ${events[*]}

perf.data             perf record -a
trace.dat, trace.txt  one run: tracefs's trace file, and trace-cmd extract of the same buffers
small/                perf record -a with -z, with -o -, with both, with --overwrite (overwrite-tail also has
                      --tail-synthesize -k CLOCK_MONOTONIC), and with buffers so small that events are lost
TEXT
