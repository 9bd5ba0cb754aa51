#!/usr/bin/env bats
# --where, text_ keys, stacks, --list, --ns and several files. The kernel's text says what is right.
# shellcheck disable=SC2154 # run sets stderr
load ../common
load ../shell/ftrace

# with_stacks PATTERN: the kernel's lines that match, each with the stacks that follow it in its context on its CPU.
with_stacks() {
	events "$(fixture ftrace/stacks.txt)" | awk -v pattern="$1" '
		match($0, /\[[0-9]+\] ..... /) {
			place = substr($0, RSTART, 5) substr($0, RSTART + 8, 1)
			if (!/stack trace>$/)
				kept[place] = $0 ~ pattern
		}
		kept[place]'
}

@test "--where keeps the lines that grep finds in the kernel's text, from any input" {
	local input
	grep -a ' next_pid=19 ' "$(fixture ftrace/sched.txt)" >theirs
	[ -s theirs ]
	ftfmt --all "$(fixture ftrace/sched.dat)" >lines
	for input in "$(fixture ftrace/sched.dat)" "$(fixture ftrace/sched.txt)" lines; do
		ftfmt -w 'next_pid == 19' "$input" | events | diff theirs -
		ftfmt -w 'arg_next_comm ~ rcu_p* && event == sched_switch && text ~ *==*' "$input" | events | diff theirs -
	done
	same "$(ftfmt -r "$(fixture ftrace/sched.dat)" | ftfmt -w 'next_pid == 0x13' -F time | wc -l)" "$(wc -l <theirs)"
}

@test "--where compares addresses exactly, and leaves the kept lines whole" {
	ftfmt -r "$(fixture ftrace/function.dat)" >all
	address=$(sed -n '1s/.* arg_ip=\([^ ]*\).*/\1/p' all)
	[ -n "$address" ]
	ftfmt -r -w "ip >= $address && ip < $(printf 0x%x $((address + 1)))" "$(fixture ftrace/function.dat)" | diff <(grep "arg_ip=$address" all) -
}

@test "a key that is both the line's and the event's is the line's, and a warning says so if that matches nothing" {
	run -0 --separate-stderr ftfmt -r -w 'pid == 166' "$(fixture ftrace/sched.dat)"
	contains "$stderr" "the event's field is arg_pid"
}

@test "text_ keys show a field as the kernel's text does" {
	shown() { ftfmt -q -e "$1" -F "text_$2" "${@:3}" | sed 's/\\x20/ /g'; }
	local input
	for input in "$(fixture ftrace/sched.dat)" "$(fixture ftrace/sched.txt)"; do
		shown sched_switch prev_state "$input" | diff <(sed -n 's/.*prev_state=\([^ ]*\).*/\1/p' "$(fixture ftrace/sched.txt)") -
		shown softirq_exit action "$input" | diff <(sed -n 's/.*softirq_exit.*action=\(.*\)]/\1/p' "$(fixture ftrace/sched.txt)") -
		shown workqueue_execute_start function "$input" >ours
		[ -s ours ]
		sed -n 's/.*workqueue_execute_start.*function //p' "$(fixture ftrace/sched.txt)" | diff - ours
	done
	same "$(shown ext4_sync_file_enter dev "$(fixture ftrace/stacks.dat)" | sort -u)" 1,0
	same "$(shown sys_exit_dup2 ret "$(fixture ftrace/syscalls.dat)" | sed -n 1p)" 0x1
	same "$(shown sched_switch nothing "$(fixture ftrace/sched.dat)" | sort -u)" -
	ftfmt -w 'text_prev_state == I' "$(fixture ftrace/sched.dat)" | events | diff <(grep -a prev_state=I "$(fixture ftrace/sched.txt)") -
}

@test "in text, a stack is kept or dropped with its event" {
	local input
	with_stacks sched_switch >theirs
	grep -q '<user stack trace>' theirs
	ftfmt --all "$(fixture ftrace/stacks.dat)" >lines
	for input in "$(fixture ftrace/stacks.dat)" "$(fixture ftrace/stacks.txt)" lines; do
		ftfmt -e sched_switch "$input" | events | diff theirs -
		ftfmt -w 'next_pid == 204' "$input" | events | diff <(with_stacks 'next_pid=204 ') -
		ftfmt -e '!sched' "$input" | events | diff <(with_stacks ' (ext4|block)_') -
		same "$(ftfmt -e 'sched_switch,!*_stack' "$input" | events)" "$(grep -a sched_switch: theirs)"
		same "$(ftfmt -e kernel_stack "$input" | grep -c '<stack trace>')" "$(grep -c '<stack trace>' "$(fixture ftrace/stacks.txt)")"
	done
}

