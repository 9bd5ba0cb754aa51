#!/usr/bin/env bats
# Large rounds, many files and skipped work: the output stays the same, and a file is never copied to TMPDIR.
# shellcheck disable=SC2002,SC2154 # cat makes a pipe, and run sets stderr
load ../common

# text_trace FIRST STEP COUNT: events at those microseconds, whose bodies count them.
text_trace() {
	awk -v first="$1" -v step="$2" -v count="$3" 'BEGIN {
		print "# tracer: nop"
		for (i = first; count--; i += step)
			printf "  task-7  [000] ..... %d.%06d: tick: n=%d and some text to make the line longer\n", 1 + i / 1e6, i % 1e6, i
	}'
}

@test "rounds of 20 MB, and a file without rounds, are ordered without a temporary file" {
	for shape in 'cpus=64 batch=600' 'cpus=8 batch=100 rounds=0'; do
		# shellcheck disable=SC2086 # several words
		make-perf samples=80000 depth=60 $shape >data
		TMPDIR=/nonexistent perfsplit -F period data | counts_up_to 80000
		cat data | perfsplit -F period | counts_up_to 80000
	done
}

@test "a file that shrinks while a large round waits in it is cut short, and no sample is made up" {
	needs_fault_address
	make-perf samples=80000 depth=60 cpus=64 batch=600 >data
	perfsplit -k SAMPLE data >whole
	run -1 --separate-stderr bash -o pipefail -c 'perfsplit -k SAMPLE data | { read -r _ && truncate -s 1M data && cat >seen; }'
	contains "$stderr" 'cut short'
	same "$(comm -23 <(grep -v ^DAMAGE seen | sort) <(sort whole) | wc -l)" 0
}

@test "a stack dump that waits in memory keeps all that was used of it" {
	file=$(fixture perf/dwarf.data)
	perfsplit -F time,ip,user_regs,user_stack "$file" >expected
	grep -q '[0-9a-f]\{2000\}' expected
	cat "$file" | perfsplit -q --stream -F time,ip,user_regs,user_stack | cmp - expected
}

@test "-k without samples gives the same lines as picking them afterwards" {
	for name in clock.data clock-pipe.data zstd.data lost.data threads.data; do
		file=$(fixture "perf/$name")
		perfsplit -q "$file" | grep '^\(COMM\|MMAP2\|EXIT\|LOST\) ' >expected
		perfsplit -q -k COMM,MMAP2,EXIT,LOST "$file" | cmp - expected
	done
}

@test "ftfmt merges large files without a temporary file" {
	text_trace 1 2 120000 >odd
	text_trace 2 2 120000 >even
	TMPDIR=/nonexistent ftfmt odd even | sed -n 's/.* n=//p' | counts_up_to 240000
}

@test "a small file of a merge may be in any order; a large one that is not sorted gets a warning" {
	text_trace 1 2 50 >odd
	text_trace 100 -2 50 >even
	ftfmt odd even 2>errors | sed -n 's/.* n=//p' | counts_up_to 100
	same "$(cat errors)" ''
	{ text_trace 4 2 120000 && text_trace 2 2 1; } >even
	same "$(ftfmt odd even 2>errors | grep -c ' n=')" 120051
	contains "$(cat errors)" '1 events are out of order'
}

@test "a merge bears slight disorder, a stray time, and named pipes that one writer fills in turn" {
	text_trace 2 2 120000 | awk 'NR % 10 == 0 { late = $0; next } { print } NR % 10 == 7 && late { print late; late = "" } END { print late }' >even
	text_trace 1 2 120000 >odd
	ftfmt odd even | sed -n 's/.* n=//p' | counts_up_to 240000
	sed '51200s/ 1\./ 101./' odd >stray
	same "$(ftfmt stray even 2>&1 >/dev/null)" ''
	mkfifo first second
	{ cat odd >first && cat even >second; } 3>&- &
	timeout 60 ftfmt first second | sed -n 's/.* n=//p' | counts_up_to 240000
}

@test "ftfmt merges more files than it may have descriptors" {
	for i in {1..60}; do text_trace "$i" 60 5 >"$i.txt"; done
	(ulimit -n 32 && ftfmt ./*.txt) | sed -n 's/.* n=//p' | counts_up_to 300
}

@test "the files of a merge keep their own formats, wherever those begin to differ" {
	# format ID EVENT WORD
	format() {
		printf 'FORMAT - - - - id=%s system=s event=%s text=%s\n' "$1" "$2" \
			"name:\x20$2\x0aID:\x20$1\x0aformat:\x0a\x09field:int\x20n;\x09offset:8;\x09size:4;\x09signed:1;\x0a\x0aprint\x20fmt:\x20\"$3\x20%d\",\x20REC->n\x0a"
	}
	events() { printf "EVENT $1 0 - 1 event=%s system=s comm=c flags=..... arg_n=$1\n" one two; }
	{ format 1 one first && format 2 two second && events 1; } >a
	{ format 1 one first && format 2 two other && events 2; } >b
	{ format 1 one first && events 3; } >c
	{ format 1 one first && format 2 two longer && events 4; } >d
	same "$(ftfmt -q a b c d | sed -n 's/.*\(one\|two\): *//p' | paste -sd ,)" \
		'first 1,second 1,first 2,other 2,first 3,n=3,first 4,longer 4'
}

@test "CPUs and events that are ruled out unread leave the lines that a full reading would" {
	for name in ftrace/{sched,overrun,stacks,function_graph,instance}.dat perfetto/{plain,lossy}.pftrace; do
		file=$(fixture "$name")
		ftfmt -q --all "$file" >lines
		for filter in --cpu=0 --cpu=1 '--where=event == sched_waking' '--where=cpu > 0 && event != sched_switch'; do
			ftfmt -q "$filter" lines | tee -a all >expected
			ftfmt -q "$filter" "$file" | diff expected -
		done
	done
	grep -q LOST all && grep -q sched_waking all
}

@test "a small binary is read again after thousands of others" {
	# Without its build id, each copy is another file.
	sed 's/GNU\x00/XXX\x00/' "$(fixture dwarf/gcc-5)" >model
	seq 2100 | xargs -n 100 sh -c 'tee "$@" <model >/dev/null' -
	seq 2100 | awk -v dir="$PWD" '
		{ printf "MMAP2 - - 1 1 mode=user addr=0x%x len=4096 pgoff=0x0 path=%s/%d\n", 4096 * $1, dir, $1 }
		END { for (i = 0; i < 2 * NR; i++) printf "SAMPLE - - 1 1 mode=user ip=0x%x\n", 4096 * (i % NR + 1) + (i < NR ? 784 : 912) }' >lines
	same "$(ccname --raw-names -S -F sym,inline lines | awk '$2 == "-" || $2 == 0 { print $1 }' | uniq -c | xargs)" '2100 entry 2100 _Z6secondj'
}
