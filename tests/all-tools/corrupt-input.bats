#!/usr/bin/env bats
# shellcheck disable=SC2034,SC2153,SC2154 # load_target shares variables with this file
# Every parser on input that is cut short, corrupted or delivered in crumbs. The inputs are the fuzzers' seeds.
# run-tests: first
load ../common
load ../fuzz/target

# The seeds are made once, and each target's variables are kept beside them.
setup_file() {
	local target name
	BATS_TEST_TMPDIR=$BATS_FILE_TMPDIR setup
	fixtures=$FIXTURES
	for target in "$TOP"/tests/fuzz/targets/*; do
		name=${target##*/}
		(load_target "$name" "$PWD/$name" && printf 'command=%q input=%q\n' "$command" "$input" >"$name/settings")
	done
}

# for_each_target FUNCTION: calls it in each target's scratch folder, with the target's name.
for_each_target() {
	local target
	for target in "$TOP"/tests/fuzz/targets/*; do
		(
			# A tool that loops is killed, without a timeout(1) to start for each run.
			ulimit -t 60
			cd "$BATS_FILE_TMPDIR/${target##*/}/scratch" || exit
			# shellcheck source=/dev/null
			. ../settings
			seeds_give_output || { echo "${target##*/}: no seed gives output" && exit 1; }
			"$1" "${target##*/}"
		)
	done
}

# Or else the command never reaches its parser, and would survive anything.
seeds_give_output() {
	local seed one
	read -ra one <<<"${command%% ; *}"
	for seed in ../seeds/*; do
		[ -z "$input" ] || cp "$seed" "$input"
		"${one[@]}" <"$seed" >printed 2>/dev/null || true
		[ ! -s printed ] || return 0
	done
	return 1
}

# survives WHAT: runs the target's commands on its input. They may refuse it, but not crash, hang or fail a system call.
survives() {
	local one status
	while read -ra one; do
		status=0
		"${one[@]}" <"${input:-stdin}" >/dev/null 2>errors || status=$?
		[ $status -le 1 ] || { echo "${one[*]}: status $status on $1" && head -n 20 errors && return 1; }
	done <<<"${command// ; /$'\n'}"
}

# The first few seeds, so that the time does not grow with their number.
some_seeds() {
	find ../seeds -type f -size +0 | sort | awk '{ name[NR] = $0 } END { for (i = 1; i <= NR; i += 1 + int(NR / 4)) print name[i] }'
}

cut_and_corrupt() {
	local seed size turn offset
	for seed in $(some_seeds); do
		size=$(wc -c <"$seed")
		for turn in 1 2 3 5 7 9; do
			offset=$((turn < 3 ? turn * 11 % size : size * turn / 10 + turn))
			head -c $offset "$seed" >"${input:-stdin}"
			survives "$1: $seed cut at $offset"
			{ printf '\377\377\377\177' && tail -c +$((offset + 5)) "$seed"; } >>"${input:-stdin}"
			survives "$1: $seed corrupted at $offset"
		done
	done
}

in_crumbs() {
	local seed one
	[ -z "$input" ] || return 0
	read -ra one <<<"${command%% ; *}"
	for seed in $(some_seeds); do
		cmp <("${one[@]}" <"$seed" 2>/dev/null) <(trickle 41 <"$seed" | "${one[@]}" 2>/dev/null) ||
			{ echo "$1: $seed" && return 1; }
	done
}

findings() {
	local file
	for file in "$TOP/tests/fuzz/found/$1"/*; do
		[ -e "$file" ] || continue
		cp "$file" "${input:-stdin}"
		survives "$file"
	done
}

@test "input that is cut short or corrupted ends in status 0 or 1" {
	for_each_target cut_and_corrupt
}

@test "input that comes a few bytes at a time gives the same output" {
	for_each_target in_crumbs
}

@test "the inputs that fuzzing found do no harm" {
	for_each_target findings
}

@test "a recording that is cut anywhere never passes for a whole one" {
	file=$FIXTURES/perf/zstd.data
	for ((offset = 0; offset < $(wc -c <"$file"); offset += offset < 120 ? 7 : 211)); do
		run -1 perfsplit < <(head -c $offset "$file")
		contains "$output" 'DAMAGE - - - - '
	done
}