@test "--stacks gives each event its callers, leaf first, and ccname folds them" {
	local input
	with_stacks block_bio_queue | awk '/block_bio_queue: / { if (stack) print stack; stack = "" }
		/^ => / { name = $2; sub(/^<0*/, "0x", name); sub(/>/, "", name); stack = stack (stack ? "," : "") name }
		END { print stack }' >theirs
	grep -q submit_bio theirs
	for input in "$(fixture ftrace/stacks.dat)" "$(fixture ftrace/stacks.txt)"; do
		ftfmt --stacks -e block_bio_queue -F stack "$input" | diff theirs -
		same "$(ftfmt --stacks -e block_bio_queue "$input" | ccname --fold --root none --reverse | sort)" \
			"$(tr , ';' <theirs | sort | uniq -c | awk '{ print $2, $1 }' | sort)"
		same "$(ftfmt --stacks -F time "$input")" "$(ftfmt -e '!*_stack' -F time "$input")"
	done
	same "$(ftfmt -F event -w 'stack == submit_bio_noacct_nocheck' "$(fixture ftrace/stacks.dat)" | wc -l)" "$(grep -c submit_bio_noacct_nocheck theirs)"
}

@test "an interrupt between an event and its stack has a stack of its own" {
	cat >trace <<-END
		sh-1 [000] ..... 1.000001: task: x
		sh-1 [000] d.h.. 1.000002: interrupt: x
		sh-2 [001] ..... 1.000003: bare: x
		sh-1 [000] d.h.. 1.000004: kernel_stack:         <stack trace >
		=> handler (ffffffff95b0fffc)
		sh-1 [000] ..... 1.000005: <stack trace>
		 => caller+0x1/0x2 [module]
		sh-3 [001] ..... 1.000006: <stack trace>
		 => nobody
	END
	same "$(ftfmt --stacks -F event,stack trace | xargs)" 'task caller interrupt handler bare - kernel_stack -'
}

@test "--stacks on a recording without any says how to get them" {
	run -0 --separate-stderr ftfmt --stacks "$(fixture ftrace/sched.dat)"
	same "$output" "$(ftfmt -r "$(fixture ftrace/sched.dat)")"
	contains "$stderr" 'no event has a stack'
}

@test "--list counts the events and names their fields" {
	count=$(grep -ac ' sched_switch: ' "$(fixture ftrace/sched.txt)")
	fields='prev_comm prev_pid prev_prio prev_state next_comm next_pid next_prio'
	same "$(ftfmt --list "$(fixture ftrace/sched.dat)" | grep sched_switch | xargs)" "$count sched:sched_switch $fields"
	same "$(ftfmt --list -e sched_switch -F event,count,fields "$(fixture ftrace/sched.txt)" | xargs)" "sched_switch $count ${fields// /,}"
	same "$(ftfmt --list -F count "$(fixture ftrace/sched.dat)" | awk '{ total += $1 } END { print total }')" 1315
}

@test "--ns shows the time whole" {
	tracefs
	bytes "$(page 1999999501 "$(event 0 1)")" >cpu0
	contains "$(ftfmt --tracefs t --ns cpu0)" '[000] .....     1.999999501: e: n=1'
}

@test "several files are merged by time, and each keeps its formats and symbols, through lines too" {
	local name
	cp "$(fixture ftrace/stacks.dat)" "$(fixture ftrace/7.2/lastboot.dat)" "$(fixture ftrace/7.2/osnoise.dat)" "$(fixture ftrace/probes.txt)" .
	ftfmt stacks.dat lastboot.dat osnoise.dat probes.txt >merged
	ftfmt -F time stacks.dat lastboot.dat osnoise.dat probes.txt | sort -cn
	same "$(sed -n 's/^\([a-z.]*\.\(dat\|txt\)\):.*/\1/p' merged | uniq | sed -n 1,4p | xargs)" 'lastboot.dat probes.txt osnoise.dat stacks.dat'
	for name in stacks.dat osnoise.dat probes.txt; do
		ftfmt --instance $name stacks.dat lastboot.dat osnoise.dat probes.txt | events | diff <(ftfmt $name | events) -
	done
	grep -q 'vfs_read <-ksys_read' merged
	ftfmt --all stacks.dat lastboot.dat osnoise.dat probes.txt | ftfmt | cmp - merged
}

@test "among equal times the first file goes first, a buffer's name follows its file's, and damage names its file" {
	printf 'sh-1 [000] %s.000000: a: x\n' 1 2 >one
	printf 'second:               sh-1 [000] %s.000000: b: x\n' 1 3 >two
	same "$(ftfmt -F event,instance one - <two | xargs)" 'a one b -:second a one b -:second'
	head -c 9000 "$(fixture ftrace/sched.dat)" >cut.dat
	run -1 --separate-stderr ftfmt -F event one cut.dat
	contains "$stderr" 'cut.dat: '
	same "${lines[0]}" a
}

# without_prefix: the bodies of the lines of standard input.
without_prefix() {
	events | sed -E 's/^.* [0-9]+\.[0-9]{6}: //'
}

