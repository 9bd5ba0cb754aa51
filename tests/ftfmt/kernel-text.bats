#!/usr/bin/env bats
# ftfmt on real recordings, against the text that the kernel printed from the same buffer.
load ../common
load ../shell/ftrace

raw_pages() {
	mkdir -p tracefs
	tar xf "$(fixture ftrace/raw-tracefs.tar)" -C tracefs
	ftfmt --verbatim --tracefs tracefs --kallsyms "$(fixture ftrace/raw-kallsyms)" -D HZ=250 "$@"
}

@test "scheduler events, markers and trace_printk are the kernel's, byte for byte" {
	like_kernel sched
}

@test "system calls" {
	like_kernel syscalls
}

@test "stacks, also with offsets" {
	like_kernel stacks
	starts_like_kernel stacks-sym-offset.txt -O sym-offset "$(fixture ftrace/stacks.dat)"
}

@test "probes and synthetic events; the recording does not say what an event probe is attached to" {
	ftfmt "$(fixture ftrace/probes.dat)" | events >ours
	events "$(fixture ftrace/probes.txt)" | sed 's/ exec: (sched.sched_process_exec) / exec:  /' | diff - ours
}

@test "the function tracer" {
	starts_like_kernel function.txt "$(fixture ftrace/function.dat)"
}

@test "function_graph, also with times" {
	starts_like_kernel function_graph.txt "$(fixture ftrace/function_graph.dat)"
	starts_like_kernel function_graph-abstime.txt -O funcgraph-abstime "$(fixture ftrace/function_graph.dat)"
}

@test "574 types of event" {
	ftfmt --verbatim -D HZ=250,vmemmap_base=0xfffff9edc0000000 "$(fixture ftrace/broad.lines)" | events >ours
	diff "$(fixture ftrace/broad.txt)" ours
}

@test "a big-endian kernel" {
	starts_like_kernel s390x.txt -D vmemmap=0x37200000000 "$(fixture ftrace/s390x.dat)"
}

@test "a 32-bit kernel" {
	local unknown='s/page=[^ ]*//; s|/0x[0-9a-f]* \[ext4\]||'
	events "$(fixture ftrace/armv7l.txt)" | sed "$unknown" >theirs
	ftfmt --verbatim "$(fixture ftrace/armv7l.dat)" | events | sed "$unknown" >ours
	head -n "$(wc -l <theirs)" ours | diff theirs -
}

@test "the headings are the kernel's, without the counts" {
	local name
	for name in sched function; do
		same "$(ftfmt "$(fixture ftrace/$name.dat)" | grep '^#')" "$(grep -a '^#' "$(fixture ftrace/$name.txt)" | sed 3,4d)"
	done
	ftfmt -O funcgraph-abstime "$(fixture ftrace/function_graph.dat)" >ours
	same "$(head -n 4 ours)" "$(head -n 4 "$(fixture ftrace/function_graph-abstime.txt)")"
}

@test "version 7, plain and with zlib, gives what version 6 does" {
	ftfmt "$(fixture ftrace/sched.dat)" >v6
	grep -q ' sched_switch: ' v6
	ftfmt "$(fixture ftrace/sched-v7.dat)" | cmp v6 -
	ftfmt "$(fixture ftrace/sched-zlib.dat)" | cmp v6 -
}

@test "instances are merged and named, or chosen" {
	local file
	for file in "$(fixture ftrace/instance.dat)" "$(fixture ftrace/instance-zstd.dat)"; do
		same "$(ftfmt --instance main "$file" | events)" "$(events "$(fixture ftrace/instance.txt)")"
		same "$(ftfmt --instance second "$file" | events)" "$(events "$(fixture ftrace/instance-second.txt)")"
		same "$(ftfmt "$file" | sed -n 's/^second: //p')" "$(events "$(fixture ftrace/instance-second.txt)")"
		ftfmt -F time "$file" | sort -c -n
	done
}

@test "an overrun is marked for each CPU, with one warning" {
	like_kernel overrun
	run --separate-stderr -0 ftfmt "$(fixture ftrace/overrun.dat)"
	same "$(grep LOST <<<"$output" | sort)" $'# CPU:0 [LOST 4202 EVENTS]\n# CPU:1 [LOST 6340 EVENTS]'
	# shellcheck disable=SC2154 # set by run
	same "$stderr" 'ftfmt: warning: events were lost in 2 places: at least 10542'
}

