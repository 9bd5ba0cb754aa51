#!/usr/bin/env bats
# The stacks that other tools print, and hiperf's tables.
# shellcheck disable=SC2154,SC2016 # run sets stderr; backticks are DTrace's
load ../common

# frame ADDRESS REST: as perf script writes one.
frame() {
	printf '\t%16s %s\n' "$@"
}

# heading_of LINE: the columns of a sample that begins so.
heading_of() {
	{ echo "$1" && frame 401234 'leaf+0x4 (/bin/app)'; } | ccname -F comm,pid,tid,cpu,time,period,event | tr '\t' '|'
}

# frames_of KEYS LINE...: those keys of a sample's frames.
frames_of() {
	printf '%s\n' 'app 1 1.000000: 1 cycles:' "${@:2}" | ccname -F "$1" | tr '\t' '|'
}

# A recording's stacks are cut at a caller that is in no map, and its text does not tell which those are.
without_false_callers() {
	sed 's/;\[cut\]//; s/;\(.*;\)\?\[unknown\];/;/' | ccname --fold
}

@test "each tool's text is recognised, packed or with Windows' line ends too" {
	while IFS='|' read -r name expected; do
		file=$(fixture "text/$name.txt")
		run -0 ccname --fold "$file"
		same "${output//$'\n'/,}" "$expected"
		same "$(sed 's/$/\r/' "$file" | gzip | ccname --fold)" "$output"
	done <<-END
		perf-script|app;main;leaf 250000
		bpftrace|main;spin 15
		bcc-profile|app;main;read;ksys_read;vfs_read 3,app;main;spin 12
	END
}

@test "perf's own text folds as its recording does, whatever fields it has" {
	needs perf
	file=$(fixture perf/clock.data)
	ccname -q --raw-names --symfs . --fold "$file" | without_false_callers | grep . >expected
	for options in '' '--header --show-mmap-events --show-task-events' '--show-mmap-events -F -time' '-F +flags' '--ns -F +pid,+misc' '-F -time' '-F -event'; do
		# shellcheck disable=SC2086 # several words
		perf script -f -i "$file" --symfs . $options >text 2>/dev/null
		ccname --fold text 2>errors | without_false_callers | diff - expected
		[ ! -s errors ]
	done
}

@test "a heading may lack any field" {
	same "$(heading_of 'app  12/13   [002] K     10.000001:        250 cycles:ppp: ')" 'app|12|13|2|10.000001000|250|cycles:ppp'
	same "$(heading_of 'app    13 2027-01-02 10:00:00.000001 10.000000007: cpu_core/cycles/P:')" 'app|-|13|-|10.000000007|1|cpu_core/cycles/P'
	same "$(heading_of 'app 13 1.500: 3 cycles:')" 'app|-|13|-|1.500000000|3|cycles'
	same "$(heading_of 'app    13 cpu-clock: ')" 'app|-|13|-|-|1|cpu-clock'
	same "$(heading_of 'app        250 cpu-clock: ')" 'app|-|-|-|-|250|cpu-clock'
	same "$(heading_of 'app    13        250 ')" 'app|-|13|-|-|250|-'
	same "$(heading_of ':-1    -1 [001] 1.000000: 5 cs:')" '-|-|-|1|1.000000000|5|cs'
	same "$({ echo && frame 10 leaf && frame 20 main && echo && frame 20 main; } | ccname --fold)" $'main 1\nmain;leaf 1'
}

@test "a thread's name may look like an address, a comment or the columns" {
	for name in dd '#1' 'FS Broker 5906' 'a 12 [003] b:' '1 2.000000: b:' 'pool-1'; do
		same "$(heading_of "$name 13 [001] 1.000000: 5 cycles:")" "${name// /\\x20}|-|13|1|1.000000000|5|cycles"
	done
}

@test "simpleperf's tabs, long names, missing symbols and unpadded microseconds" {
	same "$(heading_of $'a thread of a long name\t12/13 [001] 1.000002: 250 cpu-clock:')" 'a\x20thread\x20of\x20a\x20long\x20name|12|13|1|1.000002000|250|cpu-clock'
	same "$(heading_of $'app\t13 [001] 1.8374:\t\t250 task-clock:u:')" 'app|-|13|1|1.008374000|250|task-clock:u'
	run -0 frames_of sym,dso $'\t  7493 libx.so[+29c3f0] (/lib/libx.so)' $'        b3ce\tf() (/lib/libc.so)' $'\ttracing data:' $'\t\tpid : 4'
	same "$output" $'-|/lib/libx.so\nf()|/lib/libc.so'
}

