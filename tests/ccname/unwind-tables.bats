#!/usr/bin/env bats
# Unwinding by tables and code that the tests spell out. shell/unwind.bash explains the results.
load ../common
load ../shell/unwind

@test "each instruction of call frame information" {
	machine x86_64
	fde 0x1000 0x400 '41 0e10  0201 137d  030100 0a 0c0610  0401000000 0d07  41 0b  41 9002  41 d0  41 051003  41 0610
		41 11107f  41 2f1002  41 091003  41 2e10 1207 7c 9001  0100110000 0710'
	program ''
	unwinds <<-E
		0: s0 s1
		1: s1 s2 # def_cfa_offset
		2: s2 s3 # the same, factored
		3 fp=0x8040: s9 s10 # def_cfa
		4: s1 s2 # def_cfa_register
		5: s2 s3 # restore_state brings back the CFA too
		6: s1 s3 # offset
		7: s2 s3 # restore
		8: s0 s3 # offset_extended
		9: s2 s3 # restore_extended
		10: s4 s3 # offset_extended_sf
		11: s5 s3 # negative_offset_extended
		12 r1=0x2400: lr s3 # register: DWARF's 3 is perf's 1
		13: s3 s4 # args_size, def_cfa_sf
		255: s3 s4
		256: none # set_loc, undefined
	E
}

@test "rules read the callee's registers, and one that cannot be restored matters only when it is needed" {
	machine x86_64
	fde 0x1000 1 '090603 091006'
	fde 0x1001 1 '11068070'
	fde 0x1002 1 '140301 15077e 15067c'
	fde 0x1010 1 0c0610
	program ''
	unwinds <<-E
		0 fp=0x2400 r1=0x2408: lr s1
		1: s0 s1
		1 s0=0x1011: 0x1011
		2: s0 s3
		2 s0=0x1011: 0x1011 s6
	E
	contains "$(callers 1 s0=0x1011 && cat warnings)" 'at the end of the 800-byte dump'
}

@test "after a pop the register has the value, and a caller is looked up before its return address" {
	machine x86_64
	fde 0x1000 1 8602
	fde 0x1010 1 0c0610
	fde 0x1011 1 0710
	program ''
	unwinds <<<'0 s0=0x1011 fp=0x8020: 0x1011 s5'
}

