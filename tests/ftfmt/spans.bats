#!/usr/bin/env bats
# --spans and --summary: against pairs that awk makes from the kernel's text, and on made-up traces.
# shellcheck disable=SC2154 # run sets stderr
load ../common
load ../shell/ftrace
load ../shell/docs
load ../shell/spans

@test "waits, sleeps, system calls, interrupts and slices are those that awk pairs in the kernel's text" {
	local name
	for name in sched syscalls 7.2/syscalls; do
		awk -f "$TOP/tests/awk/spans.awk" "$(fixture "ftrace/$name.txt")" | sort | tee -a all >theirs
		rounded_spans "$(fixture "ftrace/$name.dat")" | diff theirs -
		rounded_spans "$(fixture "ftrace/$name.txt")" | diff theirs -
	done
	same "$(cut -d ' ' -f 1 all | sort -u | xargs)" 'sleep slice softirq syscall wait'
}

@test "so are block requests, from perf.data" {
	ftfmt -q "$(fixture perf/tracepoints.data)" | awk -f "$TOP/tests/awk/spans.awk" | sort >theirs
	rounded_spans "$(fixture perf/tracepoints.data)" | diff theirs -
	same "$(grep -c ^block theirs)" 10
}

@test "every way in gives the same spans" {
	local file
	for file in "$(fixture ftrace/sched.dat)" "$(fixture perf/tracepoints.data)" "$(fixture perfetto/deflate.pftrace)"; do
		ftfmt -q --spans all "$file" >direct
		grep -q type=wait direct
		ftfmt -q --all "$file" | ftfmt -q --spans all | cmp - direct
		ftfmt -q --ns -O record-tgid --style kernel "$file" | ftfmt -q --spans all -F type,time,tid,name,duration |
			cmp - <(ftfmt --spans all -F type,time,tid,name,duration direct)
	done
	ftfmt -r "$(fixture ftrace/sched.dat)" | ftfmt -q --spans wait,softirq,slice |
		cmp - <(ftfmt -q --spans wait,softirq,slice "$(fixture ftrace/sched.dat)")
}

@test "calls last as long as the kernel's graph says" {
	graph_durations "$(fixture ftrace/7.2/graph-args.txt)" >theirs
	[ "$(wc -l <theirs)" -gt 100 ]
	call_durations "$(fixture ftrace/7.2/graph-args.dat)" | diff theirs -
}

@test "a call's own time is what its callees leave, and its path leads to it" {
	same "$(ftfmt --spans call -F path,depth,duration,self "$(fixture ftrace/7.2/retaddr.dat)" | sed -n 1,2p)" \
		$'ksys_read,vfs_read\t1\t900\t900\nksys_read\t0\t2900\t2000'
}

