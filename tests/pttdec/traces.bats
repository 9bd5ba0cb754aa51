#!/usr/bin/env bats
# pttdec on traces.
# shellcheck disable=SC2154 # run sets stderr
load ../common
load ../shell/hwtrace

# entry WORD...: as hex, for bytes() or buffer().
entry() { le 4 "${@/#/0x}"; }
# wide DW0 DW1 DW2 DW3 [PREFIX]: an 8DW entry.
wide() { entry ffffffff "${5:-0}" "$1" "$2" "$3" "$4" 0 2a; }
write() { wide 40000001 0100000f "$1" 0; }
fields() { pttdec -F "$@" | tr '\t' ' '; }

as_table() {
	awk -v columns="$(head -n 1 "$1")" -f "$TOP/tests/awk/ptt-table.awk" | diff - "$1"
}

@test "every field of every TLP is as it was packed, in a recording and as raw entries" {
	for name in 4dw 8dw 4dw-pattern1 8dw-pattern1; do
		file=$(fixture ptt/synthetic-$name.data) table=$(fixture ptt/synthetic-$name.tsv)
		pttdec --match "$file" | as_table "$table"
		perfsplit --aux 0 "$file" | pttdec --match --pattern "$(grep -c pattern <<<$name)" | as_table "$table"
	done
	pttdec --match "$(fixture ptt/synthetic-8dw-pipe.data)" | as_table "$(fixture ptt/synthetic-8dw.tsv)"
}

@test "a file, a pipe and lines give the same, in every layout" {
	agrees_every_way pttdec "$(fixture ptt/synthetic-8dw-pipe.data)" --all --match
	agrees_every_way pttdec "$(fixture ptt/synthetic-4dw-pattern1.data)" --dump
	agrees_every_way pttdec "$(fixture ptt/synthetic-4dw.data)" --summary
}

@test "it reads back its own lines" {
	file=$(fixture ptt/synthetic-8dw-pattern1.data)
	pttdec "$file" >lines
	grep -q '^TLP ' lines
	pttdec lines | cmp - lines
	for option in --match --summary --json; do
		pttdec $option lines | cmp - <(pttdec $option "$file")
	done
	pttdec --summary -k TLP_SUMMARY lines >rows
	[ -s rows ]
	pttdec rows | cmp - rows
}

@test "--dump is perf's, with the first word of a 4DW entry in the right order" {
	perf_lines() { grep -E '^\.  [0-9a-f]{8}:|HISI PTT' "$(fixture "ptt/synthetic-$1.perf-6.1.txt")"; }
	pttdec --dump "$FIXTURES/ptt/synthetic-8dw.data" | cmp - <(perf_lines 8dw)
	pttdec --dump "$(fixture ptt/synthetic-4dw.data)" | sed 's/Format.*//' | cmp - <(perf_lines 4dw | sed 's/Format.*//')
	same "$(bytes "$(entry 95208123 01000040 00800500 0)" | pttdec --dump | sed -n '1s/.*  //p')" \
		"Format 2 Type a T9 1 T8 0 TH 0 SO 1 Length 10 Time 123"
}

@test "--dump takes every word apart under pattern 1" {
	same "$(bytes "$(wide 60100010 010005ff 40b50042 7a1c3001)" | pttdec --dump --pattern 1 | cut -c 58-)" "Prefix
Format 3 Type 0 T9 0 TC 1 T8 0 A2 0 LN 0 TH 0 TD 0 EP 0 Attr<1:0> 0 AT 0 Length 10
Requester ID 100 Tag<7:0> 5 Last DW BE f First DW BE f
RSV2 0 Request Segment 81 RSV1 0 TV 1 T 1 Tag<13:10> 5 Addr<47:32> 42
Addr<31:2> 1e870c00 PH<1:0> 1
Time"
}

@test "the pattern comes from the metadata, the event or --pattern" {
	address() { { cat && buffer 0 0 "$(wide 60000001 0100000f 12340001 1000)"; } | fields address "$@"; }
	same "$(info hisi_ptt 2a 1 | address)" 0x100001000
	same "$(info hisi_ptt 2a 1 | address --pattern 0)" 0x1234000100001000
	same "$(info hisi_ptt 2a 2 | address)" 0x1234000100001000
	same "$({ echo "ATTR - - - - type=42 config=0x1100000000" && info hisi_ptt 2a; } | address)" 0x100001000
	contains "$(info hisi_ptt 2a 3 | address 2>&1)" "pattern 3 is unknown"
}

