#!/usr/bin/env bats
# --pair, --open, the keys of a span's two events, its stack, and the manual's recipes for those.
# shellcheck disable=SC2154 # run sets stderr
load ../common
load ../shell/spans
load ../shell/docs

# pairs KEYS OPTION...
pairs() {
	ftfmt -F "$1" "${@:2}" trace 2>warnings | tr '\t' ' ' | paste -s -d ';'
}

# instead_of PERF_COMMAND FIXTURE KEYS: the rows of the command that the manual's table gives for it.
instead_of() {
	local command
	read -ra command < <(sed -n "s/^\.It $1 Ta //p" "$TOP/man/ftfmt.1")
	"${command[@]}" -q -F "$3" <"$(fixture "spans/$2")"
}

@test "a pair is of one thread by default, or has keys, which its two events may spell differently" {
	trace <<-END
		1 0 10 get: id=7 dev=a
		2 0 11 get: id=7 dev=b
		2 1 15 put: handle=7 dev=a
		1 1 19 put: handle=7 dev=b
	END
	same "$(pairs type,name,tid,duration --pair get,put)" 'pair get 2 4000;pair get 1 9000'
	same "$(pairs tid,duration --pair 'g*,put,id=handle,dev')" '1 5000;2 8000'
	same "$(pairs name,duration --pair get,get,cpu --pair put,put,cpu)" 'get 1000;put 4000'
	same "$(pairs tid,duration --pair get,put,id=handle)" '2 4000'
	contains "$(cat warnings)" 'pair 1'
}

@test "a pair that cannot be says why" {
	echo '1 0 10 get: id=7' | trace
	same "$(pairs name --pair get,put,size)" ''
	contains "$(cat warnings)" 'get has no key size'
	contains "$(cat warnings)" 'the input has no event put'
	run -2 ftfmt --pair get trace
	run -2 ftfmt --pair get,put,a,b,c,d,e,f,g,h,i trace
	run -2 ftfmt --open trace
}

@test "the keys of the first and the last event are there on request, also after the lines were saved" {
	{ switch 0 1 1 S 2; wake 1 10 1; switch 0 30 2 X 1; } | trace
	same "$(spans wait begin_comm,begin_event,end_next_prio,end_cpu)" 't9 sched_waking 120 0'
	same "$(spans wait tid -w 'begin_tid == 9')$(spans wait tid -w 'begin_tid == 8')" 1
	same "$(ftfmt -q --spans wait -w begin_comm trace)" "$(ftfmt -q --spans wait trace)"
	echo 'SPAN 1.0 0 1 1 type=wait name=a duration=5 begin_comm=b' >trace
	same "$(spans wait begin_comm,total --by begin_comm)" 'b 5'
}

@test "--open adds what the two ends of the trace cut" {
	trace <<-END
		2 1 0 other: x=1
		1 0 10 sys_read -> 0xfffffffffffffff5
		1 0 20 sys_futex(uaddr: 1)
		2 1 50 other: x=1
	END
	same "$(spans syscall name)" ''
	same "$(spans syscall name,time,duration,error,open --open)" 'read 1.000000000 10000 EAGAIN 1;futex 1.000020000 30000 - 1'
}

@test "--time cuts spans to its range" {
	{ switch 0 0 1 S 0; wake 0 100 1; switch 0 300 0 R 1; switch 0 400 1 S 0; wake 0 900 1; } | trace
	same "$(spans sleep,wait type,time,duration --time 1.000050,1.000500)" \
		'sleep 1.000050000 50000;wait 1.000100000 200000;sleep 1.000400000 100000'
	same "$(spans sleep,wait type,duration --time 1.000150,1.000160)" 'wait 10000'
}

@test "a mutex that spins and then sleeps is one span" {
	trace <<-END
		1 0 10 contention_begin: 00000000aa (flags=SPIN|MUTEX)
		1 0 12 contention_begin: 00000000bb (flags=SPIN)
		1 0 13 contention_end: 00000000bb (ret=0)
		1 0 15 contention_begin: 00000000aa (flags=MUTEX)
		1 1 40 contention_end: 00000000aa (ret=0)
	END
	same "$(spans lock name,duration)" 'spinlock 1000;mutex 30000'
}

@test "system calls have the names of their machine" {
	printf '%s\n' '1 0 10 sys_enter: NR 63 (0)' '1 0 11 sys_exit: NR 63 = -2' | trace
	same "$(for arch in x86_64 i386 arm64 riscv64 arm s390x; do spans syscall name,error --arch $arch; done | xargs)" \
		'uname ENOENT dup2 ENOENT read ENOENT read ENOENT dup2 ENOENT dup2 ENOENT'
	same "$(spans syscall name)" 63
	contains "$(cat warnings)" '--arch takes'
	run -2 ftfmt --spans syscall --arch vax trace
}

@test "the table from perf sched" {
	same "$(instead_of 'perf sched latency' sched-stay.data tid,count,max | awk '$1 == 182 && !n { max = $3 } $1 == 182 { n += $2 } END { print n, int(max / 1000) }')" '29 44657'
	same "$(instead_of 'perf sched timehist' sched-stay.data type,tid,duration |
		awk '$2 == 18 && !seen[$1]++ && $1 != "sleep" { print $1, int($3 / 1000) }' | xargs)" 'wait 72 run 192'
	same "$(instead_of 'perf sched timehist -s' sched-stay.data tid,count,total | awk '$1 == 181 { print $2, int($3 / 1000) }')" '25 142505'
}

