#!/usr/bin/env bats
# Traces that were saved as text, and as people then send them.
# shellcheck disable=SC2154 # run sets stderr
load ../common
load ../shell/ftrace

LINE='              sh-151     [001] d..2.    59.332435: sched_waking: comm=a pid=7 prio=120 target_cpu=000'

# columns FILE: what text and binary both tell, with times in microseconds.
columns() {
	ftfmt -q -F time,cpu,tid,event "$1" | awk -F '\t' '{ sub(/\./, "", $1); printf "%.0f %s %s %s\n", int(($1 + 500) / 1000), $2, $3, $4 }'
}

fields() {
	ftfmt -F "$@" | tr '\t' ' '
}

@test "the kernel's text has the times, CPUs, tasks and events of the binary file, and is printed as it came" {
	local name
	for name in syscalls stacks probes overrun 7.2/{blk,fprobe,func-args,func-no-repeats,hwlat,osnoise,syscalls}; do
		columns "$(fixture "ftrace/$name.dat")" >theirs
		[ -s theirs ]
		columns "$(fixture "ftrace/$name.txt")" | diff theirs -
		ftfmt -q --verbatim "$(fixture "ftrace/$name.txt")" | events | diff <(events "$(fixture "ftrace/$name.txt")" | grep .) -
	done
}

@test "the text does not tell trace_printk from an event of its function's name" {
	same "$(diff <(columns "$(fixture ftrace/sched.dat)") <(columns "$(fixture ftrace/sched.txt)") | awk 'NF == 5 { print $5 }' | sort | uniq -c | xargs)" \
		'3 bprint 1 bputs 4 poke'
}

@test "its lines give the same text, records and JSON" {
	local name option
	for name in sched stacks syscalls; do
		for option in --verbatim -r --json --style=systrace; do
			ftfmt -q "$option" "$(fixture "ftrace/$name.txt")" >direct
			[ -s direct ]
			ftfmt -q -r "$(fixture "ftrace/$name.txt")" | ftfmt "$option" | cmp - direct
		done
	done
}

@test "our own text is read back in both styles, with nine decimals" {
	local style
	for style in kernel systrace; do
		ftfmt --ns --style $style -O record-tgid "$(fixture perfetto/deflate.pftrace)" >text
		ftfmt -F time,cpu,pid,tid,event "$(fixture perfetto/deflate.pftrace)" >theirs
		[ -s theirs ]
		ftfmt -F time,cpu,pid,tid,event text | diff theirs -
	done
	ftfmt --ns text | cmp - text
}

@test "the prefixes of the kernel, trace-cmd and systrace" {
	same "$(fields time,cpu,pid,tid,comm,flags,instance,clock <<-END
		              sh-151     (    150) [001] d..2.    59.332435: e: x
		           <...>-151   (-----) [001] d..2 59.332435: e: x
		          <idle>-0     [1024]    59.332435123: e:                    x
		rcu_pree-15        1dNh2. 506612us!: e: x
		      sh-151     1d..2    59.332435: e: x
		second:  fifteen-letters-320   [000]   339.085202: e: x
		              sh-116     [000] d.s3.            5: e: x
	END
	)" '59.332435000 1 150 151 sh d..2. - -
59.332435000 1 - 151 - d..2. - -
59.332435123 1024 - 0 <idle> - - -
0.506612000 1 - 15 rcu_pree dNh2. - -
59.332435000 1 - 151 sh d..2. - -
339.085202000 0 - 320 fifteen-letters - second -
0.000000005 0 - 116 sh d.s3. - counter'
}

@test "a task's name may look like the columns, or like fields" {
	local name
	for name in 'a-1 [002] b:' 'x-1 [0] 1: e: y' 'Render Thread' '> x' '[1] y' 'a pid=1' 'b=c d=e' '#1' café; do
		printf '%16s-%-7d [003] ..... 5.000000: e: comm=%s pid=8 prio=1\n' "$name" 7 "$name" >trace
		same "$(fields comm,tid,cpu,arg_comm,arg_pid <trace)" "${name// /\\x20} 7 3 ${name// /\\x20} 8"
	done
	same "$(fields comm,tid <<<'x-1 [0] 1: e: y-7 [003] 5.000000: e: x')" 'x-1\x20[0]\x201:\x20e:\x20y 7'
}