@test "raw pages of 16 KiB, a file for each CPU in any order, with the tgid column" {
	: >cpu7
	raw_pages -O record-tgid cpu7 "$(fixture ftrace/raw-cpu1)" "$(fixture ftrace/raw-cpu0)" >ours
	events ours | diff <(events "$(fixture ftrace/raw-tgid.txt)") -
	same "$(head -n 10 ours)" "$(sed '3,4d; 12q' "$(fixture ftrace/raw-tgid.txt)")"
	grep -q '^# CPU:. \[LOST EVENTS\]$' ours
}

@test "one CPU's pages on standard input" {
	raw_pages -O record-tgid --first-cpu 1 < <(cat "$(fixture ftrace/raw-cpu1)") | events >ours
	grep -aF ') [001] ' "$(fixture ftrace/raw-tgid.txt)" | diff - ours
}

@test "perf.data gives a line for each tracepoint sample, and the same through perfsplit" {
	local name file
	for name in tracepoints tracepoints-pipe s390x-tracepoints-pipe; do
		file=$(fixture perf/$name.data)
		ftfmt -F time,cpu,system,event "$file" >events
		grep -q sched_switch events
		perfsplit -F time,cpu,event "$file" | tr : '\t' | diff - events
		perfsplit "$file" | ftfmt | cmp - <(ftfmt "$file")
		perfsplit "$file" | ftfmt --all | cmp - <(ftfmt --all "$file")
	done
}

@test "--all replaces the samples it has decoded and passes the others on" {
	same "$(ftfmt --all "$(fixture perf/tracepoints.data)" | cut -d' ' -f1 | grep -x 'SAMPLE\|EVENT\|COMM' | sort -u)" $'COMM\nEVENT'
	run -0 ftfmt -k SAMPLE "$(fixture perf/clock.data)"
	contains "$output" 'SAMPLE '
	contains "$output" 'the input holds no ftrace events'
}

@test "a pipe gives what a file does, and its own lines give the same text and JSON" {
	local name file
	for name in sched sched-zlib probes stacks overrun function_graph s390x armv7l instance; do
		file=$(fixture ftrace/$name.dat)
		ftfmt -q --verbatim "$file" >text
		grep -qv '^#' text
		ftfmt -q --verbatim < <(cat "$file") | cmp text -
		ftfmt -q --all "$file" >all
		ftfmt -q --verbatim all | cmp text -
		ftfmt -q --json all | cmp - <(ftfmt -q --json "$file")
	done
}

@test "the lines of two recordings may follow each other" {
	{ ftfmt --all "$(fixture ftrace/s390x.dat)" && ftfmt --all "$(fixture ftrace/sched.dat)"; } | ftfmt | events >both
	{ ftfmt "$(fixture ftrace/s390x.dat)" && ftfmt "$(fixture ftrace/sched.dat)"; } | events | cmp both -
}

@test "records have typed fields" {
	local file
	file=$(fixture ftrace/sched.dat)
	run -0 ftfmt -r --event sched_wakeup_new "$file"
	contains "${lines[0]}" ' 1 - 151 event=sched_wakeup_new system=sched comm=sh flags=d..2. arg_comm=sh arg_pid=166 arg_prio=120 arg_target_cpu=0'
	run -0 ftfmt --event sched_switch --json -F cpu,arg_next_comm,arg_next_prio "$file"
	same "${lines[0]}" '{"cpu":1,"arg_next_comm":"swapper/1","arg_next_prio":120}'
	run -0 ftfmt --event sched_process_wait -F text "$file"
	same "${lines[0]}" 'comm=sh\x20pid=0\x20prio=120'
	run -0 ftfmt -r --event bprint "$file"
	contains "${lines[0]}" ' text=poke:\x20int\x20-7\x20char\x20h'
}

@test "filters" {
	local file text
	file=$(fixture ftrace/sched.dat) text=$(fixture ftrace/sched.txt)
	same "$(ftfmt --event 'sched:*switch,task/task_rename' "$file" | events)" "$(grep -a ' sched_switch: \| task_rename: ' "$text")"
	same "$(ftfmt --cpu 0 --comm 'Render*' -e sched_switch "$file" | events)" "$(grep -a '^ *Render Thread-[0-9]* *\[000\].* sched_switch: ' "$text")"
	same "$(ftfmt --tid 151 --time ,59.31 "$file" | events)" "$(events "$text" | sed -n 1,2p)"
	run -0 ftfmt -r --event sched_swich "$file"
	same "$output" 'ftfmt: warning: --event sched_swich matched nothing'
}