@test "a frame's symbol, offset, object and mode" {
	run -0 frames_of ip,off,sym,dso,level "$(frame ffffffff81000010 'schedule+0x10 ([kernel.kallsyms])')" \
		"$(frame 59fef5 'copy (/lib/modules/4.3/build/vmlinux)')" "$(frame 10 'g(void (*)(int))+0x2 (/a/d (1)/w+0x1183)')" \
		'20 _Z1fv (/bin/app)' "$(frame 30 '[unknown] ([unknown])')"
	same "$output" '0xffffffff81000010|0x10|schedule|[kernel.kallsyms]|k
0x000000000059fef5|0x0|copy|/lib/modules/4.3/build/vmlinux|k
0x0000000000000010|0x2|g(void\x20(*)(int))|/a/d\x20(1)/w|.
0x0000000000000020|0x0|f|/bin/app|.
0x0000000000000030|-|-|-|.'
	same "$(frames_of sym,dso "$(frame 10 'f+0x1 (/a(b)')" "$(frame 10 'g(int) (/a)b)')")" $'f|/a(b\ng(int)|/a)b'
}

@test "inlined functions take the object of the real one, with or without source lines" {
	same "$(frames_of depth,inline,sym,dso "$(frame 10 'a+0x1 (inlined)')" "$(frame 10 'b+0x1 (inlined)')" \
		"$(frame 10 'c+0x1 (/bin/app)')" "$(frame 20 'alias+0x2 (inlined)')")" $'0|2|a|/bin/app\n0|1|b|/bin/app\n0|-|c|/bin/app\n1|-|alias|-'
	same "$(frames_of inline,sym,file,line "$(frame 8 'z+0x1 (/bin/app)')" '  app[8]' "$(frame 10 a+0x1)" '  a.h:3 (inlined)' \
		"$(frame 10 'c+0x1 (/bin/app)')" '  c.c:9' '' '|9   c();')" $'-|z|-|-\n1|a|a.h|3\n-|c|c.c|9'
}

@test "a sample without a chain has its frame in the heading, after a data address" {
	printf '%16s 7 1.00000%d: %10d cycles: %16s\n' dd 1 3 '401234 leaf+0x4 (/bin/dd)' dd 2 4 \
		'    7ffc10 buffer (/bin/dd)           401334 main+0x4 (/bin/dd)' >text
	same "$(ccname --fold text)" $'dd;leaf 3\ndd;main 4'
}

@test "the fields after a sample's frame, or after its chain, are no part of a name" {
	for more in ' ABI:2    AX:0x1    BX:0x20 ' ' ilen: 2 insn: f3 aa' ' 0x10/0x20/P/-/-/0 ' '               0' ' =>           401334 main+0x4 (/bin/dd)'; do
		same "$(ccname --fold <<<"dd 7 1.000000: 3 cycles:            401234 leaf+0x4 (/a (1)/dd)$more")" 'dd;leaf 3'
	done
	same "$(ccname --fold <<<'dd 7 1.000000: 3 cycles:            401234 leaf ilen: 2 insn: f3 aa')" 'dd;leaf 3'
	for more in ' ABI:2    AX:0x1 ' ' ilen: 0' ' 0x10/0x20/P/-/-/0 '; do
		run -0 frames_of sym "$(frame 10 'a (/x)')" "$more" 'app 1 2.000000: 1 cycles:' "$(frame 20 'b (/x)')"
		same "$output" $'a\nb'
	done
}

@test "other records are no samples, whatever fields they have" {
	run -0 ccname --fold < <(printf '%s\n' 'app 7 PERF_RECORD_MMAP2 7/7: [0x1000(0x1000) @ 0 00:00 0 0]: r-xp /x' PERF_RECORD_FINISHED_ROUND \
		'#1 7 cycles:' "$(frame 10 'a (/x)')" '' 'app 7 PERF_RECORD_EXIT(7:7):(1:1)')
	same "$output" '#1;a 1'
}

@test "a line that is no frame is reported, and makes none" {
	run -1 --separate-stderr frames_of sym "$(frame 10 'a (/x)')" $'\t   what is this' "$(frame 20 'b (/x)')" '' "$(frame 30 'c (/x)')"
	same "$output" $'a\nb'
	contains "$stderr" 'line 3 is no frame'
	contains "$stderr" "line 6: a frame is left out, as it follows no sample's heading"
	run -1 --separate-stderr ccname --fold < <(head -c -20 "$(fixture text/perf-script.txt)")
	same "$output" 'app;leaf 250000'
	run -0 --separate-stderr ccname --fold < <(echo '$ perf script' && cat "$(fixture text/perf-script.txt)")
	same "$output" 'app;main;leaf 250000'
	contains "$stderr" '1 line is no sample, and left out; the first is line 1'
}

@test "lines that end in a bare carriage return are refused" {
	run -1 ccname --fold < <(tr '\n' '\r' <"$(fixture text/perf-script.txt)")
	contains "$output" 'bare carriage return'
	run -1 ccname --fold <<<$'main 6\r 4'
	contains "$output" 'bare carriage return'
}