# The codes and categories are those of <linux/blktrace_api.h>, and the texts those of blkparse(1).
@test "the blk tracer's rarer actions" {
	local action bytes pdu text
	ftfmt --all "$(fixture ftrace/7.2/blk.dat)" | grep -aE '^(TRACING|FORMAT.* event=blktrace) ' >lines
	while IFS='|' read -r action bytes pdu text; do
		echo "EVENT 1.0 0 - 5 event=blktrace system=ftrace comm=dd arg_sector=64 arg_bytes=$bytes arg_action=$((action))" \
			"arg_device=$((8 << 20 | 16)) arg_error=0 arg_pdu_len=$((${#pdu} / 2)) arg_pdu=$pdu" >>lines
		echo "$text"
	done >expected <<-'E'
		0x2000f|4096|00800011008000100000000000000020|  8,16   A   W 64 + 8 <- (8,17) 32
		0xd|4096|0000000000000048|  8,16   X   R 64 / 72 [dd]
		0xa|0|0000000000000003|  8,16   U   N [dd] 3
		0x2000007|36|120000002400000000|  8,16   D   R 36 (12 00 00 00 24 00 ..) [dd]
		0x2000008|36|1201|  8,16   C   R (12 01) [0]
		0x2000007|36||  8,16   D   R 36 [dd]
		0x4000002|0|6869|  8,16   m   N hi
		0x101|512|2a00000001000000|  8,16  2a,1  Q   R 64 + 1 [dd]
		0x7f|0||Unknown action 7f
	E
	ftfmt -q lines | without_prefix | diff expected -
}

@test "an argument that is an enumeration, or is passed by value, and those past the last word" {
	local types
	# 1 is an enumeration with a member A of 2; 2 a struct of 16 bytes; 3 and 5 are prototypes, of the functions 4 and 6.
	types=$(le 4 0 $((6 << 24 | 1)) 4 1 2 0 $((4 << 24)) 16 \
		0 $((13 << 24 | 5)) 0 3 1 5 2 7 2 9 1 11 1 13 $((12 << 24)) 3 \
		0 $((13 << 24 | 4)) 0 3 1 5 2 7 2 9 2 15 $((12 << 24)) 5)
	bytes 9feb0100 "$(le 4 24 0 $((${#types} / 2)) $((${#types} / 2)) 17)" "$types" "$(printf '00%02x' "'"{A,a,b,c,d,e,f,g})00" >btf
	{
		ftfmt --all "$(fixture ftrace/7.2/func-args.dat)" | grep -aE '^(TRACING|FORMAT.* id=1) '
		printf 'KALLSYMS - - - - addr=0x%d000 type=T sym=%s\n' 1 f 2 g 3 end
		printf 'EVENT 1.0 0 - 5 event=function system=ftrace arg_ip=0x%d000 arg_parent_ip=0x0 arg_args=2,1,2,3,4,5\n' 1 2
	} >lines
	same "$(ftfmt --btf btf lines | without_prefix)" 'f(a=2 [A], b=(STRUCT)[0x1:0x2], c=(STRUCT)[0x3:0x4], d=5, ...)
g(a=2 [A], b=(STRUCT)[0x1:0x2], c=(STRUCT)[0x3:0x4], d=(STRUCT)[0x5:...])'
}

@test "a call graph shows where each call came from, and what it returned" {
	local graph
	graph=$(fixture ftrace/7.2/retaddr.dat)
	contains "$(ftfmt -O funcgraph-retaddr,funcgraph-retval "$graph")" '    vfs_read(); /* <-ksys_read+0x10/0x100000 ret=? */'
	ftfmt --all "$graph" | sed -E '/^FORMAT.*=funcgraph_exit/s/\\x0aprint/\\x09field:long\\x20retval;\\x09offset:40;\\x09size:8;\\x09signed:0;\\x0a&/
		/^EVENT.*=funcgraph_exit/s/$/ arg_retval=4294967274/' >lines
	contains "$(ftfmt -O funcgraph-retval lines)" '} /* ksys_read ret=-22 */'
	contains "$(ftfmt -O funcgraph-retval,funcgraph-retval-hex lines)" '} /* ksys_read ret=0xffffffea */'
}

@test "--list and --stacks pass on the losses" {
	local option
	for option in --list --stacks; do
		contains "$(ftfmt $option "$(fixture ftrace/overrun.dat)" 2>&1 >/dev/null)" 'events were lost in'
	done
}

@test "past the limits of modules and of instances, the input is damaged" {
	seq -f 'RELOCATION - - - - from=0x%g000 to=0x1000' 4097 >lines
	run -1 ftfmt lines
	contains "$output" 'an earlier boot has more than 4096 modules'
	seq -f 'EVENT 1.0 0 - 5 event=e instance=i%g' 4097 >lines
	run -1 ftfmt --spans all lines
	contains "$output" 'the instances are past the limit of 4096'
}
