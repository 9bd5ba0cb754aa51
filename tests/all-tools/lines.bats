#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr
# The line format and the options that all tools share, seen through perfsplit.
load ../common

LINE='SAMPLE 1.500000000 2 30 31 event=cycles comm=a\x20b mode=user ip=0x00000000000abcde period=7 chain=0xfffffffffffffe00,0x00000000000abcde'

@test "lines are read as awk, an editor or Windows leave them" {
	while read -r variant; do
		same "$(printf '%b' "$variant" | perfsplit -k SAMPLE)" "$LINE"
	done <<-'EOF'
		SAMPLE 1.5 2 30 31 event=cycles comm=a\\x20b mode=user ip=0xabcde period=7 chain=0xfffffffffffffe00,0xabcde
		\xef\xbb\xbfSAMPLE\t1.500\t2  30 31 period=7 chain=0XFFFFFFFFFFFFFE00,ABCDE ip=0xABCDE mode=user comm=a\\X20b event=cycles \r\n
		\r\n# a comment\n\n  SAMPLE 1.5 2 30 31 event=cycles comm=a\\x20b mode=user ip=abcde period=7 chain=0xfffffffffffffe00,0xabcde\n\n
	EOF
}

@test "the locale changes nothing" {
	same "$(LC_ALL=de_DE.UTF-8 LANG=tr_TR.UTF-8 perfsplit -k sample <<<"$LINE")" "$LINE"
}

@test "unknown kinds and keys are passed on whole" {
	printf '%s\n' 'NEW 1.000000000 - - 4 a=x\x2cy,z n=-3' 'COMM - - 1 1 comm=x later=0x10' >in
	same "$(perfsplit in | sed '1d; $d')" "$(cat in)"
	same "$(perfsplit --json in | sed -n 2p)" '{"kind":"NEW","time":1.000000000,"tid":4,"a":"x,y,z","n":-3}'
	same "$(perfsplit -k SPE -F pc <<<'SPE - - - - pc=0x1')" 0x1
}

@test "a line that cannot be read is reported with its number, and the rest are kept" {
	for bad in 'SAMPLE 1 2' 'SAMPLE x - - -' 'sample 1 - - -' 'SAMPLE 1 - - - ip=zz' 'SAMPLE 1 - - - comm=a b' \
		'SAMPLE 1 - - - period=18446744073709551616' 'SAMPLE 1 - - - ip=1 ip=2' 'SAMPLE 1 - - - raw=abc' \
		'SAMPLE 1 - - - mode=sideways' 'SAMPLE 1 - - - time=2' 'SAMPLE 1,5 - - -'; do
		run -1 --separate-stderr perfsplit -F period < <(printf '%s\n' "$LINE" "$bad" "$LINE")
		same "$output" $'7\n7'
		contains "$stderr" 'line 2: '
	done
}

@test "JSON, and lines that end in a bare CR, get a message that names the cause" {
	run -1 perfsplit < <(perfsplit --json <<<"$LINE")
	contains "$output" 'JSON is not read back'
	run -1 perfsplit < <(printf '%s\r' "$LINE" "$LINE")
	contains "$output" 'bare carriage return'
}

@test "repeats are counted, not repeated" {
	run -1 --separate-stderr perfsplit < <(yes 'SAMPLE 1 - - - ip=zz' | head -n 1000)
	same "${#stderr_lines[@]}" 6
	contains "${stderr_lines[5]}" '995 more like this'
}

@test "a line past 16 MiB is refused" {
	run -1 perfsplit -F period < <(echo "$LINE" && head -c 17000000 /dev/zero | tr '\0' a)
	contains "$output" 'line 2 is longer than the limit of 16 MiB'
}

@test "BEGIN without END is input cut short, and a cut last line is not trusted" {
	run -1 --separate-stderr perfsplit -F period < <(printf 'BEGIN - - - - version=1\n%s\nSAMPLE 2 - - - period=12' "$LINE")
	same "$output" 7
	contains "$stderr" 'cut short'
	perfsplit <<<"$LINE" >whole
	same "$(cat whole whole | sort -s -k2,2n | perfsplit -F period)" $'7\n7'
}

@test "lines of a newer version are read, with a warning" {
	run -0 perfsplit -F period < <(printf 'BEGIN - - - - version=9\n%s\nEND - - - -' "$LINE")
	contains "$output" 'format version 9'
}