@test "a tracepoint's fields are keys, and its switches give the time off the CPU" {
	{
		echo 'a 1 [000] 1.000000: sched:sched_switch: a:1 [120] S ==> b:2 [120]' && frame 10 'nap (/a)' && echo
		echo 'b 2 [000] 1.000250: sched:sched_switch: b:2 [120] R ==> a:1 [120]' && frame 10 'yield (/b)'
	} >text
	same "$(ccname -q --fold --weight off-cpu text)" 'a;nap 250000'
	same "$(ccname --fold -w 'next_comm == a' text)" 'b;yield 1'
}

@test "bpftrace's keys: two stacks in either order, other parts, and each mode of frames" {
	printf '%s\n' 'Attaching 2 probes...' '^C' '' '@[, , idle]: 1' '@[7, ' '    read+2' '    main+3' ', ' '    vfs_read+1' \
		'    entry_SYSCALL_64+9' ', cat]: 2' '@[' $'\t7f10 f+1 (/lib/x.so)' $'\t7f20' '        [inlined] g+4@a.c:3' '        0x4010' '' ']: 3' >text
	run -0 ccname --fold --annotate text
	same "$output" $'0x4010;g_[i];0x7f20;f 3\n7;cat;main;read;entry_SYSCALL_64_[k];vfs_read_[k] 2\nidle 1'
}

@test "each map of bpftrace is an event, and what is no sum of a stack is reported" {
	printf '%s\n' '@a[' '    f+1' ']: 1' '@b[' '    g+1' ']: 2' '@n[cat]: 3' >text
	run -0 --separate-stderr ccname --fold -e b text
	same "$output" 'g 2'
	contains "$stderr" '1 line is no stack, and left out; the first is line 7'
	run -1 --separate-stderr ccname --fold < <(printf '%s\n' '@[' '    f+1' ']:' '[0, 1)  3 |@@|' '@[' '    g+1' ']: 2' '@[' '    cut+1')
	same "$output" 'g 2'
	contains "$stderr" 'line 1: the stack is left out'
	contains "$stderr" 'line 8: the stack is left out'
}

@test "bcc's threads, delimiters and wakers" {
	run -0 ccname --fold --annotate --root pid < <(printf '%s\n' '  submit_bio+0x1' '    --' '  add' '    a b [405]' '    2')
	same "$output" '405;add;submit_bio_[k] 2'
	run -0 ccname -F comm,sym < <(printf '%s\n' 'Tracing off-CPU time (us) of all threads' '    schedule' '    sshd' '        13')
	same "$output" $'sshd\tschedule'
	run -0 ccname --fold < <(printf '%s\n' '    waker:           w 1' '    root' '    wake_up' '    --               --' '    schedule' \
		'    main' '    target:          t 2' '        9')
	same "$output" 't;main;schedule;--;wake_up;root;w 9'
}

@test "bcc's names in Python's quotes, threads without a pid, and wakeuptime's two orders" {
	same "$(printf '%s\n' "  b'vfs_read+0x8'" "  b'[unknown]'" "    b'dd' [5]" '    2' | ccname --fold)" 'dd;[unknown];vfs_read 2'
	same "$(printf '    %s\n' 'waker:  w' root '--   --' schedule 'target:  t' '    9' | ccname --fold)" 't;schedule;--;root;w 9'
	for frames in 'pollwake ret_from_fork' 'ret_from_fork pollwake'; do
		# shellcheck disable=SC2086 # several words
		same "$(printf '    %s\n' 'target:  t' $frames 'waker:  w' '    9' | ccname --fold)" 'w;ret_from_fork;pollwake;t 9'
	done
}

@test "bpftrace's frames may lack their indent, and other lines among them make none" {
	run -0 --separate-stderr ccname --fold < <(printf '%s\n' '@[' 'f+1' '    [...]' 'Lost 3 events' '0x4010' ']: 2')
	same "$output" '0x4010;f 2'
	contains "$stderr" '2 lines are no stack'
}

@test "other profilers' folded stacks" {
	same "$(ccname --fold <<<$'main;work 6\n 4')" $'[unknown] 4\nmain;work 6'
	contains "$(ccname --report <<<$'main;work 6\n 4')" '# Total: 10'
	same "$(ccname --report <<<$'Main.sum_[1] 3\nMain.sum_[j] 4' | grep -c Main.sum)" 1
	same "$(ccname --fold --annotate <<<$'Main.run_[0];Main.sum_[1] 3\nMain.run_[j];Main.sum_[j] 4')" 'Main.run_[j];Main.sum_[j] 7'
	same "$(ccname --fold <<<'app`main;app`_ZN4demo4spinEv 3')" 'app`main;app`demo::spin 3'
	same "$(ccname --fold <<<$'a 2.5e+09\nb 1e+06')" $'a 2500000000\nb 1000000'
}

