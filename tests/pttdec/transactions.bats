#!/usr/bin/env bats
# pttdec on what TLPs mean: requests and their answers, registers, rules and steering tags.
# shellcheck disable=SC2154 # run sets stderr
load ../common
load ../shell/docs
load ../shell/hwtrace

fields() { pttdec -F "$@" | tr '\t' ' '; }
# decode FIELDS HEADER...: on one line.
decode() { printf '%s\n' "${@:2}" | fields "$1" -q | xargs; }
# ask ID TAG, answer ID TAG [BYTE_COUNT]: a read of eight bytes, and four bytes of its answer.
ask() { echo "00000002 $1$2ff 00001000"; }
answer() { echo "4a000001 0000000${3:-4} $1${2}00"; }
# from_table PROGRAM: awk over the generator's table, with the columns' numbers in c.
from_table() {
	awk -F '\t' 'NR == 1 { for (i = 1; i <= NF; i++) c[$i] = i; next }'"$1" "$(fixture ptt/synthetic-4dw.tsv)"
}

# shellcheck disable=SC2016 # awk's fields
@test "a completion has the keys of its request, from a recording and from lines" {
	file=$(fixture ptt/synthetic-4dw.data)
	from_table '{ asked[$1] = $c["kind"] " " $c["address"] " " $c["target"] " " $c["words"] }
		$c["request"] != "-" { print $1, $1 - $c["request"], asked[$c["request"]] }' >expected
	[ -s expected ]
	pttdec "$file" >lines
	for input in "$file" lines; do
		fields index,distance,request_tlp,request_address,request_target,request_words --match -w request "$input" |
			tr , ' ' | diff - expected
	done
	same "$(fields request_tlp,count --match --by request_tlp -w 'request_tlp == MRd' "$file")" "MRd $(grep -c ' MRd ' expected)"
	same "$(pttdec --match --json -F request_tlp,distance -w 'request == 0 && request_requester == 0000:51:00.1' "$file")" \
		"$(awk '$1 == $2 { print "{\"request_tlp\":\"MRd\",\"distance\":" $2 "}" }' expected)"
	run -2 pttdec --match -F request_adress "$file"
	contains "$output" "no such key 'adress'"
	contains "$(pttdec -F request_tlp "$file" 2>&1 >/dev/null)" "need --match"
}

@test "a key on request that is only tested does not change the lines" {
	file=$(fixture ptt/synthetic-4dw.data)
	pttdec --match "$file" | grep ' tlp=CplD .* request=' >expected
	pttdec --match -w 'bytes > 0 && distance > 0 && request_class == NP && tlp == CplD' "$file" | cmp - expected
	same "$(bytes "$(le 4 0x80001000 0x010000ff 0xffc 0)" | pttdec --format 4dw -w violations | grep -o 'address.*')" \
		"address=0xffc ph=0 ticks=0 words=80001000,010000ff,00000ffc,00000000"
}

# shellcheck disable=SC2016 # awk's fields
@test "recipes: failed completions, unanswered reads, and who sent how much" {
	cp "$(fixture ptt/synthetic-4dw.data)" perf.data
	from_table '{ asked[$1] = $c["kind"] "\t" $c["address"] }
		$c["status"] !~ /^(SC|-)$/ { print $1 "\t" $c["status"] "\t" asked[$c["request"]] }' >expected
	[ -s expected ]
	recipe 'What a failed completion' pttdec.1 | sed 1d | cut -f 1-4 | diff - expected
	same "$(recipe 'Who sent how much' pttdec.1 | awk 'NR > 1 { n += $5 } END { print n }')" \
		"$(from_table '$c["fmt"] >= 2 { n += 4 * $c["length"] } END { print n }')"
	same "$(recipe 'Which reads were never' pttdec.1 | sed 1d)" ""
	pttdec --match "$(fixture ptt/synthetic-4dw.data)" | grep -vE ' request=[01] final=1' >perf.data
	same "$(recipe 'Which reads were never' pttdec.1 | sed 1d)" $'0\t51:00.1\t0x7e\t0x2265c204\t1\n1\t01:00.0\t0x1d\t0xc9e9d6b4\t1'
}

@test "--unanswered finds a read without an answer, with half of one, and one whose tag was used again" {
	{ ask 0100 01 && ask 0100 02 && answer 0100 02 8 && ask 0100 03 && ask 0100 03 && answer 0100 03; } >words
	run -0 pttdec --unanswered words
	same "$output" "$(pttdec words | grep -E ' index=[013] ')"
	same "$(pttdec words | sed 's/$/ later=a,b/' | pttdec --unanswered)" "$(pttdec words | sed -n '/ index=[013] /s/$/ later=a,b/p')"
	same "$(fields count,requested --unanswered --summary -w 'tag > 1' words | sed -n 1p)" "2 16"
	run -0 --separate-stderr fields index --unanswered < <(cat words && ask 0100 04)
	same "${lines[*]}" "0 1 3 6"
	contains "$stderr" "may have ended too soon for the last requests, as no later one was answered; requests: 1"
}

