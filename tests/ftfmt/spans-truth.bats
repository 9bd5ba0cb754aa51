#!/usr/bin/env bats
# A span is written only if a complete trace would have it too; and every loss is told.
# shellcheck disable=SC2154 # run sets stderr
load ../common
load ../shell/ftrace
load ../shell/spans

@test "counts and totals are those of a script that pairs the text" {
	like_answers "$(fixture spans/sched-stay.data)" "$(fixture spans/sched-stay.answers.tsv)"
	like_answers "$(fixture spans/timers.kernel.txt)" "$(fixture spans/timers.answers.tsv)"
}

@test "each span of a recording that overran, or of one command, is in the whole trace" {
	found_in_whole "$(fixture spans/overrun.kernel.txt)" "$(fixture spans/overrun-whole.kernel.txt)"
	found_in_whole "$(fixture spans/per-task.dat)" "$(fixture spans/per-task-whole.kernel.txt)"
	found_in_whole "$(fixture spans/per-task-perf.data)" "$(fixture spans/per-task-perf-whole.kernel.txt)"
	same "$(ftfmt -q --spans wait "$(fixture spans/overrun.kernel.txt)" | wc -l)" 364
	contains "$(ftfmt --spans wait "$(fixture spans/per-task.dat)" 2>&1 >/dev/null)" 'follows only some tasks'
}

@test "whatever a CPU loses, no span is made up" {
	true_despite_losses "$(fixture spans/timers.kernel.txt)" 40
	true_despite_losses "$(fixture spans/overrun-whole.kernel.txt)" 24
	true_despite_losses "$(fixture spans/same-sector.kernel.txt)" 24
	true_despite_losses "$(fixture ftrace/syscalls.txt)" 24
}

@test "what spans a loss, or the gap between two dumps, is left out" {
	local gap
	for gap in 'CPU:1 [LOST 5 EVENTS]' '##### CPU 1 buffer started ####' '# tracer: nop'; do
		{ switch 0 10 1 R 2; echo "$gap"; switch 0 20 2 R 1; switch 0 30 1 X 2; } | trace
		same "$(spans wait tid,duration)" '2 10000'
		contains "$(cat warnings)" 'events were lost: wait 1'
	done
}

@test "a second waking shows that the task ran" {
	{ switch 0 0 2 S 1; wake 0 1000 2; wake 0 100000 2; switch 0 100050 1 S 2; } | trace
	same "$(spans wait time,duration)" '1.100000000 50000'
}

@test "a waking just before the switch-out begins a wait; an earlier one may have found the task running" {
	{ switch 1 0 0 R 1; wake 0 100 1; switch 1 101 1 S 3; switch 1 50101 3 S 1; } | trace
	same "$(spans wait tid,duration)" '1 50000000'
	{ switch 1 0 0 R 1; wake 0 100 1; switch 1 900 1 S 3; switch 1 50101 3 S 1; } | trace
	same "$(spans wait tid,duration)" ''
	contains "$(cat warnings)" 'wait 1'
}

@test "waits go on after sched_waking is switched off" {
	local time
	{
		wake 0 1 7
		for time in $(seq 10 10 400); do
			wake 0 "$time" 1 sched_wakeup && switch 0 $((time + 2)) 0 R 1 && switch 0 $((time + 5)) 1 S 0
		done
	} | trace
	same "$(spans wait count,min,max --by tid)" '24 2000 2000'
}

@test "a trace that was paused is not taken for one of some tasks" {
	local time
	for time in 100 200 300; do
		switch 0 "$time" 1 S 0 && switch 0 $((time + 1)) 0 R 2 && switch 0 $((time + 2)) 2 R 3
		switch 0 $((time + 5)) 3 S 2 && switch 0 $((time + 6)) 2 S 0
	done | trace
	same "$(spans wait tid,duration)" '2 3000;2 3000;2 3000'
	same "$(grep -c passing warnings)" 0
}

