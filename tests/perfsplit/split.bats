#!/usr/bin/env bats
# perfsplit --split.
load ../common

@test "each shard is complete, and together they hold every sample once" {
	file=$(fixture perf/tracepoints.data)
	for key in cpu pid event; do
		perfsplit --split $key --out $key "$file"
		for shard in "$key/$key"-*.lines; do
			same "$(perfsplit -F $key "$shard" | sort -u | wc -l)" 1
			same "$(sed -n '1p; $p' "$shard" | cut -d' ' -f1 | xargs)" 'BEGIN END'
			same "$(grep -E '^(ATTR|FORMAT) ' "$shard")" "$(perfsplit -k ATTR,FORMAT "$file")"
		done
		same "$(cat $key/* | grep ^SAMPLE | sort)" "$(perfsplit -k SAMPLE "$file" | sort)"
	done
	same "$(ls cpu)" $'cpu-0.lines\ncpu-1.lines'
	[ -f event/event-sched_sched_switch.lines ]
}

@test "a process gets its own side records and those it inherited, in order" {
	cat >in <<-'EOF'
		MMAP - - - 0 mode=kernel path=kernel
		MMAP 1 0 10 10 mode=user path=inherited
		MMAP 2 0 30 30 mode=user path=stranger
		FORK 3 0 20 20 ppid=10 ptid=10
		MMAP 4 0 10 10 mode=user path=parent-later
		KSYMBOL 5 0 30 30 sym=everyone
		MMAP 6 0 20 20 mode=user path=own
		SAMPLE 7 0 20 20
		SAMPLE 8 0 30 30
		CALLCHAIN_DEFERRED 9 1 20 20 cookie=0x1
		AUXDATA - 1 - - hex=00
	EOF
	perfsplit --split pid --out out in
	same "$(perfsplit -a -F time out/pid-20.lines | cut -c1 | xargs)" '- 1 3 5 6 7 9'
	same "$(perfsplit -a -F time out/pid-unknown.lines | cut -c1 | xargs)" '- 1 2 3 4 5 6 9 -'
	same "$(ls out)" $'pid-20.lines\npid-30.lines\npid-unknown.lines'
}

@test "a CPU gets its own switches, and deferred chains from any CPU" {
	printf '%s\n' 'SWITCH 1 0 5 5' 'SWITCH 2 1 5 5' 'SAMPLE 3 0 5 5' 'CALLCHAIN_DEFERRED 4 1 5 5' |
		perfsplit --split cpu --out out
	same "$(perfsplit -a -F time out/cpu-0.lines | cut -c1 | xargs)" '1 3 4'
}

@test "side records that outgrow memory still reach a late shard" {
	make-perf maps=40000 samples=2 cpus=2 | perfsplit --split cpu --out out
	same "$(grep -c ^MMAP out/cpu-1.lines)" 40000
}

@test "more shards than open files" {
	ulimit -n 64
	make-perf processes=300 samples=900 | perfsplit --split pid --out out
	same "$(cat out/*.lines | grep -c ^SAMPLE)" 900
	same "$(find out -type f | wc -l)" 300
}

@test "no name and no link leads outside the folder" {
	mkdir -p deep/out
	echo precious >victim
	ln -s ../../victim deep/out/event-a.lines
	printf 'SAMPLE 1 - - - event=%s\n' ../../x /etc/x a 'a/b' 'a:b' '\x00\x0a' | perfsplit --split event --out deep/out
	same "$(cat victim)" precious
	same "$(find . -name '*.lines' -type f | sort | xargs)" \
		"$(printf './deep/out/event-%s.lines ' .._.._x __ _etc_x a a_b+4 a_b | xargs)"
}

