#!/usr/bin/env bats
# --script, --fold and --report, beside perf's readings and on stacks small enough to add up by hand.
load ../common
load ../shell/stack

ABSENT='libc|ld-linux|ld64' # the objects that perf had, and the fixtures lack
KERNEL=0xffffffffffffff80

# differences COMPARISON READING OPTION...: counts each way in which ccname differs from perf on each recording.
differences() {
	local name
	for name in clock group-read tracepoints s390x-clock; do
		named $name --raw-names "${@:3}" >ours || return
		awk -v absent="$ABSENT" -f "$TOP/tests/awk/$1" ours "$(fixture "stack/readings/$name.$2.txt")" |
			sort | uniq -c | sed "s/^ */$name: /" || return
	done
}

# perf stretches a symbol without a size (_init) over the PLT's header, and takes a variable (buffer.0) for code.
# It leaves the entries of .plt.got unnamed, and on s390x it calls a module by its path. It shows callers that are in no map.
@test "stacks have perf's frames, symbols and offsets" {
	differences stack-frames.awk script --script >found
	diff - found <<-'END'
		clock: 2 [unknown] is _init for perf, in demo-child
		clock: 2 __cxa_finalize@plt is [unknown] for perf, in demo
		clock: 50 perf goes on at a caller in no executable map
		group-read: 30 perf goes on at a caller in no executable map
		tracepoints: 211 perf goes on at a caller in no executable map
		s390x-clock: 2 [unknown] is buffer.0 for perf, in demo
		s390x-clock: 486 a frame in [ext4] is in /lib/modules/6.12.107+deb13-s390x/ext4.ko for perf
		s390x-clock: 3 a frame in [loop] is in /lib/modules/6.12.107+deb13-s390x/loop.ko for perf
		s390x-clock: 3 perf goes on at a caller in no executable map
	END
}

@test "--script has perf's layout" {
	for name in clock group-read; do
		diff <(named $name --raw-names --script | grep -vE 'libc|ld-linux|1[01]20 |\(\[unknown\]\)') \
			<(grep -vE 'libc|ld-linux|1[01]20 |\(\[unknown\]\)' "$(fixture stack/readings/$name.script.txt)")
	done
	# perf cannot name the class of a request's priority, which the kernel prints as "be".
	diff <(named tracepoints --script | grep -v $'^\t' | sed '/ block:/s/ be,/ 0x2,/; /block:/s/ none,/ 0x0,/') \
		<(grep -v $'^\t' "$(fixture stack/readings/tracepoints.script.txt)")
	same "$(printf '%s\n' 'ATTR - - - - index=0 event=s:e type=2' 'SAMPLE 1 - 1 1 event=s:e comm=a ip=0x10' | ccname -q --script | xargs)" \
		'a 1 1.000000: s:e:'
	same "$(ccname --script <<<'SAMPLE 116.03319 - 168 168 event=cpu-clock comm=demo ip=0x7fb38eb509f9 period=1001001')" \
		'            demo   168   116.033190:    1001001 cpu-clock:      7fb38eb509f9 [unknown] ([unknown])'
}

@test "rows have perf's percentages and levels" {
	differences stack-rows.awk children --report -F event,children,self,comm,dso,level,sym >found
	diff - found <<-'END'
		clock: 1 only perf has [unknown] in demo
		clock: 1 only perf has [unknown] in no object
		clock: 1 only perf has _init in demo-child
		clock: 1 only we have [unknown] in demo-child
		clock: 1 only we have __cxa_finalize@plt in demo
		group-read: 1 only perf has [unknown] in no object
		tracepoints: 1 only perf has [unknown] in [vdso]
		tracepoints: 13 only perf has [unknown] in no object
		s390x-clock: 1 only perf has [unknown] in no object
		s390x-clock: 1 only perf has buffer.0+0xdcc in demo
	END
}

@test "folded stacks are sorted and add up to perf's totals" {
	named clock --fold >folded
	sort -c folded
	same "$(awk '{ sum += $NF } END { printf "%.0f", sum }' folded)" 793793793
	same "$(named clock --fold --weight count | awk '{ sum += $NF } END { print sum }')" 793
	same "$(named group --fold --event 'page-faults*' | awk '{ sum += $NF } END { print sum }')" 145
	grep -q '^worker one;\[libc.so.6\];worker;shared_apply;callback;leaf [0-9]*$' folded
}

