#!/usr/bin/env bats
# spedec on streams that are damaged, cut, filtered or not SPE at all.
# shellcheck disable=SC2154 # run sets stderr
load ../common
load ../shell/hwtrace

# record N: 32 bytes, with the PC 0xaaaab0010N00 and N as its latency and timestamp. Its payloads look like packets.
record() {
	echo "b0000${1}01b0aaaa0080 4900 5201b0 980${1}00 000000000000 710${1}00000000000000" | tr -d ' '
}

records() {
	local n
	for n in "$@"; do record "$n"; done | tr -d '\n'
}

# expect STATUS NUMBERS: spedec makes just those records of the file `input`, each whole.
expect() {
	local n
	run "-$1" --separate-stderr spedec -F pc,op,total_lat,ticks input
	same "$output" "$(for n in $2; do printf '0x0000aaaab0010%d00\tload\t%d\t%d\n' "$n" "$n" "$n"; done)"
}

@test "a bad byte at any header costs one record" {
	good=$(records 1 2 3)
	for at in 32 41 43 46 49 55; do
		bytes "${good:0:2*at}ff${good:2*at+2}" >input
		expect 1 "1 3"
		same "$stderr" "spedec: offset $(printf 0x%x $at): bad packet header 0xff; its record is dropped, and $((64 - at)) bytes skipped"
	done
	bytes "ff${good:2}" >input
	expect 1 "2 3"
}

@test "damage travels down the pipe" {
	bytes "$(record 1) ff $(record 2)" >input
	run -1 --separate-stderr spedec input
	same "$(cut -d ' ' -f 1 <<<"$output" | xargs)" "SPE DAMAGE SPE"
}

@test "a stream may start inside a record, and even inside a packet" {
	good=$(records 1 2)
	bytes "${good:18}" >input
	run -0 --separate-stderr spedec -F pc,total_lat input
	same "$output$stderr" $'-\t1\n0x0000aaaab0010200\t2'
	bytes "${good:10}" >input
	expect 0 2
	contains "$stderr" "warning: skipped 27 bytes of stream 0"
}

@test "a record without its end is left out, and a cut packet is damage" {
	good=$(records 1 2)
	bytes "${good:0:86}" >input
	expect 0 1
	contains "$stderr" "breaks off at pos=43"
	bytes "${good:0:72}" >input
	expect 1 1
	same "$stderr" "spedec: offset 0x20: address packet needs 8 bytes, 3 left"
	bytes "${good:0:46}${good:64}" >input
	expect 0 2
	bytes "$good 20" >input
	expect 1 "1 2"
}

@test "records straddle buffers while CPUs interleave" {
	one=$(records 1 2) other=$(records 3 4)
	{
		info arm_spe 8 1
		buffer 0 0 "${one:0:86} 0000000000"
		buffer 1 0 "${other:0:18}"
		buffer 0 43 "${one:86}"
		buffer 1 9 "${other:18}"
	} | pieces 1 >input
	expect 0 "1 2 3 4"
	same "$stderr" ""
}

@test "a packet does not straddle buffers" {
	good=$(records 1 2 3)
	{ info arm_spe 8 1 && buffer 0 0 "${good:0:72}" && buffer 0 36 "${good:72}"; } >input
	expect 1 "1 3"
	same "$stderr" "spedec: offset 0x1020: address packet needs 8 bytes, 3 left"
}

@test "a missing line never joins two records" {
	for line in {3..6}; do
		{ info arm_spe 8 1 && buffer 0 0 "$(records 1 2 3 4)"; } | pieces 32 | sed "${line}d" >input
		expect 1 "$(seq 4 | grep -vx $((line - 2)))"
		contains "$stderr" "32 bytes of stream 0 are missing at pos=$((32 * (line - 3)))"
	done
	{ info arm_spe 8 1 && buffer 0 0 "$(records 1 2 3 4)"; } | pieces 4 | sed 13,20d >input
	expect 1 "1 4"
	sed -i /^AUXTRACE/d input
	expect 1 "1 4"
}

@test "a buffer without its bytes is damage if its stream has others" {
	for n in 1 2; do
		{ info arm_spe 8 1 && buffer 0 0 "$(record 1)" && buffer 0 32 "$(record 2)"; } | sed $((2 * n + 1))d >input
		expect 1 $((3 - n))
		contains "$stderr" "32 bytes of stream 0 are missing"
	done
}

@test "a jump between buffers is no damage, and joins no records" {
	good=$(records 1 2 3 4)
	{ info arm_spe 8 1 && buffer 0 0 "${good:0:82}" && buffer 0 73 "${good:146}" && buffer 0 4096 "$(record 5)"; } >input
	expect 0 "1 4 5"
}