@test "calls in trace-cmd's report; one whose exit is missing is left out" {
	trace <<-END
		1 0 1 funcgraph_entry:                   |  a() {
		1 0 2 funcgraph_entry:                   |    lost() {
		1 0 3 funcgraph_entry:        2.485 us   |    b();
		1 1 9 funcgraph_exit:       + 12.500 us  |  }
	END
	same "$(spans call path,duration,self)" 'a,b 2485 2485;a 12500 10015'
	contains "$(cat warnings)" '1 span is left out'
}

@test "a wait begins at a preemption or at the first waking, and ends on any CPU" {
	{ switch 0 10 1 R+ 2; switch 0 20 2 D 3; switch 1 30 0 R 1; wake 1 40 2; wake 0 45 2 sched_wakeup; switch 1 50 1 S 2; } | trace
	same "$(spans wait,sleep type,time,cpu,tid,name,duration)" \
		'wait 1.000010000 1 1 t1 20000;sleep 1.000020000 0 2 D 20000;wait 1.000040000 1 2 t2 10000'
	contains "$(cat warnings)" '1 span is left out, as its end was not seen or events were lost: sleep 1'
}

@test "the waking of a task that runs begins no wait" {
	{ wake 1 5 1; switch 0 10 1 S 2; wake 1 15 2; switch 0 20 2 S 0; wake 1 30 1; wake 1 32 2; switch 0 40 0 R 1; switch 1 50 9 X 2; } | trace
	same "$(spans wait tid,duration)" '1 10000;2 18000'
	same "$(cat warnings)" ''
}

@test "nor does it when the switch that followed does not say whom it took off" {
	{ wake 1 5 1; echo '0 0 10 sched_switch: prev_comm=? prev_pid=? prev_state=S ==> next_comm=t2 next_pid=2'; wake 1 30 1; switch 0 40 2 S 1; } | trace
	same "$(spans wait tid,duration)" '1 10000'
}

@test "a number that is used again belongs to another task" {
	{
		echo '1 0 1 tracing_mark_write: B|1|old' && echo '1 0 2 sys_pause()' && switch 0 10 1 Z 0
		switch 1 11 2 S 0 && wake 0 20 1 sched_wakeup_new && wake 0 21 2 sched_wakeup_new && switch 0 30 0 R 1
		echo '1 0 40 tracing_mark_write: E|1'
	} | trace
	same "$(spans wait,sleep,syscall,slice type,tid,duration)" 'wait 1 10000'
	contains "$(cat warnings)" 'sleep 1, syscall 1, slice 1'
}

@test "interrupts nest on their CPU, and outlast a loss on another" {
	trace <<-END
		0 0 10 irq_handler_entry: irq=4 name=uart one
		0 1 11 irq_handler_entry: irq=4 name=lost
		0 0 12 irq_handler_entry: irq=5 name=inner
		CPU:1 [LOST 1 EVENTS]
		0 1 13 irq_handler_exit: irq=4 ret=handled
		0 0 15 irq_handler_exit: irq=5 ret=handled
		0 0 20 irq_handler_exit: irq=4 ret=handled
	END
	same "$(spans irq path,depth,duration,self)" 'uart\x20one,inner 1 3000 3000;uart\x20one 0 10000 7000'
}

@test "a system call counts once, by name if it has one, in whichever order its two kinds of event come" {
	trace <<-END
		1 0 10 sys_enter: NR 3 (1, 0)
		1 0 11 sys_close(fd: 1)
		1 0 15 sys_exit: NR 3 = 0
		1 0 16 sys_close -> 0x0
		1 0 20 sys_dup(fd: 1)
		1 0 21 sys_enter: NR 32 (1, 0)
		1 1 22 sys_dup -> 0x3
		1 1 23 sys_exit: NR 32 = 3
		1 1 30 sys_enter: NR 15 (1, 0)
		1 1 37 sys_exit: NR -1 = 0
		1 1 40 sys_enter: NR 119 (1, 0)
		1 1 48 sys_exit: NR 4294967295 = 0
	END
	same "$(spans syscall name,duration --arch x86_64)" 'close 5000;dup 2000;rt_sigreturn 7000;setresgid 8000'
	same "$(cat warnings)" ''
}

@test "a requeued request counts from its last issue; a flush has no sector; a read does not end a write" {
	trace <<-END
		1 0 10 block_rq_issue: 8,0 RS 512 () 256 + 1 [t1]
		1 0 11 block_rq_issue: 8,16 RS 512 () 256 + 1 [t1]
		1 0 12 block_rq_issue: 8,0 WS 512 () 256 + 1 [t1]
		0 1 13 block_rq_requeue: 8,0 RS () 256 + 1 [0]
		2 1 20 block_rq_issue: 8,0 RS 512 () 256 + 1 be,0,4 [t2]
		2 1 21 block_rq_issue: 8,0 FF 0 () 0 + 0 [t2]
		0 0 22 block_rq_complete: 8,0 WS () 0 + 0 [0]
		0 0 25 block_rq_complete: 8,0 RS () 256 + 1 [0]
		0 0 28 block_rq_complete: 8,0 FF () 18446744073709551615 + 0 [0]
		0 0 31 block_rq_complete: 8,16 RS () 256 + 1 [0]
		0 0 42 block_rq_complete: 8,0 WS () 256 + 1 [0]
	END
	same "$(spans block name,tid,duration)" '8,0 2 5000;8,0 2 7000;8,16 1 20000;8,0 1 30000'
	same "$(cat warnings)" ''
}

@test "a request lasts to its last part, equal ones end in order, and an append ends elsewhere in its zone" {
	trace <<-END
		1 0 0 block_rq_issue: 8,0 R 65536 () 1000 + 128 [t1]
		1 0 1000 block_rq_complete: 8,0 R () 1000 + 8 [0]
		1 0 9000 block_rq_complete: 8,0 R () 1008 + 120 [0]
		1 0 10000 block_rq_issue: 8,0 FF 0 () 0 + 0 [t1]
		2 1 14000 block_rq_issue: 8,0 FF 0 () 0 + 0 [t2]
		1 0 15000 block_rq_complete: 8,0 FF () 18446744073709551615 + 0 [0]
		2 1 19000 block_rq_complete: 8,0 FF () 18446744073709551615 + 0 [0]
		1 0 20000 block_rq_issue: 8,0 ZAS 4096 () 524288 + 8 [t1]
		1 0 20500 block_rq_complete: 8,0 ZAS () 524352 + 8 [0]
	END
	same "$(spans block duration)" '9000000;5000000;5000000;500000'
	same "$(ftfmt --spans block --by type -F count,total,min "$(fixture spans/same-sector.kernel.txt)" |
		awk '{ print $1, int($2 / 1e5), ($3 >= 2e6) }')" '125 4022 1'
}

