#!/usr/bin/env bats
# pttdec on the errors of a log, with or without a header, and on headers in flit mode.
# shellcheck disable=SC2154 # run sets stderr
load ../common
load ../shell/docs

LOGS=$FIXTURES/ptt

fields() { pttdec -F "$@" | tr '\t' ' '; }
# flit FIELDS WORDS...: a header for each further argument.
flit() { printf 'TLP Header (Flit): %s\n' "${@:2}" | fields "$1"; }

@test "recipes: errors by device are all three, and the one with a header breaks a rule" {
	cp "$LOGS/aer-mixed.log" aer.log
	same "$(recipe 'Errors by device' pttdec.1 | awk 'NR > 1 { print $1, $2, $3, $4 }')" "0000:00:1c.0 fatal MalfTLP 1
0000:03:00.0 correctable RxErr 1
0000:03:00.0 nonfatal CmpltTO 1"
	same "$(cat warnings)" ""
	same "$(recipe 'The headers in a log' pttdec.1 | sed 1d | xargs)" \
		"300.000005000 0000:00:1c.0 MalfTLP MWr 03:00.0 0x1d1fd0fc0 crosses_4k"
	contains "$(cat warnings)" "-k AER lists them; errors: 2"
	contains "$(pttdec -q aer.log)" " violations=crosses_4k"
}

@test "each source's errors are lines, and each error is one" {
	run -0 --separate-stderr fields time,device,severity,error,first -k AER "$LOGS/error-sources.log"
	same "${output//00000000 0000:/ }" "1.1 02:00.0 fatal - -
1.3 00:01.0 correctable Rollover 0
1.4 00:01.0 correctable Timeout 1
2.3 03:00.0 correctable BadDLLP -
2.4 03:00.0 nonfatal CmpltTO -
3.2 03:00.0 nonfatal - 0
3.3 03:00.0 nonfatal CmpltTO 1
4.1 00:04.0 - MemCTO 1
5.0 05:00.0 correctable BadTLP -
5.0 05:00.0 correctable NonFatalErr -
6.0 06:00.0 fatal SDES -
7.0 00:07.0 - - -
- 0000:08:00.0 correctable RxErr -
- 0000:09:00.0 correctable BadDLLP -"
	same "$stderr" ""
	same "$(fields date -k AER -w 'device == 08:00.0' "$LOGS/error-sources.log")" '2026-01-02\x2003:04:05'
	same "$(fields device,error -qk AER "$LOGS/flit-lspci.txt")" "01:00.0 UnsupReq"
	run -0 --separate-stderr fields device "$LOGS/error-sources.log"
	same "$output" $'0000:00:04.0\n0000:00:07.0'
	contains "$stderr" "errors: 12"
}

@test "a wrapped report counts once, and one without its list gets a warning" {
	same "$(printf '%s\n' 'aer_event: 0000:05:00.0 PCIe Bus Error: severity=Fatal, Malformed TLP, TLP' \
		'Header={0x40000001,0xf,0x1000,0x0}' | fields kind,error -k AER,TLP 2>&1)" $'AER MalfTLP\nTLP MalfTLP'
	run -0 pttdec -k AER < <(grep 'Bus Error' "$LOGS/aer-mixed.log")
	contains "$output" "reports left out: 3"
}

@test "AER lines are read back, filtered and grouped" {
	pttdec -k AER,TLP "$LOGS/error-sources.log" >lines
	same "$(cut -d ' ' -f 1 lines | sort | uniq -c | xargs)" "14 AER 2 TLP"
	run -0 pttdec lines
	same "$output" "$(cat lines)"
	for input in lines "$LOGS/error-sources.log"; do
		same "$(pttdec -k AER -w 'error == CmpltTO && first == 1' --json "$input")" \
			'{"kind":"AER","time":3.300000000,"device":"0000:03:00.0","severity":"nonfatal","error":["CmpltTO"],"first":1}'
		same "$(fields severity,count -k AER --by severity "$input" | xargs)" "correctable 7 nonfatal 3 fatal 2 - 2"
	done
}

@test "dmesg and lspci tell flit mode, and the tracepoint needs --flit" {
	keys=flit,tlp,requester,tag,address,first_be,last_be
	run -0 fields $keys "$LOGS/flit-dmesg.txt"
	same "$output" "1 MWr 01:00.0 0x123 0x23000a000 0xf 0x0"
	run -0 --separate-stderr fields $keys "$LOGS/flit-lspci.txt"
	same "$output" "1 MWr 01:00.0 0x123 0x23000a000 - -"
	contains "$stderr" "lacks the last words of flit-mode headers"
	run -0 fields $keys,register,byte_count,violations --flit "$LOGS/flit-aer_event.txt"
	same "$output" "1 MWr 01:00.0 0x123 0x23000a000 - - - - -
1 CfgRd0 00:00.0 0x123 - 0xf 0x0 0x10 - -
1 CplD 02:00.0 0x123 - - - - 4 -"
	contains "$(pttdec "$LOGS/flit-aer_event.txt" 2>&1)" "suggest flit mode, for which there is --flit; headers: 1"
	contains "$(pttdec --flit "$LOGS/synthetic-8dw.data" 2>&1 >/dev/null)" "--flit applies only to logs"
}