@test "the table from perf lock" {
	same "$(instead_of 'perf lock contention' lock.data name,begin_lock_addr,count | xargs)" \
		'rwsem:W 0xffff8ddc06a24098 36 rwsem:R 0xffff8ddc06a24098 19'
	instead_of 'perf lock contention -t' lock.data count,total,max,tid | awk '{ printf "%d %.2f %.2f %d\n", $1, $2 / 1e6, $3 / 1e6, $4 }' |
		diff <(awk '$3 == "ms" { print $1, $2, $4, $8 }' "$(fixture spans/lock.contention-t.txt)" | grep .) -
}

@test "the table from perf trace, less the returns from calls that were not entered" {
	awk '/ events, / { tid = $(NF - 3); gsub(/[(),]/, "", tid) }
		$2 ~ /^[0-9]+$/ && /%$/ && NF == 8 && ($2 -= $5 == 0 && $1 ~ /^(clone|execve)/) { print tid, $1, $2, $3 }' \
		"$(fixture spans/trace.summary.txt)" | sort | grep . >theirs
	instead_of 'perf trace -s' trace.data tid,name,count,matches | tr '\t' ' ' | sort | diff theirs -
}

@test "recipes: who woke whom, and which direction was slow" {
	cp "$(fixture perf/tracepoints.data)" trace.dat
	recipe 'Who woke whom' ftfmt.1 >tables
	same "$(grep -c ' total_us ' tables)" 3
	same "$(awk '/^name/ { inside = 1; next } inside { count += $3 } END { print count }' tables)" 10
}

@test "recipes: work items, timers and idle states" {
	cp "$(fixture spans/timers.kernel.txt)" trace.dat
	same "$(recipe 'Work items' ftfmt.1 | awk 'NR > 1 { count[$1] += $3 } END { for (name in count) print name, count[name] }' | sort | xargs)" \
		'hrtimer_expire_entry 396 timer_expire_entry 60 workqueue_execute_start 18'
	same "$(recipe 'Idle states' ftfmt.1 | awk 'NR > 1 { print $1, $2, $3 }' | xargs)" '1 1 108 0 1 43'
}

@test "recipes: allocations that are never freed, and faults by two kprobes" {
	cp "$(fixture spans/kmem.data)" "$(fixture spans/kallsyms)" .
	same "$(recipe 'Allocations' ftfmt.1 | awk 'NR > 1 { count += $2; bytes += $4 } END { print count, bytes }')" \
		"$(ftfmt -F ptr,bytes_alloc kmem.data | awk '{ size[$1] = $2 } END { for (p in size) if (size[p] != "-") { n++; sum += size[p] } print n, sum }')"
	sed 's/ open: / fault: /; s/ opened: / faulted: /' "$(fixture ftrace/probes.txt)" >trace.dat
	same "$(recipe 'Page faults' ftfmt.1 | awk 'NR > 1 { count += $2 } END { print count }')" "$(grep -c ' faulted: ' trace.dat)"
}

@test "recipes: lock and sleep time weigh their stacks" {
	total() { awk '{ sum += $NF } END { printf "%.0f\n", sum }' "$@"; }
	cp "$(fixture spans/lock.data)" "$(fixture spans/kallsyms)" .
	cp "$(fixture perf/tracepoints.data)" events.data
	recipe 'Lock and sleep' ftfmt.1
	same "$(total locks.folded)" "$(ftfmt --spans lock -F duration lock.data | total)"
	contains "$(cat locks.folded)" ';vm_mmap_pgoff;down_write_killable;rwsem_down_write_slowpath 295254475'
	same "$(total sleeps.folded)" "$(ftfmt -q --spans sleep -F duration events.data | total)"
	[ "$(total off.folded)" -gt "$(total sleeps.folded)" ]
}

@test "a span of a trace.dat has the stack that follows its first event, and an event of a perf.data its chain" {
	trace <<-END
		$(switch 0 10 1 D 2)
		1 0 11 <stack trace>
		 => schedule
		 => io_schedule
		$(wake 0 40 1)
	END
	same "$(ftfmt -q --stacks --spans sleep trace | ccname --fold)" 't1;io_schedule;schedule 30000'
	fold_named() { ccname -q --kallsyms "$(fixture spans/kallsyms)" --fold | grep -vE '^(:|swapper|<idle>)'; } # perf names dead and idle tasks otherwise
	ftfmt --all --stacks "$(fixture spans/switch-stacks.data)" | fold_named |
		diff <(fold_named <"$(fixture spans/switch-stacks.data)" | grep __schedule) -
}

@test "a work item of a Perfetto trace has its function's bare name" {
	protobuf >trace <<<'1{1{1:0 2{1:10 2:1 58{1:7 2:4096}} 2{1:20 2:1 57{1:7}}}}'
	same "$(pairs begin_text_function,duration --pair workqueue_execute_start,workqueue_execute_end,work)" '0x1000 10'
}

@test "--pair warns of a key that its event lacks" {
	printf '%s\n' '1 0 10 b: x=1' '1 0 11 e: y=1' | trace
	same "$(pairs duration --pair b,e,x)" ''
	contains "$(cat warnings)" '--pair b,e,x: e has no key x'
}

@test "--open gives a slice that ends unbegun the trace's start, and no self time if it may enclose others" {
	printf '1 0 %s\n' '10 e: x=1' '20 tracing_mark_write: E|1' '30 tracing_mark_write: F|1|job|7' | trace
	same "$(spans slice name,duration,self,open --open)" '? 10000 - 1;job 20000 20000 1'
}

@test "escaped names in lines without a format stay apart" {
	printf 'EVENT %s 0 - %d event=sched_switch arg_prev_comm=%s arg_prev_pid=%d arg_prev_state=0 arg_next_comm=%s arg_next_pid=%d\n' \
		1.0 1 'a\x20a' 1 'b\x20b' 2 2.0 2 'b\x20b' 2 'a\x20a' 1 >trace
	same "$(spans wait,run type,name)" 'wait a\x20a;run b\x20b'
}
