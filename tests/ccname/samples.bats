#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
# Which samples ccname takes and what they weigh: the choice of event, keys of the sample, --where, off-CPU time.
load ../common
load ../shell/stack

USER=0xfffffffffffffe00
DEFERRED=0xfffffffffffffd80

# events 'NAME [KEY=VALUE...]'...: an ATTR line for each, and then a sample of each, with periods of 1, 10, 100 and on.
events() {
	printf '%s\n' "$@" | awk '{
		print "ATTR - - - - index=" NR - 1 " event=" $0
		samples = samples "SAMPLE - - 1 1 comm=c ip=0x1 event=" $1 " period=" 10 ^ (NR - 1) (seen[$1]++ ? " attr=" NR - 1 : "") "\n"
	} END { printf "%s", samples }'
}

folded_weight() {
	ccname -q --fold "$@" | sed 's/.* //'
}

@test "the siblings of a hybrid CPU fold as one event, and nothing else does" {
	same "$(events cpu_atom/cycles/P cpu_core/cycles/P cpu_lowpower/cycles/P cpu_core/branches/P | folded_weight)" 111
	same "$(events armv8_cortex_a53/cycles/ armv8_cortex_a53/stall/ armv9_cortex_x2/cycles/ | folded_weight)" 101
	same "$(events 'cycles type=0 config=0x800000000' 'cycles type=0 config=0x900000000' | folded_weight)" 11
	same "$(events cpu_atom/cycles/u cpu_core/cycles/u cpu_atom/cycles/k cpu_core/cycles/k | folded_weight -e cycles:k)" 1100
	same "$(events cpu_atom/cycles/ cpu_atom/cycles/ cpu_core/cycles/ cpu_core/cycles/ | folded_weight)" 101
	same "$(events cpu_atom/cycles/ cpu_core/cycles/ | folded_weight -e cpu_core)" 10
	same "$(events ibs_op// ibs_fetch// | folded_weight)" 1
	same "$(events cycles cycles | folded_weight)" 1
	same "$(events cpu_atom/cycles/ cpu_core/cycles/ | ccname -q | ccname --fold 2>&1)" 'c;[unknown] 11'
	same "$(events cpu_atom/cycles/ cpu_core/cycles/ | ccname -q --report -F self_period | paste -s)" $'1\t10'
}

@test "the default event has samples, whatever the filters keep" {
	events empty first second | grep -v 'SAMPLE.*empty' | sed '/SAMPLE.*second/s/ 1 1 / 2 2 /' >lines
	same "$(folded_weight lines)" 10
	same "$(perfsplit -e '*' lines | folded_weight)" 10
	same "$(folded_weight -e '!first' lines)" 100
	run -0 ccname --fold --pid 2 lines
	same "$output" 'ccname: warning: only first is folded; 1 samples of other events, such as second, are left out; --event picks one'
	perfsplit --split pid --out shards lines
	same "$(for shard in shards/*; do folded_weight "$shard"; done)" 10
}

@test "--event finds an event that has modifiers" {
	same "$(events other cpu-clock:u | folded_weight -e cpu-clock)" 10
}

loads() {
	cat <<-E
		SPE 1 0 1 1 event=spe comm=c mode=user pc=0x10 op=load flags=AT,GCS total_lat=30 va=0x1008 source_name=DRAM
		SPE 2 0 1 1 event=spe comm=c mode=user pc=0x10 op=load total_lat=10 va=0x103f source_name=L1D
		SPE 3 0 1 1 event=spe comm=c mode=user pc=0x20 op=store total_lat=60 va=0x1040
		SPE 4 0 1 1 event=spe comm=c mode=user pc=0x20 op=other
	E
}

@test "any key of the sample weighs and sorts" {
	run -0 --separate-stderr ccname --report --no-children --weight total_lat --sort cacheline,op,source_name <(loads)
	same "$output" "# Samples: 3 of event 'spe'
# Total total_lat: 100
#
#     Self  cacheline           op     source_name
    60.00%  0x0000000000001040  store  -
    30.00%  0x0000000000001000  load   DRAM
    10.00%  0x0000000000001000  load   L1D"
	contains "$stderr" '1 samples are left out, as they have no total_lat'
	same "$(loads | ccname -q --report --sort flags,total_lat -w flags --json -F self,flags,total_lat)" \
		'{"self":100.00,"flags":["AT","GCS"],"total_lat":30}'
	same "$(printf 'SAMPLE - - 1 1 ip=0x1 addr=%s weight=%s mem_op=load\n' 0x80 1 0xbf 2 |
		ccname -q --report --weight weight --sort cacheline,op -F cacheline,op,self_period)" $'0x0000000000000080\tload\t3'
	run -0 ccname --report --sort mem_hops <(loads)
	contains "$output" 'no line had the key mem_hops'
}