@test "a marker's newline cannot begin a line, except with --verbatim" {
	ftfmt "$(fixture ftrace/sched.dat)" >ours
	grep -qF 'tracing_mark_write: two\x0alines' ours
	run -1 grep -x lines ours
}

@test "systrace style has a name on every line" {
	run -0 ftfmt --style systrace "$(fixture ftrace/syscalls.dat)"
	same "${lines[0]}" '# tracer: nop'
	contains "$output" $'\n              sh-151   (-----) [001] .... 110.4174'
	contains "$output" ': sys_enter_dup2: sys_dup2(oldfd: b, newfd: 1)'
	ftfmt --style systrace "$(fixture ftrace/stacks.dat)" >ours
	run -1 grep -Ev '^#|^.+-[0-9]+ +\(-----\) \[00[01]\] \.\.\.\. [0-9]+\.[0-9]{6}: [a-z0-9_]+: .' ours
}

@test "--kallsyms replaces the recording's symbols, and travels with --all" {
	printf 'ffffffff80000000 T below\r\n' >symbols
	ftfmt -e bputs -F arg_ip "$(fixture ftrace/sched.dat)" | sed 's/^0x//; s/$/ t mine/' >>symbols
	contains "$(ftfmt -e bputs --kallsyms symbols "$(fixture ftrace/sched.dat)")" ': mine: a constant string'
	contains "$(ftfmt --all --kallsyms symbols "$(fixture ftrace/sched.dat)" | ftfmt -e bputs)" ': mine: a constant string'
	run -0 ftfmt -e bputs,print --kallsyms <(echo '0000000000000000 T hidden') "$(fixture ftrace/sched.dat)"
	contains "$output" 'kptr_restrict'
	contains "$output" ': tracing_mark_write: two'
}

@test "a file that is cut gives what is there, then status 1" {
	local file size
	for file in "$(fixture ftrace/sched.dat)" "$(fixture ftrace/sched-zlib.dat)"; do
		for size in 12 20 40 600 3000 $(($(wc -c <"$file") - 20)); do
			head -c "$size" "$file" >cut.dat
			run -1 ftfmt cut.dat
			contains "$output" 'ftfmt: offset 0x'
		done
	done
	head -c -6000 "$(fixture ftrace/sched.dat)" >cut.dat
	run -1 ftfmt --cpu 0 -e sched_switch cut.dat
	contains "$output" 'the file ends before the data of CPU 1 does'
	same "$(grep -a sched_switch <<<"$output")" "$(grep -a '\[000\].* sched_switch: ' "$(fixture ftrace/sched.txt)")"
}

@test "usage errors" {
	local file
	file=$(fixture ftrace/sched.dat)
	run -2 ftfmt -r --style systrace "$file"
	run -2 ftfmt -O latency "$file"
	run -2 ftfmt -D HZ "$file"
	run -2 ftfmt --first-cpu 1 "$file"
	run -2 ftfmt --kallsyms missing "$file"
	run -2 ftfmt --tracefs missing "$(fixture ftrace/raw-cpu0)"
	run -1 ftfmt --tracefs . "$file"
	run -1 ftfmt "$(fixture ftrace/raw-cpu0)"
	contains "$output" --tracefs
}

@test "the manual's examples run" {
	cp "$(fixture ftrace/sched.dat)" trace.dat
	cp "$(fixture ftrace/stacks.dat)" stacks.dat
	cp "$(fixture perf/tracepoints.data)" perf.data
	cp "$(fixture ftrace/raw-kallsyms)" kallsyms
	cp "$(fixture ftrace/raw-cpu0)" cpu0.raw
	cp "$(fixture ftrace/raw-cpu1)" cpu1.raw
	mkdir tracefs
	tar xf "$(fixture ftrace/raw-tracefs.tar)" -C tracefs
	sed -n '/^\.Sh EXAMPLES/,/^\.Ss/p' "$TOP/man/ftfmt.1" | sed -n '/^\.Bd/,/^\.Ed/p' | grep -v '^\.' | sed 's/\\e/\\/g' >examples
	run --separate-stderr -0 bash -e -o pipefail examples
	contains "$output" 'sched_switch: prev_comm='
	[[ $stderr != *'matched nothing'* && $stderr != *'no line had'* ]]
}
