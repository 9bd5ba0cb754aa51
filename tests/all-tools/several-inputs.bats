#!/usr/bin/env bats
# Several inputs, side files that are pipes, and Ctrl-C.
load ../common
load ../shell/stack

@test "ccname adds up several inputs of any form, on both sides of a comparison" {
	demo_files x86_64
	a=$(fixture perf/clock.data) b=$(fixture perf/clock-pipe.data)
	fold() { ccname -q --symfs x86_64 --kallsyms x86_64/kallsyms --fold "$@"; }
	fold "$a" >a.folded
	fold "$b" | cat a.folded - | ccname --fold >expected
	perfsplit "$b" >b.lines
	fold "$a" "$b" | cmp expected -
	fold a.folded - <b.lines | cmp expected -
	fold --base "$a" --base b.lines expected | awk '$NF != $(NF - 1) { exit 1 } END { exit NR < 10 }'
	same "$(ccname -q --by event -F count "$a" "$a" "$a")" $((3 * 793))
	same "$(ccname -q -F sample "$a" "$a" | tail -n 1)" $((2 * 793))
	same "$(ccname -q --report "$a" "$a" | grep Samples)" "# Samples: 1586 of event 'cpu-clock'"
}

@test "ccname reads more inputs than it may have descriptors, and names a damaged one" {
	for i in {1..60}; do echo "SAMPLE $i - $i $i event=e comm=c ip=0x1" >"$i.lines"; done
	same "$(ulimit -n 32 && ccname -q --fold ./*.lines)" 'c;[unknown] 60'
	same "$(ccname -q --time +0,+0 --fold 1.lines 2.lines)" 'c;[unknown] 2'
	echo 'SAMPLE x' >>7.lines
	run -1 ccname --fold ./*.lines
	contains "$output" ./7.lines:
}

@test "a kallsyms on a pipe serves every input" {
	demo_files x86_64
	file=$(fixture perf/clock.data)
	ccname -q --symfs x86_64 --kallsyms <(cat x86_64/kallsyms) --report --base "$file" -F level,delta,sym "$file" >rows
	same "$(cut -f 2 rows | sort -u)" 0.00
	grep -q '^k.*do_syscall_64' rows
	printf '%s\n' 'ffffffff95b00000 T everything' 'ffffffff95c00000 T _etext' >symbols
	cp "$(fixture ftrace/function.dat)" a.dat && cp a.dat b.dat
	ftfmt -q --kallsyms symbols a.dat b.dat >expected
	grep -q 'b.dat.* everything <-everything' expected
	ftfmt -q --kallsyms <(cat symbols) a.dat b.dat | cmp expected -
}

# start COMMAND...: runs it on the pipe that descriptor 5 writes to, until it has read a line. Sets pid.
start() {
	mkfifo pipe && exec 5<>pipe
	env --default-signal=INT "$@" <pipe >result 2>errors 3>&- 5>&- &
	pid=$!
	echo 'SAMPLE 1 0 1 1 event=e comm=early ip=0x1' >&5
	# Until it has become the tool, the handler of SIGINT may be the shell's.
	eventually grep -qx "$1" "/proc/$pid/comm"
	eventually grep -q '^SigCgt:.*[2367abef]$' "/proc/$pid/status"
}

# The shell shows an end by SIGINT as this status.
ended_by_signal() {
	local status=0
	wait "$pid" || status=$?
	same $status 130
}

@test "after Ctrl-C a tool reads its stream to the end, writes its result, and ends by the signal" {
	needs_native
	start ccname --fold
	kill -INT "$pid"
	echo 'SAMPLE 2 0 1 1 event=e comm=late ip=0x1' >&5
	exec 5>&-
	ended_by_signal
	same "$(cat result)" $'early;[unknown] 1\nlate;[unknown] 1'
}

@test "a stream that never ends is given up" {
	needs_native
	start perfsplit --by comm -F comm,count
	kill -INT "$pid"
	ended_by_signal
	same "$(cat result errors)" $'early\t1'
}

@test "a second Ctrl-C ends a tool at once" {
	needs_native
	start ccname --fold
	kill -INT "$pid"
	eventually grep -q '^SigCgt:.*2..[0189]$' "/proc/$pid/status"
	kill -INT "$pid"
	ended_by_signal
	same "$(cat result)" ''
}