@test "pairs are keys, without what parts them" {
	pairs() { ftfmt -r <<<"sh-1 [000] 1.000000: e: $1" | sed 's/.* text=[^ ]* *//'; }
	same "$(pairs 'vec=1 [action=TIMER]')" 'arg_vec=1 arg_action=TIMER'
	same "$(pairs 'state=R+ ==> next=a b runtime=12 [ns] x=1, y=-2')" 'arg_state=R+ arg_next=a\x20b arg_runtime=12 arg_x=1 arg_y=-2'
	same "$(pairs '(f+0x4/0x8) name="a b=c" dev=8,0 dev=9 empty= test=a b==c')" 'arg_name=a\x20b=c arg_dev=8,0 arg_empty= arg_test=a\x20b==c'
}

@test "trace-cmd's own forms of the scheduler's events have the kernel's keys, and are printed in the kernel's form" {
	cat >trace <<-END
		cpus=2
		CPU 1 is empty
		   kworker/1:2-74    [001]    59.332435: sched_switch:         kworker/1:2:74 [120] S ==> a:1 [2] b:0 [-1]
		              sh-151   [001]    59.332436: sched_wakeup:         Render Thread:166 [120] success=1 CPU:000
		              sh-151   [001]    59.332437: print:                tracing_mark_write: B|151|draw
	END
	same "$(fields arg_prev_comm,arg_next_comm,arg_pid <trace | sed -n 1,2p)" $'kworker/1:2 a:1\\x20[2]\\x20b -\n- - 166'
	run -0 --separate-stderr ftfmt --style systrace trace
	same "$stderr" ''
	same "$(events <<<"$output" | sed 's/.*\.33243.: //')" \
		'sched_switch: prev_comm=kworker/1:2 prev_pid=74 prev_prio=120 prev_state=S ==> next_comm=a:1 [2] b next_pid=0 next_prio=-1
sched_wakeup: comm=Render Thread pid=166 prio=120 target_cpu=000
tracing_mark_write: B|151|draw'
}

@test "a dump in a kernel log has the events of the trace file" {
	run -0 --separate-stderr ftfmt -F cpu,tid,flags,event,text "$(fixture ftrace/7.2/dump-dmesg.txt)"
	same "$output" "$(ftfmt -F cpu,tid,flags,event,text "$(fixture ftrace/7.2/dump.txt)")"
	same "$stderr" 'ftfmt: warning: 46 lines are no event, and left out; the first is line 1'
}

@test "line ends, quoting, log prefixes, colours and lost blanks change nothing" {
	local change
	cp "$(fixture ftrace/stacks.txt)" clean
	ftfmt --stacks -F time,tid,comm,event,stack,arg_next_comm clean >expected
	grep -q kernel_clone expected
	for change in 's/$/\r/' 's/$/\r\r/' '1s/^/\xef\xbb\xbf/' 's/^/> /' 's/^/>>/' 's/^ */> > /' 's/^ *//' 's/  */ /g' 's/^/    /' \
		's/^/[  372.909268] /' 's/^/<4>[  372.909268][ T116] /' 's/^/Dec 29 10:00:00 my-host kernel: [ 3.9] /' \
		's/^/\x1b[32m[  372.909268] \x1b[0m/' 's/  /\xc2\xa0 /g'; do
		sed "$change" clean | ftfmt --stacks -F time,tid,comm,event,stack,arg_next_comm 2>&1 | cmp - expected
	done
	tr '\n' '\r' <clean | ftfmt --stacks -F time,tid,comm,event,stack,arg_next_comm 2>&1 | cmp - expected
}