@test "DAMAGE survives every filter, and is never in -F" {
	printf '%s\n' "$LINE" 'DAMAGE - - - - offset=0x10 message=it\x20broke' >in
	run -1 --separate-stderr perfsplit -k COMM --cpu 9 in
	same "$output" 'DAMAGE - - - - offset=0x10 message=it\x20broke'
	contains "$stderr" 'offset 0x10: it broke'
	run -1 --separate-stderr perfsplit --json -k COMM in
	same "$output" '{"kind":"DAMAGE","offset":"0x10","message":"it broke"}'
	run -1 --separate-stderr perfsplit -F kind in
	same "$output" SAMPLE
}

@test "-F marks absent and empty values, and escapes those that look like the marks" {
	printf 'SAMPLE - - - - %s\n' period=1 comm= comm=- 'comm=""' 'comm="a' comm=-a >in
	same "$(perfsplit -H -F comm,time in)" "$(printf '%s\t%s\n' comm time - - '""' - '\x2d' - '\x22"' - '\x22a' - -a -)"
}

@test "-F is about samples, unless -k, -a or the kind says otherwise" {
	printf '%s\n' 'COMM - - 1 1 comm=x' "$LINE" >in
	same "$(perfsplit -F comm in)" 'a\x20b'
	same "$(perfsplit -F comm -k COMM in)" x
	contains "$(head -n 1 in | perfsplit -F comm 2>&1)" 'warning: the input has no samples'
	same "$(perfsplit -F comm -a in | wc -l)" 2
	same "$(perfsplit -F kind -F pid in)" $'COMM\t1\nSAMPLE\t30'
}

@test "a misspelt field or kind is a usage error that lists the right ones" {
	run -2 perfsplit -F time,perod <<<"$LINE"
	contains "$output" "no such key 'perod' (did you mean period?); the keys are: kind time cpu pid tid event comm mode ip period"
	run -2 perfsplit -k SAMPEL <<<"$LINE"
	contains "$output" ' SAMPLE '
}

@test "--json has numbers, strings and arrays, whatever the text holds" {
	same "$(perfsplit -k SAMPLE --json <<<"$LINE")" \
		'{"kind":"SAMPLE","time":1.500000000,"cpu":2,"pid":30,"tid":31,"event":"cycles","comm":"a b","mode":"user","ip":"0x00000000000abcde","period":7,"chain":["0xfffffffffffffe00","0x00000000000abcde"]}'
	same "$(perfsplit -F comm,cpu --json <<<'SAMPLE - - - - comm="\x5c\x0a\xc3\xa9\xff\xc2\x9b')" \
		'{"comm":"\"\\\u000aé\\xff\u009b"}'
	same "$(perfsplit -F cpu --json <<<'SAMPLE - - - -')" '{}'
}

@test "--json of every kind loads in jq" {
	needs jq
	pack <"$FIXTURES/perf/every-record.txt" >all.data
	same "$(perfsplit -q --json all.data | jq -r .kind)" "$(perfsplit -q all.data | cut -d' ' -f1)"
	same "$(perfsplit -q --json all.data | jq -c 'select(.name == "CMDLINE" or .kind == "AUX") | .values // .flags')" \
		$'["perf","a,b c",""]\n["truncated","collision","0x100"]'
}

@test "column filters take lists and ranges, and keep side records" {
	printf '%s\n' 'COMM 1 0 1 1' 'SAMPLE 1 0 1 1' 'SAMPLE 2 1 1 2' 'SAMPLE 3 5 3 3' 'SAMPLE - - - -' 'AUXDATA 9 5 - -' >in
	kept() { perfsplit -a -F kind,tid "$@" in | cut -c1,6- | tr -cd 'CA0-9\n' | xargs; }
	same "$(kept --cpu 0,4-6)" 'C1 1 3 AA'
	same "$(kept --pid 1 --tid 2)" 'C1 2 AA'
	same "$(kept --time 1.5,3)" 'C1 2 3 AA'
	same "$(kept --time ,1 --cpu 0)" 'C1 1'
	contains "$(perfsplit --cpu 7 in 2>&1)" 'warning: --cpu 7 matched nothing'
	same "$(perfsplit -q -F cpu --cpu 7 in 2>&1)" ''
}

@test "bad option values are usage errors" {
	for options in '--cpu x' '--cpu 3-1' '--time 5' '--from tape' '-H' '--aux x' '--stats --header' '--aux 0 --json' \
		--event= --nonsense -Z -F 'a b'; do
		# shellcheck disable=SC2086
		run -2 --separate-stderr perfsplit $options <<<"$LINE"
		same "$output" ''
		contains "$stderr" "Try 'perfsplit --help'."
	done
}

@test "text from the input cannot drive the terminal through a message" {
	run -1 --separate-stderr perfsplit -F ip <<<'DAMAGE - - - - message=\x1b[2J\x0aforged'
	same "$stderr" 'perfsplit: earlier in the pipeline: \x1b[2J\x0aforged'
}