@test "an undefined Fmt and Type keeps its words" {
	same "$(bytes "$(wide 78000001 1 2 3)" | pttdec)" \
		"TLP - - - - index=0 tlp=UNKNOWN group=UNKNOWN fmt=3 type=0x18 prefix=0x0 ticks=42 words=78000001,00000001,00000002,00000003"
	same "$(bytes "$(entry 36200805 1 2 3)" | pttdec --format 4dw)" \
		"TLP - - - - index=0 tlp=UNKNOWN group=UNKNOWN fmt=0 type=0x1b so=1 ticks=5 words=36200805,00000001,00000002,00000003"
}

@test "groups, prefixes and the bodies of messages" {
	same "$(fields group,tlp "$FIXTURES/ptt/synthetic-8dw.data" | sort -u | awk '{ printf "%s", $1 == last ? " " $2 : "; " $0; last = $1 }')" \
		"; ATOM CAS FetchAdd Swap; CFG CfgRd0 CfgRd1 CfgWr0 CfgWr1; CPL Cpl CplD CplDLk CplLk; DMWR DMWr; IO IORd IOWr; MRD MRd MRdLk; MSG Msg MsgD; MWR MWr"
	same "$(for prefix in 91c12345 12345 90000001; do bytes "$(wide 40000001 f 0 0 $prefix)"; done | fields pasid | xargs)" "0x12345 0x12345 -"
	same "$(bytes "$(wide 34000000 10 0 08468c03)" | fields snoop_ns,no_snoop_ns)" "98304 -"
	same "$(bytes "$(wide 32000000 7e 030819e5 0)" | fields target,vendor)" "03:01.0 0x19e5"
}

@test "--match closes a request with its last completion, and forgets it after 65,536 others" {
	read="TLP - - - - class=NP requester=01:00.0" done="TLP - - - - class=CPL requester=01:00.0 tag=0x1 status=SC"
	same "$(printf '%s\n' "$read tag=0x1 index=7" "$done length=1 byte_count=3 lower_address=0x2" \
		"$done length=1 byte_count=1" "$done length=1 byte_count=1" | fields request,final --match --from lines | xargs)" "- - 7 0 7 1 - -"
	for expected in "65535 7" "65536 -"; do
		same "$({
			echo "$read tag=0x1 index=7"
			seq "${expected% *}" | sed "s/^/$read tag=0x2 index=/"
			echo "$done"
		} | fields request --match | tail -n 1)" "${expected#* }"
	done
}

@test "--match does not reach across a gap" {
	for expected in "32 0" "64 -"; do
		same "$({
			info hisi_ptt 2a
			buffer 0 0 "$(wide 00000001 0100050f 1000 0)"
			buffer 0 "${expected% *}" "$(wide 4a000001 4 01000500 0)"
		} | fields request --match --tlp CplD)" "${expected#* }"
	done
}

@test "filters keep what grep would" {
	file=$FIXTURES/ptt/synthetic-8dw.data
	pttdec --match "$file" >lines
	pttdec --match --tlp mrd,Cpl "$file" | cmp - <(grep -E 'tlp=(MRd|Cpl) ' lines)
	pttdec --group atom --requester AB:1F.7,0000:01:00.1 "$file" | cmp - <(grep -E 'ATOM.*requester=(ab:1f.7|01:00.1)' lines)
	run -0 pttdec --requester 07:00.0 "$file"
	same "$output" "pttdec: warning: --requester 07:00.0 matched nothing"
	run -2 pttdec --requester 1 "$file"
	run -2 pttdec --dump --match "$file"
	run -2 pttdec --tlp read "$file"
	contains "$output" "MRd MRdLk MWr"
}

@test "--summary adds up by requester and type" {
	same "$(printf '%s\n' "40000010 020000ff 00001000" "40000000 020000ff 00002000" "00000002 010001ff 00001000" \
		"7f000000 00000000 00000000 00000000" | pttdec --summary | tr -s ' ')" "requester tlp count share bytes requested
all all 4 100.00% 4160 8
all UNKNOWN 1 25.00% 0 0
all MRd 1 25.00% 0 8
all MWr 2 50.00% 4160 0
01:00.0 all 1 25.00% 0 8
01:00.0 MRd 1 25.00% 0 8
02:00.0 all 2 50.00% 4160 0
02:00.0 MWr 2 50.00% 4160 0
none all 1 25.00% 0 0
none UNKNOWN 1 25.00% 0 0"
}