# cfa_expression OFFSET CODE: the CFA at that offset is sp plus what the code leaves.
cfa_expression() {
	local code=${2// /}770022
	fde $((0x1000 + $1)) 1 "0f$(le 1 $((${#code} / 2)))$code"
}

@test "each operator of expressions" {
	machine x86_64
	local offset=0 code
	while IFS='#' read -r code _; do
		cfa_expression $((offset++)) "$code"
		echo "$((offset - 1)) s5=16: s1 s2"
	done >expected <<-E
		40 96 # lit16 nop
		0808 0a0400 22 0c02000000 22 0e0100000000000000 22 1001 22 # the unsigned constants
		09f8 0bfcff 22 0dfdffffff 22 117f 22 1f # the signed ones, neg
		38 12 22 31 13 # dup drop
		38 48 14 1c # over minus
		40 31 32 1502 # pick
		31 41 16 1c # swap
		31 32 40 17 13 13 # rot
		09f0 19 # abs
		4f 0830 1a 30 21 # and or
		09e0 09fe 1b # div
		0829 49 1d # mod
		34 34 1e # mul
		09ef 20 # not
		3f 2301 # plus_uconst
		31 35 24 31 25 # shl shr
		09e0 31 26 1f # shra
		41 31 27 # xor
		09ff 31 2d 31 09ff 2b 22 31 31 2c 22 31 31 2a 22 31 31 29 22 31 32 2e 22 31 32 29 22 3a 22 # signed comparisons
		40 2f0100 30 # skip
		40 30 280100 96 31 280100 30 # bra
		7728 06 # breg7 deref
		920728 9401 # bregx deref_size
	E
	program ''
	unwinds <expected
}

@test "a realigned frame, the PLT of GNU ld, and values by expression" {
	machine x86_64
	fde 0x1000 1 0f03767806
	fde 0x1010 16 0f0b770880003f1a3b2a332422
	fde 0x1020 1 '0e20 1010 02401c'
	fde 0x1021 1 '1610 030a0024'
	program ''
	unwinds <<-E
		0 fp=0x8020 s3=0x8050: s9 s10
		0x10: s0 s1
		0x1b: s1 s2
		0x20: s2 s4
		0x21: lr s1
	E
}

@test "a table that loops, overflows, divides by zero or does not advance gives no frame" {
	machine x86_64
	cfa_expression 0 2ffdff
	cfa_expression 1 '40 12 2ffcff'
	cfa_expression 2 '40 30 1b'
	cfa_expression 3 '13 13'
	cfa_expression 4 '40 2f0010'
	cfa_expression 5 '7778 06'
	fde 0x1006 1 "$(printf '0a%.0s' {0..32})"
	fde 0x1007 1 "$(printf '0a%.0s' {1..32})"
	fde 0x1008 1 0b
	fde 0x1009 1 0e00
	fde 0x100a 1 0c7f08
	fde 0x100b 1 0e8880808010
	fde 0x100c 1 '0e00 1610 030a0c10' S
	program ''
	unwinds < <(printf '%d: none\n' 0 1 2 3 4 5 6 8 9 10 11 12 && echo 7: s0 s1)
}

@test "signal frames that lead to each other end at the limit of depth" {
	machine x86_64
	fde 0x1000 1 '0e01 1610 030a0010' S
	program ''
	same "$(sample 0 | ccname -q --symfs . | wc -l)" 16384
}

@test "an entry past the limit of its size is damage, and the others still serve" {
	machine x86_64
	fde 0x1000 1 ''
	{ bytes "$(le 4 $(((4 << 20) + 1)))" && head -c $(((4 << 20) + 1)) /dev/zero; } >>frames
	program ''
	unwinds <<<$'0: s0 s1\n1: none'
	contains "$(cat warnings)" '1 at a damaged unwind table, /program'
}

@test "the frame that a signal interrupted is looked up where it is, and may be on another stack" {
	machine x86_64
	fde 0x100f 2 '0f03771006 1010027718' S
	fde 0x1020 1 0e10
	fde 0x1000 1 ''
	program ''
	interrupted() {
		sample 0 s0=0x1010 "s3=$1" s4=0x1020 | ccname --symfs . -F ip 2>warnings | sed -n '2,4s/0x0*//p' | xargs
	}
	same "$(interrupted 0x8040)" '1010 1020 2050'
	same "$(interrupted 0x7000)" '1010 1020'
	contains "$(cat warnings)" '1 at a switch to another stack'
}

@test "signal stubs without a table are known by their code" {
	# The machine, the stub, and the slots of the kernel's sigcontext that hold sp and pc.
	while read -r name code sp_slot pc_slot; do
		machine "$name"
		program "$code"
		for offset in 0 $((${#code} / 2)); do
			[[ $offset == 0 || $code != 58* ]] || continue
			unwinds <<<"$offset s$sp_slot=$(slot 90) s$pc_slot=0x2400: lr s90"
		done
	done <<-E
		x86_64 48c7c00f0000000f05 20 21
		x86_64 b80f0000000f05 20 21
		i686 b8ad000000cd80 47 54
		i686 58b877000000cd80 8 15
		aarch64 681180d2010000d4 70 71
		armv7l 7770a0e3000000ef 21 23
		armv7l 4ff0ad0700df 53 55
		riscv64 9308b00873000000 40 38
	E
}

@test "the frame pointer must be aligned, in the dump and above sp, and lead to after a call" {
	machine x86_64
	program 0f0b
	unwinds <<-E
		0 fp=0x8020: s5 s6
		0x4000 fp=0x8020: s5 s6 # anonymous memory
		0x5000 fp=0x8020: s5 s6 # a vdso that is missing
		0 fp=0x8024: none
		0 fp=0x7ff8: none
		0 fp=0x9000: none
		0 fp=0x8020 s5=0x8000: none # not executable
		0 fp=0x8020 s5=0x2002: none
	E
	machine riscv64
	program 0000
	unwinds <<<'0 fp=0x8020: s3 s4'
}

@test "aarch64: signatures are cleared, and a frame record stands in for the stack pointer" {
	for name in aarch64 aarch64_be; do
		machine $name
		fde 0x1000 4 '2d 0e10 9e01'
		fde 0x1010 4 '0e30 9d06 9e05'
		fde 0x1020 4 '0e10 111e7f'
		program '00000000 00000000 00000000 00000000 00000094'
		unwinds <<-E
			0 s1=0x007a000000002010: s1 s2
			4 fp=0x8010 s2=0x8040 s3=0x0031000000001014: 0x1014 s9
			4 fp=0x8010: s3 # whose table does not say where its record is
			0x20: s3 s4 # the link register above the CFA, as glibc's _dl_runtime_resolve has it
			0x5000 fp=0x8010: lr # a missing vdso, whose leaf has no record
			0x5000 fp=0x8010 s3=0x2400: lr
		E
	done
}

@test "each opcode of .ARM.exidx" {
	machine armv7l
	# The entry, with any words of .ARM.extab. The code is undefined, so only the table can tell.
	while IFS=':#' read -r entry wanted _; do
		# shellcheck disable=SC2086 # a list
		exidx $entry
		program f000f0e7
		unwinds <<<"2 fp=0x8040: $wanted"
	done <<-E
		0x80b0b0b0: lr s0
		0x8002a9b0: s5 s6 # sp += 12, pop {r4, r5, lr}
		0x800440a8: s5 s6 # sp += 20, sp -= 4
		0x80978408: s17 s18 # sp = r7, pop {r7, lr}
		0x80b108a8: s2 s3 # pop {r3}
		0x80c981a8: s5 s6 # vpop {d8, d9}
		0x80d1b8a8: s8 s9 # the short forms, with and without a format word
		0x0c 0x8101b300 0x3f408400: s66 s67 # in .ARM.extab
		0x0c 0x1234 0x01b2007f 0x4fa8b0b0: s50 s51 # after a personality routine; sp += 0x204
		1: none # cannot unwind
		0x808000b0: none # refuses
		0x80b4b0b0: none # a spare opcode
	E
}

@test "x86: the code ahead finds the caller in prologues, epilogues, loops and the PLT" {
	machine x86_64
	program 'f30f1efa 55 4889e5 4154 4881ec08010000 62f17548fe549801 ffc9 740c 48b8c3c3c3c3c3c3c3c3 ebf0
		4881c408010000 415c 5d c3  4883e4e0 f600c3 660f3a0fd1c3 488d65f8 5b 5d c3  c9 c3
		ff2500000000 6801000000 e900000000 ff3500000000 ff2500000000  55 4889e5 ffd0 0f0b'
	unwinds <<-E
		0 fp=0x8200: s0 s1 # endbr64
		5 fp=0x8200: s1 s2 # mov %rsp, %rbp
		0x11 fp=0x8200: s35 s36 # EVEX, and a loop that ends in a jump
		0x32 fp=0x8200: s1 s2 # pop %rbp
		0x34 fp=0x8040: s9 s10 # a realigned stack, and immediates that look like ret
		0x48 fp=0x8040: s9 s10 # leave
		0x4a fp=0x8200: s0 s1 # lld's PLT
		0x50 fp=0x8200: s0 s1 # its lazy part
		0x66 fp=0x8200: s0 s1 # a prologue that leads to a call
		0x6a fp=0x8200: s65 s66 # that call
	E
}

@test "aarch64: the code ahead mends a table that describes only the body, as clang's do" {
	machine aarch64
	fde 0x1000 0x1c '4c 0c1d20 9d04 9e03'
	program 'ffc300d1 fd7b01a9 fd430091 00000094 fd7b41a9 ffc30091 c0035fd6
		fe0f1ef8 400000b4 000020d4 fe0742f8 40001fd6  e827c16c 02000014 00000000 c0035fd6'
	unwinds <<-E
		4: lr s6 # stp x29, x30, [sp, #16]
		8: s3 s6 # add x29, sp, #16
		0x14 fp=0x8200: lr s6 # add sp, sp, #48
		0x18 fp=0x8200: lr s0 # ret
		0x20: s0 s4 # without a table: past a brk, to a tail call
		0x30: lr s2 # ldp d8, d9, [sp], #16
	E
}

@test "Arm: the code ahead is right where .ARM.exidx is not, in either instruction set" {
	machine armv7l
	exidx 0x8001d0a8
	program '10402de9 028b2ded 08d04de2 feffffeb 08d08de2 028bbdec 1080bd08 1080bde8  d840cde0 04f09de4'
	unwinds <<-E
		0: lr s0 # push {r4, lr}
		4: s1 s2 # vpush {d8}
		12: s5 s6 # bl
		20: s3 s4 # vpop {d8}
		32: s2 s3 # ldrd r4, r5, [sp], #8
	E
	program '10b5 2ded028b 82b0 fff7feff 02b0 bdec028b 08bf 10bd bde81040 00f001b8 00de 7047
		0837 bd46 80bd  0df1100d fde80245 5df804fb'
	unwinds <<-E
		0: lr s0 # push {r4, lr}
		1: lr s0 # with the Thumb bit
		6: s3 s4 # sub sp, #8
		12: s5 s6 # add sp, #8, and on past a conditional pop
		26: lr s0 # a tail call
		34 fp=0x8040: s19 s20 # adds r7, #8; mov sp, r7
		40: s6 s7 # add.w sp, sp, #16
	E
}

@test "rarer instructions are followed, and those that hide the stack pointer or the path end the walk" {
	while IFS=: read -r name code cases; do
		machine "$name"
		program "$code"
		tr '|' '\n' <<<"$cases" | unwinds
	done <<-E
		armv7l:08b1 bff35b8f b0f1010f 0df2040d 0df5807d ddf804e0 d1f80400 02b0 7047:0: s66 s67 # cbz, dmb, cmp.w, addw, ldr.w
		armv7l:00f00180 00de 10bd dfe800f0 10bd f0f700a0 10bd:0: s1 s2 # beq.w past udf|8: none # tbb|14: none # udf.w
		armv7l:08d08de2 0ef0a0e1 10809de9 08f0bce5 1eff2fe1:0: lr s2 # mov pc, lr|8: none # ldmib|12: lr s0 # the PLT
		aarch64:40000036 000020d4 fd7bc1a8 c0035fd6 ff6320cb c0035fd6:0: s1 s2 # tbz past brk|16: none # sub sp, sp, x0
		x86_64:488b6c2408 4883c410 c3 4889c4 c3:0: s2 s3 # mov 8(%rsp), %rbp|10: none # mov %rax, %rsp
	E
}

@test ".ARM.exidx may pop the stack pointer, names stripped functions, and is damaged if it runs past the file" {
	machine armv7l
	exidx 0x80800897
	program f000f0e7
	unwinds <<<'2 s0=0x8040: lr s16 # pop {r7}, sp = r7'
	same "$(sample 2 | ccname -q --symfs . -F sym | head -n 1)" program+0x1000
	exidx 0x10000
	program f000f0e7
	unwinds <<<'2: none'
	grep -q '1 at a damaged unwind table, /program$' warnings
}