@test "--unanswered writes a request that 65,536 later ones have pushed out" {
	same "$({ ask 0100 01 && seq 70000 | sed "s/.*/$(ask 0100 02)\n$(answer 0100 02)/"; } | fields index --unanswered 2>&1)" 0
}

@test "--unanswered cannot tell in one direction, or across a gap" {
	run -0 --separate-stderr fields index --unanswered < <(ask 0100 01 && ask 0000 01 && ask 0100 02 && answer 0100 02)
	same "$output" 0
	contains "$stderr" "requesters such as 00:00.0"
	contains "$stderr" "direction=2"
	contains "$stderr" "requests left out: 1"
	first=$(le 4 0x800 0x0100010f 0x1000 0) second=$(le 4 0x800 0x0100020f 0x1000 0 0x94000800 4 0x01000200 0)
	trace() {
		echo "ATTR - - - - type=42 config=$1" && info hisi_ptt 2a && buffer 0 0 "$first" && buffer 0 "$2" "$second"
	}
	same "$(trace 0x200000 16 | fields index --unanswered 2>&1)" 0
	run -0 --separate-stderr fields index --unanswered < <(ask 0100 01 && answer 0000 01)
	same "$output" ""
	contains "$stderr" "as in a trace of one direction"
	same "$(fields index --unanswered -q < <(ask 0200 01 && ask 0100 02 && answer 0100 02))" 0
	run -0 --separate-stderr fields index --unanswered < <(trace 0x200000 64)
	same "$output" ""
	contains "$stderr" "open at a gap may have been answered in it; requests left out: 1"
}

@test "a request that is too large to keep is reported" {
	run -1 pttdec --unanswered <<<"TLP - - - - index=3 class=NP requester=01:00.0 tag=0x1 date=$(printf '%05000d' 0)"
	contains "$output" "request 3 is not kept"
}

@test "a steering tag stands in place of the key whose bits it takes" {
	keys=tlp,st,tag,first_be,last_be,violations
	same "$(decode $keys '00010001 01000542 12345002')" "MRd 0x42 0x5 - - -"
	same "$(decode $keys '40010001 0100420f 12345002')" "MWr 0x42 - 0xf 0x0 -"
	same "$(decode $keys '4c010001 01000542 12345002')" "FetchAdd 0x42 0x5 - - -"
	same "$(decode $keys '00000001 0100050f 12345000')" "MRd - 0x5 0xf 0x0 -"
	same "$(decode violations 'TLP - - - - tlp=MRd group=MRD length=1 th=1 first_be=0x2 last_be=0x4 address=0x1000')" -
}

@test "registers are named by the bytes that are enabled, for endpoints and bridges" {
	while read -r enabled offset names; do
		same "$(decode register_name "04000001 0000000$enabled 01000$offset")" "$names"
	done <<-'EOF'
		f 000 vendor_id,device_id
		3 004 command
		c 004 status
		0 004 command,status
		4 00c header_type
		f 010 bar0
		2 018 bar2,secondary_bus
		c 02c subsystem_id,prefetch_limit_upper
		1 034 capabilities
		2 034 -
		f 038 bridge_rom
		8 03c max_lat,bridge_control
		f 040 -
		f 104 -
	EOF
	same "$(printf '%s\n' '04000001 0000070f 01000010' '0a000000 01002004 00000700' |
		fields status,request_register_name --match -w status)" "UR bar0"
}

@test "each rule is named when a header breaks it, and not at its edge" {
	while read -r expected words; do
		same "$words: $(decode violations "$words")" "$words: $expected"
	done <<-'EOF'
		- 40000002 010000ff 00000ff8
		crosses_4k 40000002 010000ff 00000ffc
		- 00000000 010000ff 00001000
		crosses_4k 00000000 010000ff 00001004
		- 00000402 010000ff 00000ffc
		short_address 20000001 0100000f 00000000 fffffffc
		- 20000001 0100000f 00000001 00000000
		- 00000001 01000000 00001000
		byte_enables 00000001 010000ff 00001000
		byte_enables 40000002 0100000f 00001000
		byte_enables 40000002 010000f0 00001000
		crosses_4k,short_address,byte_enables 60000002 01000000 00000000 00000ffc
		config_fields 04000002 0000000f 01000000
		config_fields 04100001 0000000f 01000000
		config_fields 44001001 0000000f 01000000
		config_fields 02000001 000000ff 00001000
		- 04040001 0000000f 01000000
		- 4c000002 01000000 00001008
		atomic_size 4c000002 01000000 00001004
		atomic_size 4d000004 01000000 00001000
		atomic_size 4e000001 01000000 00001000
		- 4e000008 01000000 00000ff0
		atomic_size 4e000008 01000000 00001008
	EOF
}