@test "shards by CPU, and a text file for each CPU, are one recording; two of the same are not" {
	local file keys=type,time,cpu,tid,duration
	file=$(fixture perf/tracepoints.data)
	perfsplit -q --split cpu --out shards "$file"
	ftfmt -q --spans wait -F "$keys" "$file" | grep . >whole
	ftfmt -q --spans wait -F "$keys" shards/*.lines | diff whole -
	ftfmt -q --ns --cpu 0 "$file" >0.txt
	ftfmt -q --ns --cpu 1 "$file" >1.txt
	ftfmt -q --spans wait -F "$keys" 0.txt 1.txt | diff whole -
	cp "$file" copy.data
	ftfmt -q --spans wait -F "$keys" "$file" copy.data | sort | diff <(sort whole whole) -
}

@test "--pid keeps the first wait of each thread" {
	local file
	file=$(fixture spans/sched-stay.data)
	ftfmt -q --spans wait -F time,tid --pid 178 "$file" | grep . >of-process
	ftfmt -q --spans wait -F time,tid --tid "$(perfsplit -k SAMPLE --pid 178 -F tid "$file" | sort -u | paste -s -d ,)" "$file" |
		diff - of-process
}

@test "the tasks of two machines, or of two joined traces, are not paired with each other" {
	cp "$(fixture spans/two-machines.pftrace)" trace
	same "$(spans wait name,duration,machine)" 'web 1000000 7;db 50000000 -'
	cat "$FIXTURES"/spans/joined-?.pftrace >trace
	same "$(spans wait name,duration,machine)" 'web 1000000 1;db 50000000 -'
}

@test "two containers that both say pid 1 have their own slices" {
	trace <<-END
		5 0 0 tracing_mark_write: S|1|request|1
		6 1 1000 tracing_mark_write: S|1|request|1
		5 0 5000 tracing_mark_write: F|1|request|1
		6 1 21000 tracing_mark_write: F|1|request|1
	END
	same "$(spans slice pid,tid,duration)" '- 5 5000000;- 6 20000000'
}

@test "ticks are never shown as time" {
	run -0 --separate-stderr ftfmt --spans wait --by type "$(fixture spans/clock-x86-tsc.kernel.txt)"
	contains "${lines[0]}" total_ticks
	contains "${lines[1]}" ' 275 '
	contains "$stderr" 'does not count time'
}

@test "a loss that only a counter tells is a LOST line and a warning" {
	local file count
	flyrecord "$(option 2 "$(hex $'CPU: 0\noverrun: 0\ndropped events: 9000\n')00")" "$(page 0 "$(event 0 1)")"
	printf '%s\n' '# entries-in-buffer/entries-written: 1/43   #P:2' 'a-1 [000] ..... 1.000000: e: n=1' >text
	while read -r file count; do
		run -0 --separate-stderr ftfmt "$file"
		contains "$output" "[LOST $count EVENTS]"
		contains "$stderr" "events were lost in 1 place: at least $count"
		same "$(ftfmt -q -k LOST -F lost "$file")" "$count"
	done <<-END
		trace.dat 9000
		text 42
		$(fixture spans/kprobe-misses.pftrace) 900
	END
}

@test "a Perfetto trace's other packets are counted by kind" {
	protobuf >trace <<<'1{66{1:1}} 1{1{1:0 2{1:10 2:1 3{2:"x"}}}} 1{66{1:2}} 1{39{}} 1{999{}} 1{124{}}'
	run -0 --separate-stderr ftfmt trace
	contains "$stderr" 'skipped: perf_sample 2, android_log 1, field_999 1'
	same "$(ftfmt -q --list -F system,event,count trace | sort | xargs)" \
		'ftrace print 1 skipped android_log 1 skipped field_999 1 skipped perf_sample 2'
}

@test "past the limits the oldest open spans are dropped, and every whole one is kept" {
	needs_native
	awk 'BEGIN { for (i = 0; i < 3000; i++) print "1 0 " i " tracing_mark_write: B|1|work\n1 0 " i " tracing_mark_write: B|1|inner\n1 0 " i " tracing_mark_write: E" }' | trace
	same "$(spans slice name,count --summary)" 'inner 3000'
	contains "$(cat warnings)" 'the oldest spans that had not ended are left out'
	awk 'BEGIN { for (i = 1; i <= 400000; i++) print i " 0 " i " sys_enter: NR 1 (0)\n" i " 0 " i " sys_exit: NR 1 = 0\n" i " 0 " i " sys_enter: NR 231 (0)" }' | trace
	same "$(ulimit -v 65536 && spans syscall name,count --summary)" '1 400000'
	contains "$(cat warnings)" 'the oldest spans that had not ended are left out'
}

@test "a live input's spans are written when it pauses" {
	mkfifo pipe
	ftfmt -q --spans wait -F tid <pipe >seen 3>&- &
	exec 4>pipe
	{ switch 0 10 1 R 2; switch 0 20 2 X 1; switch 0 30 1 S 0; } | trace
	cat trace >&4
	eventually grep -qx 1 seen
	exec 4>&-
	wait $!
}

@test "the kallsyms of another boot is relocated, or else not used" {
	local file
	file=$(fixture spans/kmem.data)
	cp "$(fixture spans/kallsyms)" kallsyms
	sed 's/^ffffffff82/ffffffff92/; s/^ffffffff83/ffffffff93/' kallsyms >other
	ftfmt --kallsyms kallsyms "$file" >right
	grep -q 'call_site=sched_setaffinity+0x153/' right
	ftfmt --kallsyms other "$file" | cmp - right
	sed 's/^\(ffffffff9....\)..0/\1123/' other >unrelated
	run -0 --separate-stderr ftfmt --kallsyms unrelated "$file"
	contains "$stderr" '--kallsyms unrelated is not used'
	same "$output" "$(ftfmt -q "$file")"
}

@test "so it is for a trace.dat, by the recording's own symbols" {
	local file
	file=$(fixture ftrace/stacks.dat)
	ftfmt -k KALLSYMS -F addr,type,sym "$file" | sed 's/^0xffffffff\([89ab]\)/0xfffffffe\1/; s/^0x//; s/\t/ /g' >other
	grep -q '^fffffffe' other
	# Modules lie elsewhere at each boot, so their frames keep their addresses.
	paste <(ftfmt "$file") <(ftfmt --kallsyms other "$file") >both
	same "$(awk -F '\t' '$1 != $2 && $2 !~ /0xffffffffc/' both)" ''
	grep -q $'\t => schedule$' both
}

@test "a recording of one command has no false open span, and no false pair of the scheduler's events" {
	longest() { ftfmt -q --value duration -F max "$@"; }
	[ "$(longest --spans wait --open "$(fixture spans/per-task-perf.data)")" -lt 59000000 ]
	[ "$(longest --pair sched_waking,sched_switch,pid=next_pid "$(fixture spans/per-task.dat)")" -lt 3400000 ]
}

@test "a recording of one CPU has no span that the whole lacks" {
	local cpu file keys=type,time,tid,duration
	file=$(fixture spans/sched-stay.data)
	ftfmt -q --spans all -F "$keys" "$file" | sort >whole
	for cpu in 0 1; do
		perfsplit --cpu $cpu "$file" | ftfmt -q --spans all -F "$keys" | sort >part
		grep -q ^run part
		same "$(comm -13 whole part)" ''
	done
}

@test "a late start in one file costs another file nothing" {
	same "$(ftfmt -q --spans all -w 'type == syscall' "$(fixture spans/sched-stay.data)" "$(fixture spans/trace.data)" | wc -l)" 457
}

@test "a saved trace gives the same spans through a slow pipe" {
	local file
	file=$(fixture spans/overrun.kernel.txt)
	{ head -n 100 "$file" && sleep 1 && tail -n +101 "$file"; } | ftfmt -q --spans wait >piped
	[ -s piped ]
	ftfmt -q --spans wait "$file" | cmp - piped
}

@test "an event that lacks its fields begins and ends nothing, and one that does not fit leaves its span out" {
	trace <<-'E'
		1 0 1 irq_handler_entry: name=a
		1 0 2 softirq_entry: [action=RCU]
		1 0 3 block_rq_issue: dev=8,0 sector=1
		1 0 4 contention_begin: flags=1
		1 0 5 contention_end: ret=0
		1 0 10 irq_handler_entry: irq=1 name=outer
		1 0 11 irq_handler_entry: irq=2 name=inner
		1 0 12 irq_handler_entry: irq=1 name=again
		1 0 13 irq_handler_exit: irq=1 ret=handled
		1 0 20 sys_enter: NR 1 (0)
		1 0 21 sys_exit: NR 2 = 0
		2 0 22 sys_read(fd: 1)
		2 0 23 sys_write -> 0x0
		3 0 30 tracing_mark_write: S|9|job|1
		4 0 31 tracing_mark_write: S|9|job|1
		5 0 32 tracing_mark_write: F|9|job|1
	E
	same "$(spans all name,duration)" 'again 1000'
	contains "$(cat warnings)" '6 spans are left out, as their ends were not seen or events were lost: syscall 2, irq 2, slice 2'
}

@test "a switch that two writers recorded counts once" {
	{ switch 0 10 1 S 2 && switch 0 10 1 S 2 && switch 0 30 2 S 1; } | trace
	same "$(spans run type,tid,duration --pair sched_switch,sched_switch,cpu)" 'run 2 20000;pair 1 20000'
}

@test "a switch from another task than ran, late in a whole trace, ends a gap" {
	{
		awk 'BEGIN { for (i = 0; i < 10000; i++) print 1 + i % 2, 0, i, "sched_switch: prev_pid=" 1 + i % 2, "prev_state=R next_pid=" 2 - i % 2 }'
		echo '7 1 10001 sys_enter: NR 1 (0)'
		switch 0 10002 3 R 1
		echo '7 1 10003 sys_exit: NR 1 = 0'
	} | trace
	same "$(spans run,syscall type -q -w 'time > 1.009997')" run
}

@test "a loss that reaches back to spans that are written gets a warning" {
	{
		echo 'TRACE - - - - style=kernel cpus=1'
		for i in {10..40}; do
			printf "EVENT $i.%d 0 - 1 event=irq_handler_%s arg_irq=1\n" 1 entry 2 exit
		done
		echo 'LOST 50.0 1 - - lost=5'
	} >trace
	spans irq name >/dev/null
	contains "$(cat warnings)" 'a loss reaches back to spans that were written already'
}

@test "several files pair their buffers of one name, but not across a loss in one" {
	printf '%s\n' 'EVENT 1.0 0 - 1 event=b instance=i' 'EVENT 1.1 0 - 1 event=b' 'LOST 2.0 0 - - lost=1' >first
	printf '%s\n' 'EVENT 3.0 1 - 1 event=e instance=j' 'EVENT 3.1 1 - 1 event=e' >second
	same "$(ftfmt -q --pair b,e -F duration first second)" ''
	sed -i '/^LOST/d' first
	same "$(ftfmt -q --pair b,e -F duration first second)" 2000000000
}