@test "on a real-time kernel one softirq may preempt another" {
	trace <<-END
		15 0 0 softirq_entry: vec=3 [action=NET_RX]
		90 0 100 softirq_entry: vec=4 [action=BLOCK]
		90 0 200 softirq_exit: vec=4 [action=BLOCK]
		15 0 900 softirq_exit: vec=3 [action=NET_RX]
	END
	same "$(spans softirq name,duration)" 'BLOCK 100000;NET_RX 900000'
}

@test "slices on a named track, with a number in their name, or with a blank at their end" {
	printf '%s\n' '1 0 0 tracing_mark_write: G|1|track|work|7' '2 0 2000 tracing_mark_write: H|1|track|7' \
		'1 0 3000 tracing_mark_write: B|1|draw|0' '1 0 4000 tracing_mark_write: E ' \
		'1 0 5000 tracing_mark_write: S|1|load|7 ' '1 0 5100 tracing_mark_write: F|1|load|7' | trace
	same "$(spans slice name,duration)" 'work 2000000;draw|0 1000000;load 100000'
}

@test "slices nest on their thread, whatever their end looks like; asynchronous ones pair by name and cookie" {
	trace <<-END
		1 0 10 tracing_mark_write: B|1|a|b
		2 1 11 tracing_mark_write: B|1|other
		1 0 12 tracing_mark_write: B|1|one
		1 0 13 tracing_mark_write: E
		1 0 14 zero: name=two pid=1 value=0 flag=1
		1 0 16 0: E|1||0
		1 0 17 tracing_mark_write: S|1|job|7
		1 0 18 tracing_mark_write: S|1|job|8
		1 0 19 tracing_mark_write: C|1|counter|3
		1 1 20 tracing_mark_write: E|1|a
		2 1 25 tracing_mark_write: F|1|job|7
		2 1 26 tracing_mark_write: Exit now
		2 1 31 tracing_mark_write:E|1
	END
	same "$(spans slice path,duration,self)" 'a|b,one 1000 1000;a|b,two 2000 2000;a|b 10000 7000;job 8000 8000;other 20000 20000'
	contains "$(cat warnings)" 'slice 1'
}