@test "damage reaches every shard" {
	run -1 perfsplit --split pid --out out "$(fixture perf/killed.data)"
	for shard in out/*; do
		run -1 perfsplit -F ip "$shard"
		contains "$output" 'never finished'
	done
}

@test "--split needs a directory that it can use" {
	run -2 perfsplit --split cpu "$FIXTURES/perf/clock.data"
	touch taken
	run -2 perfsplit --split cpu --out taken "$FIXTURES/perf/clock.data"
	contains "$output" 'cannot use the directory taken'
}

@test "an event's shard, or what --event kept, folds as that event" {
	file=$(fixture perf/tracepoints.data)
	ccname -q --fold --event sched:sched_switch "$file" >expected
	[ -s expected ]
	perfsplit --split event --out out "$file"
	ccname -q --fold out/event-sched_sched_switch.lines | cmp - expected
	perfsplit -e sched_switch "$file" | ccname -q --fold | cmp - expected
}

@test "--event picks a counter out of a group read" {
	file=$(fixture perf/group-read.data)
	ccname -q --report --event page-faults "$file" >expected
	[ -s expected ]
	perfsplit --event page-faults "$file" | ccname -q --report | cmp - expected
}

# Each generation forks the next and maps a page where its parent had one; every 50th also maps one of its own.
fork_chain() {
	awk -v n="$1" 'BEGIN {
		print "COMM 0 0 10 10 comm=sh\nMMAP 0 0 10 10 mode=user addr=0x1000 len=4096 path=/none/first"
		for (pid = 11; pid <= 10 + n; pid++) {
			print "FORK", pid, 0, pid, pid, "ppid=" pid - 1, "ptid=" pid - 1
			print "MMAP", pid, 0, pid, pid, "mode=user addr=0x2000 len=4096 path=/none/page" pid
			if (pid % 50 == 0)
				print "MMAP", pid, 0, pid, pid, "mode=user addr=0x" pid "000 len=4096 path=/none/own" pid
			print "SAMPLE", pid, 0, pid, pid, "mode=user chain=0x1008,0x2008,0x50008,0x100008,0x300008"
		}
	}'
}

@test "a long line of ancestors leaves a shard only the maps that still show" {
	fork_chain 400 >in
	perfsplit --split pid --out out in
	same "$(ccname -q -F dso out/pid-410.lines | xargs)" '/none/first /none/page410 /none/own50 /none/own100 /none/own300'
	same "$(ccname -q -F dso out/pid-99.lines | xargs)" '/none/first /none/page99 /none/own50 - -'
	for pid in $(seq 11 13 410); do
		same "$(ccname -q -F ip,dso "out/pid-$pid.lines")" "$(ccname -q --pid "$pid" -F ip,dso in)"
	done
	same "$(perfsplit -k COMM -F comm out/pid-410.lines | sort -u)" sh
	[ "$(grep -c . out/pid-410.lines)" -lt 80 ]
}

@test "a shard that lacks an event's samples is told which events have any" {
	printf '%s\n' 'SAMPLE 1 0 5 5 event=a' 'SAMPLE 2 0 5 5 event=b' 'SAMPLE 3 1 5 5 event=b' |
		perfsplit --split cpu --out out
	same "$(perfsplit -k PICKED -F event,samples out/cpu-1.lines | xargs)" 'a 1 b 2'
	same "$(perfsplit -a -F kind out/cpu-0.lines | xargs)" 'SAMPLE SAMPLE'
}

@test "a pid that is used again gets the maps of its new parent, after its first life" {
	printf '%s\n' 'MMAP 1 0 1 1 path=one' 'MMAP 2 0 2 2 path=two' 'FORK 3 0 5 5 ppid=1 ptid=1' 'SAMPLE 4 0 5 5' \
		'FORK 5 0 5 5 ppid=2 ptid=2' 'SAMPLE 6 0 5 5' | perfsplit --split pid --out shards
	same "$(perfsplit -k MMAP,FORK,SAMPLE -F time shards/pid-5.lines | cut -c1 | xargs)" '1 3 4 2 5 6'
}

@test "a trace buffer goes to its own shard, and PICKED to all" {
	printf '%s\n' 'PICKED - - - - event=e' 'AUXTRACE 1 0 - - idx=0' 'AUXTRACE 2 1 - - idx=1' >in
	perfsplit --split cpu --out shards in
	same "$(perfsplit -k PICKED,AUXTRACE -F event,idx shards/cpu-1.lines | xargs)" 'e - - 1'
	run -0 perfsplit --split cpu --out none <<<'COMM 1 0 1 1'
	contains "$output" 'no shard was written'
}
