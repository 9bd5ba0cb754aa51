#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr
# The options that all tools share: times, event names, -F all and hints.
load ../common

@test "--time counts from the first data line after a plus" {
	printf '%s\n' 'COMM 1 0 1 1' 'SAMPLE '{100,101,102.5,104}' 0 1 1' >in
	while read -r range expected; do
		same "$(perfsplit --time "$range" -F time in | cut -d. -f1 | xargs)" "$expected"
	done <<-'EOF'
		+1,+2.5 101 102
		,+0 100
		+2, 102 104
		101,+3 101 102
		+1,102 101
	EOF
	run -0 perfsplit --time 1,2 -F time in
	contains "$output" '--time 1,2 matched nothing: the data runs from 100.000000000 to 104.000000000'
	run -2 perfsplit --time +2,+1 in
}

@test "--time with a plus starts at the same line in every tool, whatever else is filtered" {
	file=$(fixture perf/tracepoints.data)
	range=$(perfsplit -F time "$file" | awk 'NR == 1 { printf "%.9f,%.9f", $1 + 0.01, $1 + 0.1 }')
	for tool in perfsplit ccname ftfmt; do
		"$tool" -q -e sched_switch --time "$range" -F time "$file" >expected
		[ -s expected ]
		"$tool" -q -e sched_switch --time +0.01,+0.1 -F time "$file" | cmp - expected
	done
}

@test "--event finds a name under its modifiers, terms, PMU or system, and ! leaves out" {
	printf 'SAMPLE 1 0 1 1 event=%s\n' cycles cycles:u cpu_core/cycles/P cpu_atom/cycles,period=9/u ref-cycles \
		cpu-clock/freq=99/ cpu/event=0x3c,umask=1/ sched:sched_switch sched:sched_waking/call-graph=fp/ \
		irq:softirq_entry:k | awk '{ $2 = NR; print }' >in
	while read -r names expected; do
		same "$names $(perfsplit -q -e "$names" -F time in | cut -d. -f1 | xargs)" "$names $expected"
	done <<-'EOF'
		cycles 1 2 3 4
		cycles:u 2 4
		cycles:P 3
		cpu_core/cycles/ 3
		cpu_atom/cycles/ 4
		cpu_core 3
		cpu-clock 6
		cpu/event=0x3c,umask=1/ 7
		sched 8 9
		sched_waking 9
		sched:sched_waking 9
		softirq_entry 10
		sched_* 8 9
		sched,!sched_switch 9
		!cycles,!sched 5 6 7 10
	EOF
}

@test "-F all is the columns and every key of the data kind" {
	while read -r tool kind name; do
		"$tool" -q -H -F all "$(fixture "$name")" >table
		same "$(head -n 1 table | xargs)" "time cpu pid tid $("$tool" --keys | sed -n "s/ [a-z_]*[*]//g; s/^$kind //p")"
		same "$(awk -F'\t' '{ print NF }' table | uniq | wc -l)" 1
		same "$(sed 1d table | cut -f1)" "$("$tool" -q -F time "$(fixture "$name")")"
	done <<-'EOF'
		perfsplit SAMPLE perf/clock.data
		ccname FRAME perf/clock.data
		spedec SPE spe/v2-context.data
		pttdec TLP ptt/synthetic-8dw.data
		ftfmt EVENT ftrace/sched.dat
	EOF
	same "$(perfsplit -k COMM -F all <<<'COMM 1 2 3 4 comm=a' | xargs)" 'COMM 1.000000000 2 3 4 a -'
}

@test "a word of perf's or trace-cmd's, or one slip from ours, gets the right spelling" {
	while IFS='|' read -r command hint; do
		# shellcheck disable=SC2086
		run -2 $command </dev/null
		contains "$output" "(did you mean $hint?)"
	done <<-'EOF'
		perfsplit --comms a|--comm
		perfsplit --header-only|--header
		perfsplit --show-mmap-events|--kinds
		perfsplit --jsno|--json
		perfsplit -C 1|--cpu
		ccname --stdio|--report
		ccname -D|--dump
		spedec -D|--packets
		ftfmt -R|--records
		perfsplit -F perod|period
		perfsplit -F callchain|chain
		perfsplit -k MMPA|MMAP
		ccname -F symbol|sym
		spedec -F ip|pc
		ftfmt -F evnet|event
	EOF
	run -2 perfsplit --frobnicate
	same "${lines[0]}" 'perfsplit: unknown option --frobnicate'
}

@test "every modifier letter is one in the text of perf script too, and names no tracepoint" {
	for letter in u R X; do
		same "$(printf 'app 1 [000] 1.000000: 1 cycles:%s:  %16x main\n' $letter 4096 | ccname --fold)" 'app;main 1'
	done
}