@test "lines filtered by CPU or by kind still decode" {
	file=$FIXTURES/spe/v2-context.data
	perfsplit --cpu 2 "$file" | spedec | cmp - <(spedec --cpu 2 "$file")
	perfsplit "$file" | grep -v '^AUXTRACE ' | spedec | cmp - <(spedec "$file")
	perfsplit -k AUXDATA "$file" | spedec -F cpu,pc,ticks | cmp - <(spedec -F cpu,pc,ticks "$file")
}

@test "without AUXTRACE_INFO, a recording and its lines are both judged by the first 4 KiB of trace" {
	pack >input <<-EOF
		t:PERFILE2 8:16 71,0{ 8:16384 8:0 8:0 4:0 4:-1 4:0 4:0 }
		x:$(printf '4202%.0s' {1..2048}) x:$(printf 'ff%.0s' {1..12288})
	EOF
	perfsplit input >input.lines
	for file in input input.lines; do
		run -1 spedec "$file"
		contains "$output" 'bad packet header 0xff'
	done
}

@test "what the hardware lost gets a warning" {
	{ info arm_spe 8 1 && echo "AUX 1 0 - - flags=truncated,partial,collision" && buffer 0 0 "$(record 1)"; } >input
	expect 0 1
	for word in truncated partial collision; do
		contains "$stderr" "$word: 1"
	done
}

@test "bad metadata is reported, and the records are still read" {
	for line in "$(info arm_spe 2 4 8 1 0x1010101010101010 0 9 0)" "$(info arm_spe 2 4 8 1)" \
		"$(info arm_spe 2 4 8 1 0x1010101010101010 0x10000 0)" "$(info arm_spe 8 1)"$'\nTIME_CONV - - - - shift=64 mult=1'; do
		{ echo "$line" && buffer 0 0 "$(record 1)"; } >input
		expect 1 1
	done
	{ info arm_spe 3 4 8 0 && buffer 0 0 "$(record 1)"; } >input
	expect 0 1
	contains "$stderr" "unknown layout"
}

@test "switches that wait for their SPE data have a limit" {
	{
		echo "TIME_CONV - - - - shift=0 mult=1000000000 zero=0"
		info arm_spe 8 1
		awk 'BEGIN { for (i = 1; i <= 1048577; i++) print "SWITCH", i, 0, 1, i, "direction=in" }'
		buffer 0 0 "4800 71$(le 8 5) 4800 71$(le 8 1000000)"
	} >input
	run -0 --separate-stderr spedec -F tid input
	same "$output" $'-\n1000000'
	contains "$stderr" "the oldest are forgotten"
}

@test "streams have a limit" {
	{ info arm_spe 8 1 && seq 0 65536 | sed 's/^/AUXTRACE - - - - size=8 idx=/'; } >input
	run -1 spedec input
	contains "$output" "stream 65536 is past the limit of 65536 streams"
}

@test "other input gets a message and no records" {
	perfsplit --aux 0 "$FIXTURES/ptt/synthetic-8dw.data" >ptt
	tail -c 4000 "$FIXTURES/spe/all-packets.expected.zst" >noise
	head -c 100 /dev/zero >zeros
	for file in ptt noise zeros; do
		run -1 spedec -F pc $file
		contains "$output" "raw PTT for pttdec"
		same "${#lines[@]}" 1
	done
	run -0 spedec "$FIXTURES/ptt/synthetic-8dw.data"
	same "$output" "spedec: warning: the input holds no Arm SPE records; its trace is HiSilicon PTT, which pttdec reads"
	spedec -q --all "$FIXTURES/ptt/synthetic-8dw.data" | cmp - <(perfsplit "$FIXTURES/ptt/synthetic-8dw.data")
}

@test "a live pipe gets each record at once" {
	mkfifo pipe
	spedec -F ticks <pipe >seen 3>&- &
	exec 4>pipe
	bytes "$(record 7)" >&4
	eventually grep -qx 7 seen
	exec 4>&-
	wait $!
}

@test "snapshots that overlap without timestamps get one warning" {
	local ring=b0000101b0aaaa00804900980100000001000000000000000000000000000000
	{ info 4 8 0 && buffer 0 0 $ring && buffer 0 0 $ring && buffer 0 0 $ring; } >lines
	run -0 --separate-stderr spedec -F total_lat lines
	same "$output" $'1\n1\n1'
	same "$stderr" 'spedec: warning: snapshots overlap, and without timestamps their common records count twice'
}

@test "an unknown core, and --where on a dump, are usage errors" {
	run -2 spedec --midr pentium /dev/null
	contains "$output" "--midr takes a MIDR in hex, not 'pentium', or one of: neoverse-n1 "
	run -2 spedec --packets -w 'op == load' /dev/null
	contains "$output" '--packets prints whole buffers: --where does not apply'
}
