#!/usr/bin/env bats
# Chains of inlined functions, with files and lines, in what compilers and linkers write.
load ../common

# take NAME...: copies fixtures here.
take() {
	local name
	for name in "$@"; do
		cp "$(fixture "dwarf/$name")" "$name"
	done
}

# reads_as EXPECTED FILE [OTHER]...
reads_as() {
	take "$1.tsv" "${@:2}"
	[ -s "$1.tsv" ]
	inline-chains --sweep "${@:2}" >chains
	same "$(sort chains)" "$(sort "$1.tsv")"
}

each_reads_right() {
	local name
	for name in "$@"; do
		reads_as "$name" "$name"
	done
}

# places: the innermost file and line of each address.
places() {
	awk -F '\t' '$2 == 0 && $4 != "-" { print $1, $4, $5 }'
}

# patch_section FILE SECTION OFFSET HEX...
patch_section() {
	local start
	start=$(readelf -SW "$1" | sed -n "s/.* $2  *[A-Z]*  *[0-9a-f]* \([0-9a-f]*\) .*/\1/p")
	bytes "${@:4}" | dd of="$1" bs=1 seek=$((16#$start + $3)) conv=notrunc status=none
}

@test "DWARF 2 to 5 from gcc and clang, in both offset sizes" {
	each_reads_right gcc-{2,3,4,5,64} clang-{4,5,64}
}

@test "32-bit and big-endian programs" {
	each_reads_right i386 thumb ppc ppc64
}

@test "link-time optimisation, where names lie in other units" {
	each_reads_right gcc-lto clang-lto
}

@test "a unit that .debug_aranges leaves out is found" {
	each_reads_right mixed
}

@test "code that the linker discarded does not hide the code that it kept" {
	each_reads_right discarded-{bfd,gold,lld}-{4,5}
}

@test "kernel modules are laid out and relocated" {
	each_reads_right {x86_64,i386,aarch64,arm,ppc64}.ko
}

@test "sections compressed with zlib or zstd, or as .zdebug" {
	for file in zlib zstd zlib-gnu; do
		reads_as gcc-5 $file
	done
}

@test "dwz's shared file is known by its build id or checksum" {
	reads_as gcc-5 dwz gcc-4 dwz-5.sup dwz.alt
	reads_as gcc-5 dwz-5 gcc-4 dwz.alt dwz-5.sup
}

@test "without dwz's shared file only the names in it are lost" {
	take dwz dwz-5.sup gcc-5.tsv
	run -1 --separate-stderr inline-chains --sweep dwz
	same "$(cut -f 1,2,5 <<<"$output" | sort)" "$(cut -f 1,2,5 gcc-5.tsv | sort)"
	# shellcheck disable=SC2154 # set by run
	contains "$stderr" 'dwz.alt, which holds part of it, was not found'
	run -1 inline-chains --sweep dwz dwz-5.sup
	contains "$output" 'dwz-5.sup is from another build'
}

@test "split DWARF in .dwo files" {
	for name in split-gcc-4 split-clang-5; do
		reads_as $name $name $name-{first,second}.dwo
	done
	reads_as ppc64 split-ppc64 split-ppc64-{first,second}.dwo
	reads_as gcc-5 split-gcc-5 split-gcc-5-{first,second}.dwo
}

@test "split DWARF in a .dwp package, which is known by its units" {
	reads_as split-gcc-4 split-gcc-4 split-clang-5.dwp split-gcc-4.dwp
	reads_as split-clang-5 split-clang-5 split-gcc-4.dwp split-clang-5.dwp
}

@test "a .dwo file that is missing or stale costs its functions, not its lines" {
	take split-gcc-4{,.tsv,-second.dwo}
	run -1 --separate-stderr inline-chains --sweep split-gcc-4
	same "$(places <<<"$output")" "$(places <split-gcc-4.tsv)"
	same "$(cut -f 3 <<<"$output" | sort -u)" -
	contains "$stderr" '.dwo, which holds part of it, was not found'
	run -1 --separate-stderr inline-chains --sweep split-gcc-4 split-gcc-4-second.dwo
	same "$(grep second.cc <<<"$output")" "$(grep second.cc split-gcc-4.tsv)"
	contains "$stderr" 'split-gcc-4-second.dwo is from another build'
}

@test "only the sections that are asked for are read" {
	needs readelf
	take zlib gcc-5.tsv
	inline-chains --sweep --no-functions zlib >lines
	same "$(cut -f 1,4,5 lines | tr '\t' ' ')" "$(places <gcc-5.tsv)"
	patch_section zlib .debug_line 40 ffffffff
	inline-chains --sweep --no-lines zlib >functions
	same "$(cut -f 1-3 functions)" "$(awk '$3 != "-"' gcc-5.tsv | cut -f 1-3)"
	run -1 inline-chains --sweep zlib
	contains "$output" '.debug_line cannot be read: '
}

@test "a damaged unit is not read until an address falls in it, and costs only itself" {
	needs readelf
	take gcc-5 gcc-5.tsv
	patch_section gcc-5 .debug_info 4 0900
	grep second.cc gcc-5.tsv | cut -f 1 | uniq >addresses
	inline-chains gcc-5 <addresses >second
	same "$(cat second)" "$(grep -wFf addresses gcc-5.tsv)"
	run -1 --separate-stderr inline-chains --sweep gcc-5
	same "$output" "$(cat second)"
	contains "$stderr" ".debug_info, offset 0x0: a unit's version is not from 2 to 5"
}

@test "a damaged line table costs its lines, not the functions" {
	needs readelf
	take gcc-4 gcc-4.tsv
	patch_section gcc-4 .debug_line 14 00 # line_range, a divisor
	run -1 --separate-stderr inline-chains --sweep gcc-4
	same "$(awk '$3 != "-"' <<<"$output" | cut -f 1-3)" "$(awk '$3 != "-"' gcc-4.tsv | cut -f 1-3)"
	same "$(grep '\.cc' <<<"$output")" "$(grep second.cc gcc-4.tsv)"
	contains "$stderr" ".debug_line, offset 0x0: a line table's header is damaged"
}

@test "without a sound .debug_aranges the units' own ranges serve" {
	needs readelf
	take gcc-5 gcc-5.tsv
	patch_section gcc-5 .debug_aranges 0 f0ffff7f
	run -1 --separate-stderr inline-chains --sweep gcc-5
	same "$output" "$(cat gcc-5.tsv)"
	contains "$stderr" '.debug_aranges, offset 0x0: '
}

@test "a compressed section must unpack to its stated size, within the limit" {
	needs readelf
	take zstd
	patch_section zstd .debug_info 8 "$(le 8 100000)"
	run -1 inline-chains --sweep zstd
	contains "$output" '.debug_info cannot be read: it unpacks to less than its stated size'
	patch_section zstd .debug_info 8 "$(le 8 100000000)"
	run -1 inline-chains --sweep zstd
	contains "$output" '.debug_info cannot be read: it would unpack to more than the limit'
}

# assemble: makes `crafted`, a unit of DWARF 4 over 16 bytes of code at 0, around the entries of standard input.
assemble() {
	needs cc
	cc -c -x assembler -o crafted - <<-E
		.text
		.fill 16
		.section .debug_abbrev
		.byte 1, 0x11, 1, 0x11, 0x01, 0x12, 0x0b, 0, 0             /* the unit: low_pc, high_pc */
		.byte 2, 0x2e, 1, 0x03, 0x08, 0x11, 0x01, 0x12, 0x0b, 0, 0 /* a function: name, low_pc, high_pc */
		.byte 3, 0x1d, 1, 0x31, 0x13, 0x11, 0x01, 0x12, 0x0b, 0, 0 /* a copy: origin, low_pc, high_pc */
		.byte 4, 0x1d, 0, 0x55, 0x17, 0, 0                         /* a copy: ranges */
		.byte 5, 0x34, 0, 0x03, 0x7f, 0, 0                         /* a variable: a name of no known form */
		.byte 6, 0x1d, 0, 0, 0, 0                                  /* a copy without attributes */
		.section .debug_ranges
		.rept 20000
		.4byte 1, 2
		.endr
		.4byte 0, 0
		.section .debug_info
		unit: .4byte end - unit - 4
		.2byte 4
		.4byte 0
		.byte 4, 1, 0, 0, 0, 0, 16
		function: .byte 2, 'f', 0, 0, 0, 0, 0, 16
		$(cat)
		end:
	E
}

@test "references that go round in a circle end" {
	assemble <<<'copy: .byte 3; .4byte copy - unit, 0; .byte 16'
	run -1 --separate-stderr inline-chains crafted <<<0
	same "$(cut -f 3 <<<"$output" | xargs)" '- f'
	contains "$stderr" 'references go round in a circle'
}

@test "a chain has at most 1,024 frames" {
	assemble <<<'.rept 1023; .byte 3; .4byte function - unit, 0; .byte 16; .endr'
	inline-chains crafted <<<0 >chain
	same "$(wc -l <chain)" 1024
	assemble <<<'.rept 50000; .byte 3; .4byte function - unit, 0; .byte 16; .endr'
	run -1 --separate-stderr inline-chains crafted <<<0
	same "$output" "$(cat chain)"
	contains "$stderr" 'inlining is deeper than the limit of 1024'
}

@test "entries that all share one long list of ranges do not take quadratic time" {
	assemble <<<'.rept 20000; .byte 4; .4byte 0; .endr'
	run -1 inline-chains crafted <<<1
	contains "$output" 'its tables overlap'
}

@test "what precedes an unknown form is kept" {
	assemble <<<'.byte 3; .4byte function - unit, 0; .byte 16, 5, 0, 0'
	run -1 --separate-stderr inline-chains crafted <<<0
	same "$(cut -f 3 <<<"$output" | xargs)" 'f f'
	contains "$stderr" '.debug_info, offset 0x24: an entry is cut short, or has an unknown abbreviation or form'
}

@test "a function has at most 4,194,304 inlined copies" {
	needs_native
	assemble <<<'.fill 4194304, 1, 6'
	run -1 inline-chains crafted <<<0
	contains "$output" 'past the limit of 4194304'
}

# odd_units: makes `odd`, whose unit N begins at 0x40 * N in .debug_info and has the 16 bytes of code at 0x10 * N.
odd_units() {
	needs cc
	cc -c -x assembler -o odd - <<-'E'
		.text
		.fill 0x100
		.section .debug_abbrev
		.byte 1, 0x11, 1, 0, 0                                           /* a unit */
		.byte 2, 0x11, 0, 0x10, 0x0b, 0, 0                               /* a unit: stmt_list */
		.byte 3, 0x2e, 0, 0x03, 0x08, 0x55, 0x0b, 0, 0                   /* a function: name, ranges */
		.byte 4, 0x2e, 0, 0x55, 0x23, 0, 0                               /* ranges as rnglistx */
		.byte 5, 0x2e, 0, 0x11, 0x01, 0x12, 0x0b, 0x03, 0x16, 0, 0       /* low_pc, high_pc, a name of any form */
		.byte 6, 0x2e, 0, 0x11, 0x01, 0x12, 0x0b, 0x31, 0x10, 0, 0       /* the same with an origin as ref_addr */
		.section .debug_str
		.asciz "indexed"
		.section .debug_str_offsets
		.4byte 99, 0
		.section .debug_rnglists
		.byte 6, 0, 0, 0, 0, 16, 0, 0, 0, 0 /* start_end */
		.byte 8                             /* no known kind */
		.section .debug_ranges
		.4byte -1, 0x7000, 0, 16, -1, 0x20, 0, 16, 0, 0 /* a discarded base, and a real one */

		.macro unit n, version, address_size=4
		.section .debug_aranges
		.4byte 28
		.2byte 2
		.4byte 0x40 * \n
		.byte 4, 0, 0, 0, 0, 0
		.4byte 0x10 * \n, 16, 0, 0
		.section .debug_info
		.org 0x40 * \n
		.4byte 0x3c
		.2byte \version
		.if \version == 5
		.byte 1, \address_size, 0, 0, 0, 0
		.else
		.byte 0, 0, 0, 0, \address_size
		.endif
		.endm
		.macro function n, abbreviation
		.byte 1, \abbreviation, 0x10 * \n, 0, 0, 0, 16
		.endm
		/* A line table of version 2 with one file. Its program ends at the label 9. */
		.macro lines n, offset, header_end=0
		unit \n, 4
		.byte 2, \offset
		.section .debug_line
		.org \offset
		.4byte 9f - . - 4
		.2byte 2
		.4byte 21
		.byte 1, 1, 0, 1, 10, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 'a', 0, 0, 0, 0, \header_end
		.byte 0, 5, 2, 0x10 * \n, 0, 0, 0
		.endm

		unit 0, 5; .byte 1, 3, 'f', 0, 0
		unit 1, 5; .byte 1, 3, 'f', 0, 10
		unit 2, 4; .byte 1, 3, 'g', 0, 0
		unit 3, 5; .byte 1, 4, 99
		unit 4, 5; function 4, 5; .byte 0x27, 1, 0, 0
		unit 5, 4; function 5, 5; .byte 0x0e, 0x99, 0, 0, 0
		unit 6, 4; function 6, 5; .byte 0xa1, 0x3e, 0, 0, 0, 0
		unit 7, 4; function 7, 6; .4byte 0x9999
		unit 8, 4, 3
		unit 9, 4; .byte 99
		/* copy, fixed_advance_pc, define_file, set_file, copy, advance_pc, end_sequence */
		lines 10, 0; .byte 1, 9, 8, 0, 0, 6, 3, 'b', 0, 0, 0, 0, 4, 2, 1, 2, 8, 0, 1, 1; 9:
		lines 11, 0x40; .byte 0, 4, 2, 0, 0, 0; 9:
		lines 12, 0x80; .byte 1, 2, 8, 1; 9:
		lines 13, 0xc0, 'b'; 9:
		.section .debug_info
		.org 0x40 * 14
	E
}

@test "rare forms, ranges and line opcodes are read, and each kind of damage is named with its place" {
	odd_units
	inline-chains odd <<<$'0\n20\n40\na7\na8' >chains
	same "$(cut -f 3- chains | xargs)" 'f - 0 g - 0 indexed - 0 - a 1 - b 1'
	while read -r address message; do
		run -1 inline-chains odd <<<"$address"
		contains "$output" "$message"
	done <<-E
		10 .debug_rnglists, offset 0xa: a list of ranges is cut short, or has an unknown item
		30 .debug_rnglists, offset 0x0: an index lies past the end of the section
		50 .debug_str, offset 0x99: no string of up to 1 MiB is there
		60 it refers to a supplementary file, but names none
		70 .debug_info, offset 0x380: a unit is empty, or reaches past the end of the section
		80 .debug_info, offset 0x200: a unit's header is damaged
		90 .debug_info, offset 0x24c: an entry is cut short
		b0 .debug_line, offset 0x40: a line program is damaged or cut short
		c0 .debug_line, offset 0x80: a line program is damaged or cut short
		d0 .debug_line, offset 0xc0: a line table's header is damaged
	E
}

@test "a damaged index of a package, and relocations that cannot be applied, are named" {
	needs readelf
	take split-gcc-4{,.dwp} x86_64.ko
	patch_section split-gcc-4.dwp .debug_cu_index 12 ffffff00 # the number of slots
	run -1 inline-chains --sweep split-gcc-4 split-gcc-4.dwp
	contains "$output" '.debug_cu_index of split-gcc-4.dwp, offset 0x0: the index is cut short'
	patch_section x86_64.ko .rela.debug_info 0 ffffff00 # r_offset
	run -1 inline-chains --sweep x86_64.ko
	contains "$output" '.debug_info cannot be read: a relocation lies outside it'
	bytes 0200 | dd of=x86_64.ko bs=1 seek=18 conv=notrunc status=none # e_machine
	run -1 inline-chains --sweep x86_64.ko
	contains "$output" 'cannot be read: the relocations of its machine are not known'
}