@test "--fold gives what collapsing --script gives" {
	named tracepoints --event sched:sched_switch --script | awk -v RS= -F '\n' '{
		stack = $1
		sub(/ +-?[0-9]+ \[.*/, "", stack)
		for (i = NF; i > 1; i--) {
			split($i, word, " ")
			name = word[2] == "[unknown]" ? word[3] : word[2]
			if (sub(/^\(.*\//, "[", name)) sub(/\)$/, "]", name)
			gsub(/\+0x.*|[()]/, "", name)
			stack = stack ";" name
		}
		count[stack]++
	} END { for (stack in count) print stack, count[stack] }' | sort >expected
	[ -s expected ]
	named tracepoints --fold --event sched:sched_switch --weight count | sed 's/;.cut.//' | ccname --fold | diff - expected
}

@test "names cannot break a stack, and stacks sort by their bytes" {
	same "$(stacks '1 a\x3bb\x0ac' '2 b a' '3 a' '4 a.1' '5 a0' '6 a_' '7 a' | ccname --fold)" 'app;a 10
app;a.1 4
app;a0 5
app;a;b 2
app;a\x3bb\x0ac 1
app;a_ 6'
}

@test "--fold takes the first event that is no dummy, and says what it left out" {
	cat >lines <<-E
		ATTR - - - - index=0 event=dummy type=1 config=0x9
		ATTR - - - - index=1 event=first
		ATTR - - - - index=2 event=second
		SAMPLE 1 - 1 1 event=second comm=c ip=0x1 period=2
		SAMPLE 2 - 1 1 event=first comm=c ip=0x1 period=3
	E
	run -0 --separate-stderr ccname --fold lines
	same "$output" 'c;[unknown] 3'
	# shellcheck disable=SC2154
	contains "$stderr" 'only first is folded; 1 samples of other events, such as second'
	run -0 ccname --fold --event second lines
	same "$output" 'c;[unknown] 2'
}

@test "two events with one name get a table each" {
	cat >lines <<-E
		ATTR - - - - index=0 event=e
		ATTR - - - - index=1 event=e
		SAMPLE 1 - 1 1 event=e ip=0x1 read_attrs=0,1 read_growth=5,7
		SAMPLE 2 - 1 1 event=e ip=0x1 read_attrs=0,1,9 read_growth=0,1
		SAMPLE 3 - 1 1 event=e attr=1 ip=0x1 period=100
	E
	same "$(ccname --report -F attr,self_period lines)" $'-\t5\n1\t108'
	same "$(ccname lines | ccname --report -F attr,self_period)" $'-\t5\n1\t108'
}

@test "recursion counts once, and each frame is booked under its own level" {
	same "$(stacks '1 read/kernel read main' '2 f g f main' | ccname --report)" "# Samples: 2 of event 'e'
# Event count: 3
#
# Children      Self  Command  Shared Object  Symbol
   100.00%     0.00%  app      app            [.] main
    66.67%     0.00%  app      app            [.] g
    66.67%    66.67%  app      app            [.] f
    33.33%     0.00%  app      app            [.] read
    33.33%    33.33%  app      app            [k] read"
}

@test "--sort picks the keys, and REPORT lines are read back" {
	stacks '1 read/kernel main' '3 main' >lines
	same "$(ccname --report --sort level -F children,self,level,sym lines)" $'100.00\t75.00\t.\t-\n25.00\t25.00\tk\t-'
	same "$(ccname --report --sort TID,pid,cpu lines | tail -n 3)" '# Children      Self  Tid  Command  Pid  CPU
    75.00%    75.00%  2    app      1    0
    25.00%    25.00%  1    app      1    0'
	ccname --report --sort tid,symbol -k REPORT lines >rows
	same "$(head -n 1 rows)" \
		'REPORT - - - 2 children=75.00 self=75.00 comm=app level=. sym=main event=e children_period=3 self_period=3'
	ccname --report -k REPORT rows | diff - rows
}

@test "percentages are rounded as printf rounds them" {
	awk 'BEGIN { for (i = 1; i < 800; i++) {
		print "FRAME - - - - sym=a event=" i " period=" i "\nFRAME - - - - sym=b event=" i " period=" (4000 - i)
		printf "%.2f\n%.2f\n", 100 * (4000 - i) / 4000, 100 * i / 4000 >"expected" } }' >lines
	ccname --report -F self lines | diff - expected
}

@test "self goes to the sample's address where the chain begins elsewhere" {
	printf '10 T precise\n20 T skid\n30 T caller\n' >symbols
	echo "SAMPLE 1 - 1 1 mode=kernel ip=0x11 chain=$KERNEL,0x21,0x31" >lines
	expected=$'100.00\t0.00\tcaller\n100.00\t0.00\tskid\n100.00\t100.00\tprecise'
	same "$(ccname --kallsyms symbols --report -F children,self,sym lines)" "$expected"
	same "$(ccname --kallsyms symbols lines | ccname --report -F children,self,sym)" "$expected"
}

@test "FRAME lines give the same layouts as the recording, and can be edited" {
	for name in clock group-read markers; do
		for layout in --fold --report --script; do
			named $name $layout >direct
			named $name --all | ccname -q $layout | diff - direct
		done
	done
	same "$(stacks '1 c b a' '2 c a' | grep -v sym=b | ccname --fold)" 'app;a;c 3'
}

@test "the folded shards of a recording add up to the whole" {
	for case in markers:cpu tracepoints:cpu tracepoints:pid group-read:pid; do
		rm -rf shards
		named "${case%:*}" --fold | sort >whole
		[ -s whole ]
		perfsplit -q --split "${case#*:}" --out shards <"$(fixture "perf/${case%:*}.data")"
		for shard in shards/*; do
			ccname -q --fold --symfs x86_64 --kallsyms x86_64/kallsyms "$shard"
		done | awk '{ w = $NF; sub(/ [0-9]+$/, ""); sum[$0] += w } END { for (s in sum) printf "%s %.0f\n", s, sum[s] }' |
			sort | diff - whole
	done
}

@test "--report's percentages are numbers in JSON, also when read back" {
	printf 'SAMPLE 1 - 1 1 event=e comm=%s mode=user ip=0x10 period=%s\n' a 1 b 2 >in
	same "$(ccname -q --report --sort comm -k REPORT in | ccname --report --json -F children,comm)" \
		$'{"children":66.67,"comm":"b"}\n{"children":33.33,"comm":"a"}'
}

@test "a sample's FRAME lines may come in any order" {
	ccname -q --fold "$FIXTURES/perf/clock.data" >expected
	ccname -q "$FIXTURES/perf/clock.data" >frames
	[ -s expected ]
	sort -k2,2n frames | ccname -q --fold | cmp - expected
	tac frames | ccname -q --fold | cmp - expected
}

@test "FRAME lines have their own names, however many and however long those are" {
	awk -v kernel=$KERNEL 'BEGIN {
		print "MMAP - - - - addr=0x100000 len=0x100000 pgoff=0x0 mode=kernel path=[kernel.kallsyms]"
		for (i = 0; i <= 2500; i++) {
			name[i] = sprintf("f%0" 1 + i % 300 "d", i)
			printf "KALLSYMS - - - - addr=0x%x type=T sym=%s\n", 1048576 + 16 * i, name[i]
		}
		for (n = 0; n < 7500; n++) {
			i = n * 7 % 2500
			comm = sprintf("c%0" 1 + int(n / 3) % 250 "d", 0)
			printf "SAMPLE 1.0 0 1 1 event=e comm=%s mode=kernel chain=%s,0x%x\n", comm, kernel, 1048576 + 16 * i + 4
			printf "mode=kernel level=k sym=%s off=0x4 dso=[kernel.kallsyms] comm=%s event=e period=1\n", name[i], comm >"expected"
		}
	}' >input
	ccname -k FRAME input | cut -d ' ' -f 10- | cmp expected -
}