@test "folded weights keep their fractions, or else their sum" {
	printf '%s\n' 'main;a 3.5' 'main;b 4.0' 'main;c 2' 'main;a 2.5e-03' >in
	same "$(ccname --fold in 2>&1)" $'main;a 3.5025\nmain;b 4\nmain;c 2'
	contains "$(ccname --report in)" '# Total: 9.5025'
	contains "$(ccname --callees main in)" ' 3.5025  a'
	same "$(ccname --fold --base <(echo 'main;c 7') in | tail -n 1)" 'main;c 7 2'
	same "$(ccname --tree -F sym,children,children_period <<<$'a 0.001\nb 0.003' | xargs)" 'b 75.00 0 a 25.00 0'
	run -0 --separate-stderr ccname -F period <<<$'a 3.25\nb 4.0\nc 0.25\nd 1.5'
	same "$output" $'3\n4\n1\n1'
	contains "$stderr" 'those with a fraction are rounded up or down: 3'
}

@test "no text is taken for another" {
	same "$(ccname --fold <<<$'a 1 b: 10 c (d) 3\n@[x];y 4')" $'@[x];y 4\na 1 b: 10 c (d) 3'
	same "$(ccname -q --by event -F event,count <<<'a 1 [000] 1.000000: raw_syscalls:sys_exit: NR 1 = 2')" $'raw_syscalls:sys_exit\t1'
	same "$(printf '    %s\n' 'waker:  w 1' '--   --' 'target:  t 2' '    9' | ccname --fold)" 't;--;w 9'
	for line in '[    1.000001] CPU: 0 PID: 1 Comm: x (y)' 'bash-12 [000] d... 1.000000: sys_exit: NR 1 = 2'; do
		run -1 --separate-stderr ccname --fold <<<"$line"
		same "$output" ''
	done
	for name in ftrace/sched.txt text/graph.txt text/wakeup_rt.txt; do
		run -1 --separate-stderr ccname --fold "$(fixture $name)"
		same "$output" ''
	done
}

@test "hiperf's symbols name its samples, and its table gives their stacks" {
	run -0 ccname --fold "$(fixture text/hiperf.data)"
	same "$output" 'app;demo_hot 1000'
	pack <"$(fixture text/hiperf-stacks.txt)" >stacks.data
	same "$(ccname -q -F sample,sym stacks.data | xargs)" '1 first 1 probe 1 thumb 2 thumb 3 -'
	same "$(perfsplit stacks.data | ccname -q --fold)" "$(ccname -q --fold stacks.data)"
}

@test "hiperf's damaged tables, unknown stacks and endless ones are reported" {
	while IFS='|' read -r edit message; do
		run -1 perfsplit < <(sed "$edit" "$(fixture text/hiperf-stacks.txt)" | pack)
		contains "$output" "$message"
	done <<-END
		s/8:192 4:3/8:192 4:4/|hiperf's header feature 192 is damaged
		s/4:4096 4:6/4:4096 4:7/|hiperf's header feature 197 is damaged
		s/8:0x2800001/8:0x2800009/|has a stack that hiperf's table lacks
		s/8:0x2800001/8:0x7fff800006/|has a stack past the limit of 4096 frames
	END
}

@test "--script keeps the fields of a tracepoint's text" {
	headings() {
		grep -v $'^\t' | grep . | tr -s ' ' | sed 's/ $//'
	}
	diff <(ccname -q --script "$(fixture stack/readings/tracepoints.script.txt)" | headings) \
		<(headings <"$(fixture stack/readings/tracepoints.script.txt)")
}

@test "--script writes the frame in a tracepoint's heading once, and keeps a period that the text has" {
	for period in '' '5 '; do
		line="app 7 [000] 1.000000: ${period}sched:sched_wakeup: pid=8 ffffffff81000010 wake+0x10 ([kernel.kallsyms])"
		same "$(ccname -q --script <<<"$line" | xargs)" "$line"
	done
}

@test "a line among frames that is none is damage, and a guest's kernel is known by its object" {
	printf '%s\n' 'app 7 1.000000: 1 cycles:' $'\tffffffff81000010 f+0x10 ([guest.kernel.kallsyms])' '  no frame' \
		$'\t              20 main+0x0 (/app)' >in
	run -1 --separate-stderr ccname -F sym,mode in
	same "$(xargs <<<"$output")" 'f guest_kernel main user'
	same "$stderr" "ccname: line 3 is no frame, and its stack lacks it: 'no frame'"
}

@test "a text may have more distinct frames than are remembered" {
	awk 'BEGIN { for (i = 1; i <= 5000; i++) printf "app 7 1.000000: 1 cycles:\n\t%16x f+0x0 (/%01000d)\n\n", i, 0 }' >in
	same "$(ccname --fold in)" 'app;f 5000'
}