@test "the three markers of a Perfetto trace make the same slices" {
	protobuf >trace <<-END
		1{1{1:0 2{1:10 2:1 3{2:"B|1|print"}} 2{1:20 2:1 331{1:1 2:"zero" 3:1 4:0}} 2{1:30 2:1 348{1:1 2:"driver" 3:0 4:"x" 5:66 6:0}}
		2{1:40 2:1 348{1:1 4:"" 5:69 6:0}} 2{1:60 2:1 331{1:2 2:"" 3:1 4:0}} 2{1:90 2:1 3{2:"E|1"}}}}
	END
	same "$(spans slice path,duration)" 'print,zero,x 10;print,zero 40;print 80'
}

@test "filters apply to the spans, not to the events that they are made of" {
	{ wake 1 10 1; wake 1 11 2; switch 0 20 0 R 1; switch 0 50 1 S 2; } | trace
	same "$(spans wait tid --tid 2)" 2
	same "$(spans wait tid --cpu 0 --comm t1)" 1
	same "$(spans wait tid --where 'duration > 10000 && type == wait')" 2
	same "$(spans wait tid --time +0.000011,)" 2
	same "$(spans wait tid -e sched_switch)" '1;2'
	same "$(spans wait tid -e irq)" ''
}

@test "each instance is paired by itself" {
	{ switch 0 10 1 R 2; switch 0 20 2 X 1; } | trace
	sed 's/^/a: /; p; s/^a/b/' trace >both && mv both trace
	same "$(spans wait instance,duration)" 'a 10000;b 10000'
}

@test "the summary is exact, also when the durations do not fit in memory" {
	awk 'BEGIN { for (i = 0; i < 700000; i++) print "SPAN 1.0 0 1 1 type=irq name=" (i % 2 ? "odd" : "even") " duration=" (i * 7919 % 700000) }' >trace
	same "$(spans irq name,count,total,p50,p99,max --summary)" \
		'odd 350000 122500000000 349999 692999 699999;even 350000 122499650000 349998 692998 699998'
}

@test "the summary is a table in microseconds, or records" {
	{ switch 0 10 1 R 2; switch 0 20 2 X 1; } | trace
	same "$(ftfmt --summary trace | xargs)" 'type count total_us p50_us p99_us max_us name wait 1 10.000 10.000 10.000 10.000 t1 run 1 10.000 10.000 10.000 10.000 t2'
	same "$(ftfmt --spans wait --summary -r trace)" 'SPAN_SUMMARY - - - - type=wait name=t1 count=1 total=10000 p50=10000 p99=10000 max=10000'
}

@test "a trace without such spans says what to record, and a wrong type is a usage error" {
	switch 0 10 1 R 2 | trace
	same "$(spans block name)" ''
	contains "$(cat warnings)" 'those of the type block need block_rq_issue and block_rq_complete'
	run -2 ftfmt --spans wiat trace
	contains "$output" 'wait sleep syscall irq softirq block call slice'
}

@test "the manual's flame graph of calls adds up to the outermost ones" {
	in_demo_folder
	cp "$(fixture ftrace/7.2/retaddr.dat)" trace.dat
	recipe 'Calls or slices'
	contains "$(cat calls.svg)" '<title>ksys_read (5800 ns, 100.00%'
	contains "$(cat calls.svg)" '<title>vfs_read (1800 ns, '
}

@test "--time cuts SPAN lines too, which keep a self time only if nothing lay within them" {
	printf 'SPAN 1.0 0 - 1 type=call name=%s duration=4000000000 self=%d\n' leaf 4000000000 outer 5 >trace
	same "$(spans call time,duration,self --time +1,+2)" '2.000000000 1000000000 1000000000;2.000000000 1000000000 -'
}

@test "the summary orders equal totals by name and clock, and tells of a total that overflows" {
	printf 'SPAN 1.0 0 - 1 type=call name=%s duration=5\n' b 'a clock=x' a >trace
	same "$(spans call name,clock --summary)" 'a -;a x;b -'
	printf 'SPAN 1.0 0 - 1 type=call name=a duration=%s\n' 18446744073709551615 1 >trace
	run -1 ftfmt --summary trace
	contains "$output" 'the total of a is past 2^64 - 1'
}