@test "FRAME lines have a sample's keys only on request, and give the same report" {
	same "$(loads | ccname -q | grep -c -e lat -e source)" 0
	same "$(loads | ccname -q -F depth,cacheline,source_name | head -n 1)" $'0\t0x0000000000001000\tDRAM'
	loads | ccname -q --report --weight total_lat --sort cacheline,flags >expected
	grep -q AT,GCS expected
	loads | ccname -q --weight total_lat --sort va,flags | ccname --report --weight total_lat --sort cacheline,flags |
		diff - expected
}

@test "a sample keeps its keys while it waits for its deferred chain" {
	same "$(ccname -q -F sample,ip,weight <<-E | sed 's/0x0*//' | paste -s
		SAMPLE 1 - 1 1 mode=kernel chain=0x10,$DEFERRED,0x7 weight=5
		SAMPLE 2 - 2 2 chain=0x20 weight=66666
		CALLCHAIN_DEFERRED 3 - 1 1 cookie=0x7 chain=$USER,0x30
	E
	)" $'2\t20\t66666\t1\t10\t5\t1\t30\t5'
}

@test "a tracepoint's fields are keys, with the values that ftfmt finds" {
	for name in tracepoints s390x-tracepoints-pipe; do
		ftfmt -q -e sched_stat_runtime -F arg_comm,arg_runtime "$(fixture perf/$name.data)" |
			awk '{ sum[$1] += $2 } END { for (comm in sum) printf "%s\t%.0f\n", comm, sum[comm] }' | sort >expected
		[ -s expected ]
		named $name --report -e sched_stat_runtime --weight arg_runtime --sort arg_comm -F arg_comm,self_period |
			sort | diff - expected
	done
}

@test "EVENT lines that have a stack are samples" {
	cat >lines <<-E
		EVENT 1 0 - 5 event=kmalloc comm=c arg_bytes_alloc=64 stack=kmalloc,a\x2cb,open
		EVENT 2 0 - 5 event=kmalloc comm=c arg_bytes_alloc=32 stack=kmalloc,a\x2cb,open
		EVENT 3 0 - 5 event=kfree comm=c
	E
	same "$(ccname --fold --annotate --weight arg_bytes_alloc lines 2>&1)" 'c;open_[k];a,b_[k];kmalloc_[k] 96'
	same "$(ccname -a lines | grep ^EVENT)" 'EVENT 3.000000000 0 - 5 event=kfree comm=c'
}

@test "--where keeps a whole sample or none of it" {
	stacks '1 read/kernel read main' '2 f main' '4 g f main' | sed 's/$/ mine=1/' >lines
	same "$(ccname -w 'sym == f' --fold lines)" $'app;main;f 2\napp;main;f;g 4'
	same "$(ccname -w 'self_sym == f' --fold lines)" 'app;main;f 2'
	same "$(ccname -w 'sym == main && mode == kernel' -q --fold lines)" 'app;main;read;read 1'
	same "$(ccname -w 'mode == kernel' lines)" "$(ccname --tid 1 lines)"
	contains "$(ccname -w 'mode == kernel' lines)" 'sym=main dso=/bin/app comm=app event=e period=1 mine=1'
	same "$(loads | ccname -q -w 'total_lat >= 30 && ip == 0x10' --report --sort comm -F self_period)" 1
	same "$(loads | ccname -q -w 'total_lat < 60' --report --sort op -F op,self_period)" $'load\t2'
	same "$(ccname -q -w 'weight == 2' --dump <<<$'SAMPLE 1 - 1 1 weight=1\nSAMPLE 2 - 1 1 weight=2' | grep -c PERF_RECORD)" 1
}

