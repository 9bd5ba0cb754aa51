#!/usr/bin/env bats
# Names that need more than a symbol table: those of JIT code, of stripped Go programs, and demangled ones.
load ../common
load ../shell/runtimes

MONOTONIC='ATTR - - - - index=0 event=cpu-clock flags=use_clockid clockid=1'

# jit_process PID PATH: it maps its dump, and has code at 0x1000.
jit_process() {
	echo "MMAP2 1 - $1 $1 mode=user addr=0x900000 len=4096 pgoff=0x0 path=$2 prot=read,exec"
	echo "MMAP2 1 - $1 $1 mode=user addr=0x1000 len=4096 pgoff=0x0 path=//anon prot=read,exec"
}

# samples PID SECONDS:ADDRESS...
samples() {
	local sample
	for sample in "${@:2}"; do
		echo "SAMPLE ${sample%:*} - $1 $1 mode=user ip=${sample#*:}"
	done
}

# shown KEYS OPTION...: on one line. Warnings go to the file `warnings`.
shown() {
	ccname -F "$@" 2>warnings | tr '\t' , | xargs -d '\n'
}

warned() {
	same "$(wc -l <warnings)" 1
	contains "$(cat warnings)" "$1"
}

reusing_dump() {
	bytes "$(jit_header && jit_load 2 0x1000 16 f && jit_load 2 0x1100 16 h && jit_move 4 0x1000 0x1200 16 &&
		jit_load 6 0x1000 16 g)"
}

@test "JIT code is named by what its dump had there at the time of the sample" {
	reusing_dump >jit-1.dump
	{ echo "$MONOTONIC" && jit_process 1 "$PWD/jit-1.dump" && samples 1 {1,3,5,7,3}:0x1004 {3,5}:0x1204; } >lines
	same "$(shown sym <lines)" '- f - g f - f'
	same "$(cat warnings)" ''
}

@test "with another clock, a reused address has no name, and a warning says how to record" {
	reusing_dump >jit-1.dump
	{ jit_process 1 "$PWD/jit-1.dump" && samples 1 3:0x1004 1:0x1104 7:0x1004; } >lines
	same "$(shown sym <lines)" '- h -'
	warned '-k mono'
}

@test "each process has its own dump, which --symfs finds under its path or by its name" {
	mkdir -p root/app
	bytes "$(jit_header && jit_load 1 0x1000 16 one)" >root/app/jit-1.dump
	bytes "$(jit_header && jit_load 1 0x1000 16 two)" >root/jit-7.dump
	{
		echo "$MONOTONIC" && jit_process 1 /app/jit-1.dump && jit_process 2 /app/jit-7.dump && jit_process 3 /jit-3.dump
		samples 1 2:0x1000 && samples 2 2:0x1000 && samples 3 2:0x1000
	} >lines
	same "$(shown sym --symfs root <lines)" 'one two -'
	warned /jit-3.dump
}

@test "a dump is read on as it grows" {
	has_lines() {
		[ "$(wc -l <found)" -eq "$1" ]
	}
	bytes "$(jit_header && jit_load 2 0x1000 16 f)" >jit-1.dump
	: >found
	{
		echo "$MONOTONIC" && jit_process 1 "$PWD/jit-1.dump" && samples 1 3:0x1000
		eventually has_lines 1
		bytes "$(jit_load 4 0x1000 16 g)" >>jit-1.dump
		samples 1 5:0x1000
	} | ccname -F sym >>found
	same "$(xargs <found)" 'f g'
}

@test "a damaged dump costs its later names and a warning" {
	bytes "$(jit_header && jit_load 1 0x1000 16 f && num 8 0 0 && jit_load 1 0x1100 16 g)" >jit-1.dump
	{ echo "$MONOTONIC" && jit_process 1 "$PWD/jit-1.dump" && samples 1 2:0x1000 2:0x1100; } >lines
	same "$(shown sym <lines)" 'f -'
	warned 'jit-1.dump: offset 0x63: a record is shorter than its header'
}

# go_program TABLE: lines with samples in it.
go_program() {
	bytes "$(elf_of 8 .gopclntab "$1" .text "$(printf %08192d 0)")" >program
	echo "MMAP2 1 - 1 1 mode=user addr=0x400000 len=8192 pgoff=0x0 path=$PWD/program"
	samples 1 2:0x401008 2:0x401030 2:0x401044
}

@test "a stripped Go program has names and lines" {
	go_program "$(go_table 20 8)" >lines
	same "$(shown sym <lines)" 'main.f - main.(*T).g'
	same "$(shown file,line <lines)" 'b.go,300 -,- -,-'
}

@test "a damaged Go table costs its names and a warning" {
	go_program "$(go_table 20 8 | cut -c 1-180)" >lines
	same "$(shown sym <lines)" '- - -'
	warned 'Go table is damaged'
}

# mangled_samples: lines with two overloads of a C++ function, called from Rust.
mangled_samples() {
	mkdir -p root/tmp
	printf '%s\n' '1000 10 _ZN1a1fEi' '1010 10 _ZN1a1fEc.cold' '1020 10 _RNvMCs0_1bAhj20_1w' >root/tmp/perf-1.map
	echo 'MMAP2 1 - 1 1 mode=user addr=0x1000 len=4096 pgoff=0x0 path=//anon prot=read,exec'
	echo 'COMM 1 - 1 1 comm=app'
	printf 'SAMPLE 2 - 1 1 mode=user period=1 chain=%s,0x1024\n' 0x1004 0x1014
}

@test "--demangle gives the short or the full form, and escapes it afterwards" {
	mangled_samples >lines
	same "$(shown sym --symfs root -C <lines)" 'a::f <[u8;\x2032]>::w a::f <[u8;\x2032]>::w'
	same "$(ccname --symfs root --demangle=full -F sym <lines | sed -n '1p; 3,4p' | sed 's/\\x20/ /g')" \
		$'a::f(int)\na::f(char) [clone .cold]\n<[u8; 32: usize]>::w'
}

@test "overloads fold into one stack, and a semicolon in a name does not split its frame" {
	mangled_samples >lines
	ccname --symfs root -C --fold <lines >folded
	same "$(awk -F ';' '{ print NF, $NF }' folded)" '3 a::f 2'
}

@test "FRAME lines and folded stacks are demangled when they are read back" {
	mangled_samples >lines
	ccname --symfs root -C --fold <lines >expected
	contains "$(cat expected)" a::f
	same "$(ccname --symfs root <lines | ccname -C --fold)" "$(cat expected)"
	same "$(ccname --symfs root --fold <lines | ccname -C --fold)" "$(cat expected)"
}

@test "a dump with another inode than the mapped one is not used" {
	reusing_dump >jit-1.dump
	{ echo "$MONOTONIC" && jit_process 1 "$PWD/jit-1.dump inode=1" && samples 1 3:0x1004; } >lines
	same "$(shown sym <lines)" -
	warned 'the file here is not the one that was mapped'
}