@test "END may come before BEGIN, as after sort -r" {
	same "$(perfsplit <<<"$LINE" | tac | perfsplit -F period)" 7
}

@test "a -k that matches nothing, and lines without a record, get a warning" {
	contains "$(perfsplit -k MMAP,COMM <<<"$LINE" 2>&1)" 'warning: -k matched nothing'
	same "$(perfsplit -k MMAP,SAMPLE <<<"$LINE" 2>&1)" "$LINE"
	contains "$(perfsplit <<<'# only this' 2>&1)" 'warning: the input holds no records'
}

@test "a short first line on a live pipe is not held back" {
	mkfifo feed
	perfsplit <feed >seen &
	exec 5>feed
	echo 'COMM - - 1 1' >&5
	eventually grep -q ^COMM seen
	exec 5>&-
	wait $!
}

# Lines that are the one before with a little changed, in every order.
near_lines() {
	local a=0x00000000000abcde b=0xffffffff81000000
	awk '{ line[NR] = $0 } END { for (i = 1; i <= NR; i++) for (j = 1; j <= NR; j++) print line[i] "\n" line[j] }' <<-EOF
		SAMPLE 1.500000000 2 30 31 event=cycles comm=abc mode=user ip=$a period=70 chain=$a,$b,$a
		SAMPLE 1.500000001 2 30 31 event=cycles comm=ab mode=user ip=$a period=7 chain=$a,$b
		SAMPLE 1.500000001 2 30 3 event=cycles comm=ab mode=kernel ip=$b period=7
		SAMPLE 11.500000001 - 30 31 event=cycles comm=a\\x20b mode=user ip=$a period=70 chain=$a
		SAMPLE 11.000000000 2 - - event=a\\x20b comm=a\\x20b period=70 chain=$b,$b,$a,$a,$b later=1
		SAMPLE - 2 30 31 event=cycles comm= mode=user ip=$a period=70 chain=
		SAMPLE 1.500000000 2 30 31
		COMM 1.500000000 2 30 31 comm=abc
	EOF
}

@test "a line is read alike whatever line came before it, also across a refill of the buffer" {
	for _ in $(seq 40); do near_lines; done >in
	[ "$(wc -c <in)" -gt 500000 ]
	perfsplit in | sed '1d; $d' | cmp - in
	sed 's/$/\r/' in | perfsplit | sed '1d; $d' | cmp - in
}

@test "a line that has arrived only in part is not taken for a shorter one" {
	near_lines >in
	for most in 1 50; do
		near_lines | trickle $most | perfsplit | sed '1d; $d' | cmp - in
		sed 's/$/\r/' in | trickle $most | perfsplit | sed '1d; $d' | cmp - in
	done
}

@test "a fault is found even where the line repeats the one before up to it" {
	for bad in "${LINE/1.500000000/1.50000000x}" "${LINE/1.500000000/1.5000000000x}" "${LINE}x" "$LINE,x" "$LINE period=7"; do
		run -1 --separate-stderr perfsplit -F period < <(printf '%s\n' "$LINE" "$bad" "$LINE")
		same "$output" $'7\n7'
		contains "$stderr" 'line 2: '
	done
}

@test "a chain of any length comes back whole, and one wrong byte anywhere in it is found" {
	awk 'BEGIN {
		for (count = 1; count <= 7; count++) {
			chain = chain (count > 1 ? "," : "") sprintf("0x%s%08x", "fedcba98", count * 19088743)
			print "SAMPLE - - - - chain=" chain >"sound"
			for (i = 1; i <= length(chain); i++)
				print "SAMPLE - - - - chain=" substr(chain, 1, i - 1) substr("g/:@G`", i % 6 + 1, 1) substr(chain, i + 1) >"faulty"
		}
	}'
	perfsplit sound | sed '1d; $d' | cmp - sound
	run -1 --separate-stderr perfsplit -F chain faulty
	same "$output" ''
	contains "$stderr" "$(($(wc -l <faulty) - 5)) more like this"
}

@test "a NUL in a list, too many decimals and too many keys are damage" {
	while IFS='|' read -r line message; do
		run -1 perfsplit <<<"$line"
		contains "$output" "offset 0x0: line 1: $message"
	done <<-EOF
		THREAD_MAP - - - - comms=a\x00b|bad value
		GROUP - - - - share=1.234|bad value
		SAMPLE - - - -$(printf ' k%s=1' {0..4096})|more keys than the limit of 4096: k4096=1
	EOF
}

@test "--json escapes the items of a list of words" {
	same "$(spedec --json -F events <<<'SPE - - - - events=a"b,c')" '{"events":["a\"b","c"]}'
	same "$(spedec --json -F va <<<'SPE - - - -')" '{}'
}
