#!/usr/bin/env bats
# The headers of call frame information. shell/unwind.bash explains the results.
load ../common
load ../shell/unwind

# entry LETTERS DATA FDE: adds a CIE of x86-64 with that augmentation, and an FDE whose frame has two words.
entry() {
	pack >cie <<<"4[ 4:0 1:1 c:$1 1:1 1:0x78 1:16 x:${2}0c07089001 ]"
	cat cie >>frames
	pack >>frames <<<"4[ 4:$(($(wc -c <cie) + 4)) $3 x:0e10 ]"
}

@test "C++'s augmentations, unknown ones after a z, and addresses as LEB128" {
	machine x86_64
	entry zPLR 079b000000000303 '4:0x1000 4:1 1:4 4:0'
	entry zRX 020377 '4:0x1001 4:1 1:0'
	entry zR 0101 'x:8220 1:1 1:0'
	entry zR 0107 '4:0x1003 4:1 1:0' # no known encoding
	entry X 00 '8:0x1004 8:1'
	program ''
	unwinds <<-E
		0: s1 s2
		1: s1 s2
		2: s1 s2
	E
	callers 4 >/dev/null
	contains "$(cat warnings)" damaged
}