@test "--where finds the same samples in a recording and in its FRAME lines" {
	named clock --fold | grep -E ';ping[; ]' >expected
	[ -s expected ]
	named clock -w 'sym == ping' --fold | diff - expected
	named clock | ccname -w 'sym == ping' --fold | diff - expected
	named clock -w 'sym == ping' -F ip | cmp - <(named clock | ccname -w 'sym == ping' -F ip)
}

# switch TIME TID in|out: the records of perf record -e context-switches --switch-events. The thread is named after TIME.
switch() {
	[ "$3" = in ] || echo "SAMPLE $1 0 1 $2 event=context-switches:u comm=at$1 chain=$USER,0x1,0x2 period=1"
	echo "SWITCH $1 0 1 $2 direction=$3"
}

@test "off-CPU time runs from a thread's switch-out to its next switch-in" {
	{
		echo 'SAMPLE 0.5 0 1 1 event=cycles ip=0x1 period=7'
		switch 1 1 out
		switch 2 2 out
		switch 2.25 2 in
		switch 4 1 in
		switch 5 1 out
		switch 5.000000001 1 in
	} >lines
	expected=$'at1 3000000000\nat2 250000000\nat5 1'
	same "$(ccname --fold --weight off-cpu lines 2>&1 | sed 's/;.* / /')" "$expected"
	same "$(ccname --all lines | ccname --fold --weight off-cpu 2>&1 | sed 's/;.* / /')" "$expected"
	same "$(ccname --weight off-cpu lines | ccname --fold 2>&1 | sed 's/;.* / /')" "$expected"
	same "$(ccname --all lines | ccname --weight off-cpu | ccname --fold 2>&1 | sed 's/;.* / /')" "$expected"
	same "$(ccname --report --weight off-cpu --time ,1.5 --sort tid -F tid,self_period lines)" $'1\t3000000000'
}

@test "a wait whose end is unknown is left out, and counted" {
	{
		switch 1 1 out # its switch-in is missing
		switch 2 1 out
		switch 3 1 in
		switch 4 1 out
		echo 'LOST 5 0 - - lost=2'
		switch 6 1 in
		echo 'EXIT 7 0 1 1'
		switch 7 1 out # the last of a dead thread
		echo 'FORK 8 0 1 1 ppid=9 ptid=9'
		switch 9 1 in
		switch 10 1 out
	} >lines
	run -0 --separate-stderr ccname --report --weight off-cpu --sort comm -F comm,self_period lines
	same "$output" $'at2\t1000000000'
	contains "$stderr" '3 of 4 switch-outs are left out'
	run -0 ccname --fold --weight off-cpu <(sed 's/period=1/period=5/' lines)
	contains "$output" 'record with -c 1'
	run -0 ccname --fold --weight off-cpu "$(fixture perf/clock.data)"
	contains "$output" 'found no switch'
}

@test "sched_switch alone gives the waits that awk finds in its events" {
	for name in tracepoints s390x-tracepoints-pipe; do
		ftfmt -q -e sched_switch -F time,tid,arg_next_pid "$(fixture perf/$name.data)" | tr -d . | awk '
			$3 in since { sum[$3] += $1 - since[$3]; delete since[$3] }
			$2 > 0 { since[$2] = $1 }
			END { for (tid in sum) printf "%s\t%.0f\n", tid, sum[tid] }' | sort >expected
		[ -s expected ]
		named $name --report --weight off-cpu --sort tid -F tid,self_period | sort | diff - expected
	done
}

@test "the samples of perf record --off-cpu weigh their own time" {
	printf 'SAMPLE 1 - 1 1 comm=c ip=0x1 event=%s period=%s\n' cycles 9 offcpu-time 750000000 >lines
	same "$(ccname --fold --weight off-cpu lines 2>&1)" 'c;[unknown] 750000000'
}

@test "--script names the functions in a tracepoint's fields by the kallsyms" {
	ccname -q --kallsyms "$(fixture spans/kallsyms)" -e kmalloc --script "$(fixture spans/kmem.data)" |
		grep -o 'call_site=[^ ]*+[^ ]*' >ours
	ftfmt --kallsyms "$(fixture spans/kallsyms)" -e kmalloc "$(fixture spans/kmem.data)" | grep -o 'call_site=[^ ]*+[^ ]*' | diff - ours
}
