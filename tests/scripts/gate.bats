#!/usr/bin/env bats
# Comparisons that know their noise, and the gate of traceline.mk.
load ../common
load ../shell/cases
load ../shell/docs
load ../shell/stack

with_rules() {
	MAKEFLAGS='' make -s -f "$TOP/scripts/traceline.mk" CCNAME_FLAGS=-q "$@"
}

# run_of SEED SAMPLES [FACTOR]: FRAME lines of a program in which f0 takes a fifth of the time, times that factor.
run_of() {
	awk -v state="$1" -v samples="$2" -v factor="${3:-1}" '
		function random() { return (state = state * 16807 % 2147483647) / 2147483647 }
		BEGIN {
			random()
			for (whole = 0.8 + 0.2 * factor; ++i <= samples * whole;) {
				at = random() * whole
				printf "FRAME - - 1 1 sym=f%d dso=/app mode=user event=e period=1000\n", (at > 0.8 ? 0 : 1 + 30 * at * at)
			}
		}'
}

# leaves NAME:DSO...: a sample in each.
leaves() {
	local leaf
	for leaf in "$@"; do
		echo "FRAME - - 1 1 sym=${leaf%:*} dso=${leaf##*:} mode=user event=e period=1"
	done
}

@test "noise is 3.29 standard errors of the difference, and the table marks what exceeds it" {
	{ yes 'FRAME - - 1 1 sym=f period=5' || true; } | head -n 1000 >before
	sed '1,200s/sym=f/sym=g/' before | tee after >after-too
	sed -i '1,100s/sym=f/sym=g/' before
	# The pooled share is 0.15, so the error is the root of 0.15 * 0.85 * 2 / 1000.
	same "$(ccname --report --base before -F sym,delta,noise after | sort | xargs)" 'f -10.00 5.25 g 10.00 5.25'
	same "$(ccname --report --base before after | grep -c ' 5.25\* ')" 2
	same "$(ccname --report --base before --base before -F noise after after-too | xargs)" '3.71 3.71'
	same "$(ccname --report --base after after | grep -c '\*')" 0
	ccname --fold before >before.folded
	same "$(ccname --report --base before.folded -F noise after | sort -u)" -
}

@test "the gate passes runs of one program, and fails if a fifth of it takes twice as long" {
	for seed in {1..10}; do
		for samples in 300 2000; do
			run_of $((seed * 7919)) $samples >old.lines
			run_of $((seed * 104729)) $samples >new.lines
			with_rules new.check BASE=old.lines
		done
		run_of $((seed * 104729)) 2000 2 >new.lines
		run -2 with_rules new.check BASE=old.lines
		contains "$output" 'traceline.mk: new: over the limit of 4 points: '
		contains "$output" '[.] f0'
	done
}

@test "a run that takes twice as long throughout fails, and its report stays" {
	run_of 1 500 >old.lines
	cat old.lines old.lines >new.lines
	run -2 with_rules new.check BASE=old.lines
	contains "$output" 'new: the total grew by 100.0%, over the limit of 25%'
	contains "$(cat new.diff)" '# Samples: 1000 '
	with_rules new.check BASE=old.lines TOTAL_LIMIT=
	with_rules new.check BASE=old.lines TOTAL_LIMIT=100
	run -2 with_rules new.check BASE='old.lines old.lines'
	contains "$output" 'the total grew by 100.0%'
	contains "$(cat new.diff)" '# Base Samples: 1000 '
}

@test "JIT code pairs by its name, whatever the pid, the addresses and the tier" {
	leaves Shop.total:/tmp/perf-101.map "LambdaForm\$MH/0x00007f3d10001000.invoke:/tmp/perf-101.map" \
		"A\$\$Lambda\$14/0x0000000800c03000.run:/j/jitted-101-7.so" 'JS:*walk:/tmp/perf-101.map' >a
	leaves Shop.total:/tmp/perf-202.map "LambdaForm\$MH/0x00007f5a20004000.invoke:/tmp/perf-202.map" \
		"A\$\$Lambda\$15/0x0000000800c01220.run:/j/jitted-202-9.so" 'JS:~walk:/tmp/perf-202.map' >b
	same "$(ccname --report --base a -F delta,self,dso b | uniq -c | xargs)" '4 0.00 25.00 [JIT]'
	same "$(ccname --fold --base a b | awk '{ print $2, $3 }' | uniq -c | xargs)" '4 1 1'
	same "$(ccname --fold --root none --base a --focus JS:walk b)" 'JS:walk 1 1'
	ccname --fold --root none a >a.folded
	same "$(ccname --report --base a.folded -F delta b | uniq -c | xargs)" '4 0.00'
}

@test "Rust's hashes do not fail the gate" {
	leaves _ZN3app4work17h0123456789abcdefE:/app{,,,} >old.lines
	leaves _ZN3app4work17hfedcba9876543210E:/app{,,,} >new.lines
	with_rules old.folded
	with_rules new.check BASE=old.folded GROWTH_LIMIT=0
}

@test "a base that one rule folded has the names of every other rule" {
	case_files
	cp "$(fixture cases/names.lines)" a.lines
	cp a.lines b.lines
	with_rules b.diff.svg b.check BASE=a.folded GROWTH_LIMIT=0 CCNAME_FLAGS='-q --symfs .'
	same "$(grep -o '; [-+][0-9. kM]*)' b.diff.svg | sort -u)" '; +0)'
}

@test "stacks that were folded with --srcline compare equal with their recording" {
	case_files
	on names --srcline --fold --root none >folded
	same "$(on names --srcline --report --base folded -F delta | sort -u)" 0.00
}

@test "recipe: BASE is a directory, and each failure names its recording" {
	export share=$TOP/scripts
	mkdir accepted
	for name in a b c; do
		run_of 1 2000 | tee accepted/$name.data >$name.data
	done
	recipe 'A gate for a build'
	run_of 2 2000 3 | tee a.data >c.data
	run -2 recipe 'A gate for a build'
	same "$(sed -n 's/^traceline.mk: \(.\): .*/\1/p' warnings | sort -u | xargs)" 'a c'
	rm accepted/b.data
	run -2 with_rules b.check BASE=accepted
	contains "$output" accepted/b.data
}

@test "an old report never passes for a run or a base that is missing" {
	run_of 1 100 | tee old.lines >new.lines
	with_rules new.check BASE=old.lines
	run -2 with_rules new.check BASE=gone.lines
	rm new.lines
	run -2 with_rules new.check BASE=old.lines
}

@test "BASE may be set after the include, and is built first" {
	run_of 1 100 | tee old.lines >new.lines
	printf '%s\n' "include $TOP/scripts/traceline.mk" 'BASE = old.folded' 'all: new.check' >Makefile
	MAKEFLAGS='' make -s -j2
	contains "$(cat new.diff)" '+0.00'
	[ -s old.folded ]
}

@test "a thread whose name ends in a number is not taken for a weight" {
	printf '%s\n' 'FRAME - - 1 1 sym=f comm=Thread\x207 period=3' | ccname --fold --reverse >folded
	same "$(cat folded)" 'f;Thread\x207 3'
	contains "$(awk -f "$TOP/scripts/flamegraph.awk" folded)" '<title>Thread 7 (3, 100.00%)'
	same "$(ccname --fold --reverse folded)" 'Thread 7;f 3'
}