@test "lspci's flit mode holds for its own device only" {
	{ cat "$LOGS/flit-lspci.txt" && sed 's/FltMode+/FltMode-/' "$LOGS/flit-lspci.txt" &&
		grep -v FltMode "$LOGS/flit-lspci.txt"; } >three
	same "$(fields flit -q three | xargs)" "1 - -"
	same "$(grep -E 'FltMode|HeaderLog' three | fields flit -q | xargs)" "1 - -"
}

@test "a type or a length that only flit mode has tells the mode" {
	same "$(printf '%s000001 01003123 00000001 00001000\n' 03 22 61 0c 0d 48 | fields flit,tlp,tag | xargs)" \
		"1 MRd 0x3123 1 UIOMRd 0x3123 1 UIOMWr 0x3123 1 UIOWrCpl 0x3123 1 UIORdCpl 0x3123 1 UIORdCplD 0x3123"
	same "$(fields flit,first_be,prefixes,words <<<'TLP Header={0x60010001,0x1000123,0x2,0x1000,0x3,0x0,0x0}')" \
		"1 0x3 - 60010001,01000123,00000002,00001000,00000003"
}

@test "the fields of a flit-mode header" {
	same "$(flit tlp,tc,td,attr,length,ep,requester,tag,address,at,pasid,last_be,first_be,th,ph \
		'03a13402 0308bfff 80001002 4abcde3c' '20000000 03080001 00000012 00003001')" \
		"MRd 5 1 5 2 1 03:01.0 0x3fff 0x80001000 2 0xabcde 0x3 0xc - -
MRd 0 0 0 1024 0 03:01.0 0x1 0x1200003000 1 - - - - -"
	same "$(flit tlp,length,completer,requester,tag,status,byte_count,lower_address,bcm \
		'0a010000 01004123 02009000 0000001c' '4a000002 01000123 02001008 ffffffff')" \
		"Cpl - 01:00.0 02:00.0 0x123 CA 4096 0x67 -
CplD 2 01:00.0 02:00.0 0x123 SC 8 0x4 -"
	same "$(fields status,lower_address -q --flit <<<'0a010000 01004123 02009000')" "- -"
	same "$(flit tlp,tag,message,target,vendor,pasid '32010000 0100007e 020019e5 00000000 00344156')" \
		"Msg - Vendor_Defined_0 02:00.0 0x19e5 0x13456"
	same "$(flit tlp,requester '00000001 01000000 00000000 00000000' '8d000000 01000000 00000000 00000000' | xargs)" \
		"NOP - UNKNOWN -"
}

@test "a flit-mode header may be wrapped, or pasted as bare words" {
	words=(0x601f0001 0x01000123 0x00000002 0x3000a000 0x00000003 0x0000000{1..6})
	expected="0x3 $(IFS=, && echo "${words[*]#0x}")"
	for at in {1..10}; do
		same "$(flit first_be,words "${words[*]:0:at}"$'\n'"${words[*]:at}" 2>&1)" "$expected"
	done
	same "$(fields first_be,words --flit <<<"${words[*]}")" "$expected"
}

@test "an error that a root port received, and that no report follows, is counted" {
	printf '[ 1.0] pcieport 0000:00:1c.5: %s\n' 'AER: Corrected error received: 0000:00:1c.5' "AER: can't find device of ID00e5" \
		'AER: Correctable error message received from 0000:00:1c.5' 'PCIe Bus Error: severity=Corrected, type=Physical Layer' '   [ 0] RxErr' >log
	contains "$(pttdec -k AER log 2>&1)" 'reports left out: 1'
}

@test "a number in brackets that is no bit, and a status without its mask, name no error" {
	same "$(fields device,error <<-'E'
		pcieport 0000:00:1c.0: AER: error [a0] UnsupReq (First)
		pcieport 0000:00:1c.0: AER: TLP Header: 40000001 0000000f fee00000 00000000
		{1}[Hardware Error]: device_id: 0000:00:1d.0
		{1}[Hardware Error]: aer_uncor_status: 0x00100000
		{1}[Hardware Error]: TLP Header: 40000001 0000000f fee00000 00000000
	E
	)" $'0000:00:1c.0 -\n0000:00:1d.0 -'
}