@test "a part of an entry, and an entry without its marker, are damage" {
	bytes "$(write 10) $(write 20 | sed s/^ffffffff/01020304/) $(write 30) ffffffff00" >input
	run -1 --separate-stderr pttdec -F index,address input
	same "$output" $'0\t0x10\n2\t0x30'
	same "$stderr" "pttdec: offset 0x20: 8DW entry begins with 0x04030201, not its marker; it is dropped
pttdec: offset 0x60: 8DW entry needs 32 bytes, 5 left"
	run -1 pttdec --format 4dw input
	contains "$output" "offset 0x0: 4DW entry begins with the marker of an 8DW one"
}

@test "empty entries are passed over, and do not hide the format" {
	bytes "$(entry 0 0 0 0 0 0 0 0) $(write 10)" >input
	run -0 --separate-stderr pttdec -F index,address input
	same "$output" $'1\t0x10'
	same "$stderr" "pttdec: warning: passed over 1 entries that are all zeros"
	same "$(pttdec --dump input | wc -l)" 12
}

@test "missing lines never shift the entries" {
	{ info hisi_ptt 2a && buffer 0 0 "$(write 10)$(write 20)$(write 30)$(write 40)"; } | pieces 20 | sed 5d >input
	run -1 --separate-stderr pttdec -F address input
	same "$output" $'0x10\n0x30\n0x40'
	contains "$stderr" "offset 0x1028: 20 bytes of stream 0 are missing at pos=40"
	sed /^AUXTRACE\ /d input >bare
	run -1 --separate-stderr pttdec -F address bare
	same "$output" $'0x10\n0x30\n0x40'
	sed 3d input >late
	run -1 --separate-stderr pttdec -F address late
	same "$output" $'0x30\n0x40'
}

@test "other input gets a message and no records" {
	tail -c 4000 "$FIXTURES/spe/all-packets.expected.zst" >noise
	perfsplit --aux 0 "$FIXTURES/ptt/synthetic-8dw.data" | tail -c +17 >shifted
	bytes "$(entry ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff)" >ones
	for file in "$(fixture spe/all-packets.bin)" noise shifted ones; do
		run -1 pttdec -F tlp "$file"
		contains "$output" "raw SPE is for spedec"
		same "${#lines[@]}" 1
	done
	run -0 pttdec "$FIXTURES/spe/v2-context.data"
	same "$output" "pttdec: warning: the input holds no HiSilicon PTT entries; its trace is Arm SPE, which spedec reads"
	perfsplit -k AUXDATA "$FIXTURES/spe/v2-context.data" >lines
	run -0 pttdec lines
	contains "$output" "of another kind"
}

@test "a sum of bytes that would overflow is reported" {
	printf 'TLP - - - - tlp=MWr fmt=2 length=%s\n' 2305843009213693952{,} >lines
	run -1 --separate-stderr pttdec --summary -F count,bytes lines
	same "${lines[0]}" $'1\t9223372036854775808'
	contains "$stderr" "would overflow"
}

@test "no filter changes a value" {
	file=$(fixture ptt/synthetic-4dw-pattern1.data)
	pttdec --match -F tlp,index,request,final "$file" | grep ^CplD$'\t' >expected
	pttdec --match --tlp CplD -F tlp,index,request,final "$file" | cmp - expected
}

@test "--where tests fields that are not printed, under --summary too" {
	file=$(fixture ptt/synthetic-4dw-pattern1.data)
	count=$(pttdec -F extra "$file" | grep -c tv=0x1)
	same "$(pttdec -w 'extra == "tv=0x1"' -F index "$file" | wc -l)" "$count"
	same "$(pttdec -w 'extra == "tv=0x1"' --summary -F count "$file" | sed -n 1p)" "$count"
	run -2 pttdec --dump -w 'length > 1' "$file"
	contains "$output" "--where does not apply"
}

@test "the manual's examples work" {
	cp "$(fixture ptt/synthetic-4dw.data)" perf.data
	cp "$FIXTURES/ptt/aer.log" .
	examples_work pttdec
}
