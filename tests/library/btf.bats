#!/usr/bin/env bats
load ../common

@test "enumerators may be negative, or have 64 bits" {
	# A signed ENUM with A = -2, and an ENUM64 with B = 2^32 + 5.
	pack >vmlinux <<<'x:9feb0100 4:24 4:0 4:44 4:44 4:5
		4:0 4:0x86000001 4:4 4:1 4:0xfffffffe  4:0 4:0x13000001 4:8 4:3 4:5 4:1  1:0 c:A c:B'
	ftfmt -q --btf vmlinux >text <<-'E'
		FORMAT - - - - id=9 system=s event=e text=format:\x0a\x09field:int\x20n;\x09offset:8;\x09size:4;\x0aprint\x20fmt:\x20"%lld,%lld",A,B
		EVENT 80 0 - 1 event=e system=s arg_n=1
	E
	contains "$(cat text)" 'e: -2,4294967301'
}
