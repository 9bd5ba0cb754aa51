#!/usr/bin/env bats
# FRAME lines and shards give the answer of the whole recording, or say that they cannot.
# shellcheck disable=SC2154 # run sets stderr
load ../common
load ../shell/stack
load ../shell/cases

total() {
	awk '{ sum += $NF } END { printf "%.0f", sum }'
}

@test "FRAME lines that were sorted apart or shuffled are noticed" {
	named clock >frames
	for reorder in 'sort -k8' 'sort -k7,7 -s' 'sort -r -k7,7' 'shuf --random-source=frames' 'sort - frames'; do
		$reorder <frames >reordered
		run -1 --separate-stderr ccname --fold reordered
		contains "$stderr" 'they were sorted or shuffled'
	done
	awk 'NR == 2 { held = $0; next } 1; END { print held }' frames >one-moved
	run -1 ccname --report one-moved
}

@test "so they are among more samples than are remembered" {
	awk 'BEGIN { for (depth = 0; depth < 2; depth++) for (n = 1; n < 200000; n++) print "FRAME", n, "- 1 1 sample=" n, "depth=" depth, "sym=f" }' >in
	run -1 ccname --fold in
}

@test "inlined frames without their key are noticed" {
	case_files
	on names -S | sed 's/ inline=[0-9]*//' >in
	run -1 --separate-stderr ccname --fold in
	contains "$stderr" 'keep the key inline'
}

@test "dropping, renaming, joining and sorting whole samples keep working" {
	named clock >frames
	ccname --fold frames >expected
	for keep in sort tac 'sort -s -k5,5n' 'sort -k6,6'; do
		$keep frames | ccname --fold | cmp - expected
	done
	for change in 'grep -v sym=callback' 'sed s/sym=[a-z]*/sym=x/' 'sed s/depth=[0-9]*//'; do
		same "$($change frames | ccname --fold --weight count | total)" 793
	done
	same "$(cat frames frames | ccname --fold --weight count | total)" 1586
	named clock-pipe | grep -v depth=0 | cat frames - | ccname -q --fold >/dev/null
}

@test "JIT code keeps its mark through FRAME lines, whatever its object is called" {
	cat >in <<-E
		DSO - - - - path=cache type=symbol_map
		SYMBOL - - - - path=cache addr=0x4010 len=4 sym=compiled
		MMAP2 - - 1 1 mode=user addr=0x4000 len=4096 path=cache prot=exec,0x4000
		SAMPLE 1 - 1 1 comm=app mode=user ip=0x4011
	E
	same "$(ccname in | ccname --fold --annotate)" 'app;compiled_[j] 1'
	same "$(ccname <<<'f_[j];g 2' | ccname --fold --annotate --root none)" 'f_[j];g 2'
}

@test "the off-CPU time of shards by pid adds up to that of the recording" {
	file=$(fixture perf/tracepoints.data)
	ccname -q --fold --weight off-cpu "$file" >expected
	same "$(awk '{ sum += $NF } END { printf "%.1f", sum / 1e9 }' expected)" 35.5
	perfsplit --split pid --out shards "$file"
	for shard in shards/*; do ccname -q --fold --weight off-cpu "$shard"; done | ccname --fold | cmp - expected
}

@test "off-CPU time is refused from one CPU's switches" {
	file=$(fixture perf/tracepoints.data)
	perfsplit --split cpu --out shards "$file"
	perfsplit --cpu 0 "$file" >filtered
	cat shards/* >joined
	for part in shards/* filtered joined; do
		run -2 --separate-stderr ccname -q --fold --weight off-cpu "$part"
		contains "$stderr" 'needs the switches of all CPUs'
		same "$output" ''
	done
	ccname -q --fold --weight off-cpu --cpu 0 "$file" | grep -q .
}