@test "bare carriage returns end lines, whatever follows the last; one in a marker is its own" {
	local name end
	for name in ftrace/function_graph ftrace/7.2/{osnoise,dump-dmesg} text/perf-script-tracepoint; do
		ftfmt -r "$(fixture "$name.txt")" &>expected
		grep -q ^EVENT expected
		for end in '' '\n'; do
			{ tr '\n' '\r' <"$(fixture "$name.txt")" && printf '%b' "$end"; } >saved
			ftfmt -r saved 2>&1 | cmp - expected
		done
	done
	same "$(fields text <<<$'a-1 [000] 1.000000: tracing_mark_write: b\rc')" 'tracing_mark_write:\x20b\x0dc'
}

@test "a marker and an event that ends in a colon go on over lines; other lines are counted" {
	cat >mail <<-END
		Hello,
		$LINE
		not part of it
		sh-1 [000] 60.000000: tracing_mark_write: two
		lines
		sh-1 [000] 61.000000: ext4_fc_stats: reasons:
		XATTR:0

		Thanks
	END
	run -0 --separate-stderr ftfmt -F text mail
	same "${output//\\x20/ }" $'comm=a pid=7 prio=120 target_cpu=000\ntracing_mark_write: two\\x0alines\nreasons:\\x0aXATTR:0'
	same "$stderr" 'ftfmt: warning: 3 lines are no event, and left out; the first is line 1'
}

@test "the trace of a systrace page, new or old" {
	printf '%s\n' '<!DOCTYPE html>' "<script>var sample = '" "$LINE" "';</script>" \
		'  <script class="trace-data" type="application/text">' '# tracer: nop' "$LINE" '  </script>' \
		'  <script class="trace-data" type="application/text">' '{"traceEvents": []}  </script>' '</html>' >new.html
	printf '%s\n' '<!DOCTYPE html>' "var linuxPerfData = \"\\" "# tracer: nop\\n\\" "$LINE\\n\\" '\n";' '</script>' >old.html
	printf '%s\n' '<html>' '<script class="trace-data"># tracer: nop' "$LINE</script>" "$LINE" >tight.html
	same "$(fields tid tight.html 2>&1)" 151
	same "$(fields tid,arg_target_cpu new.html 2>&1) $(fields tid,arg_target_cpu old.html 2>&1)" '151 000 151 000'
}

@test "notices of lost events" {
	printf '%s\n' 'CPU:1 [LOST 5 EVENTS]' "$LINE" 'CPU:0 [7 EVENTS DROPPED]' '# CPU:2 [LOST EVENTS]' >trace
	same "$(fields cpu,lost -q -k LOST <trace | xargs)" '1 5 0 7 2 -'
}

@test "--event knows systems, and what the text calls an event" {
	local name
	for name in sched 'irq:*' ftrace:print tracing_mark_write '!sched'; do
		ftfmt -F time -e "$name" "$(fixture ftrace/sched.dat)" | wc -l >theirs
		[ "$(cat theirs)" -gt 0 ]
		ftfmt -F time -e "$name" "$(fixture ftrace/sched.txt)" | wc -l | cmp - theirs
	done
	same "$(fields event -e sys_dup2 "$(fixture ftrace/syscalls.txt)" | sort -u | xargs)" 'sys_enter_dup2 sys_exit_dup2'
}

@test "an event's name has 1,024 bytes at most, and a time must be whole" {
	run -1 ftfmt <<<"a-1 [000] 1.000000: $(printf 'e%.0s' {0..1024}): x"
	contains "$output" 'the name of an event has 1025 bytes'
	run -0 --separate-stderr ftfmt -F text < <(printf '%s\n' 'a-1 [000] 1.000000: function:       f' 'a-1 0d..2. 3ux: e: x' ' 0)   1. us |  f();')
	same "$output" f
	contains "$stderr" '2 lines are no event, and left out; the first is line 2'
}

@test "text without events is refused with its cause, and damaged record lines are still lines" {
	run -1 ftfmt --from text <<<'Hello, this is no trace at all'
	contains "$output" 'the text has no line of an event'
	run -1 ftfmt -r <<<$'a first line that is damaged\nEVENT 1.0 0 1 1 event=e'
	contains "$output" 'line 1: not a record line'
	contains "$output" 'EVENT 1.000000000 0 1 1 event=e'
}
