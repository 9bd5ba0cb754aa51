#!/usr/bin/env bats
# ftfmt on recordings of Linux 7.2, against the text that the kernel printed from the same buffer; and BTF.
# shellcheck disable=SC2154 # run sets stderr
load ../common
load ../shell/ftrace

recent() {
	fixture "ftrace/7.2/$1"
}

bodies() {
	ftfmt "$@" | events | sed -E 's/^.* [0-9]+\.[0-9]{6}: //'
}

# btf TYPES STRINGS: little-endian BTF with those sections, given in hex.
btf() {
	local types=${1// /}
	bytes 9feb0100 "$(le 4 24 0 $((${#types} / 2)) $((${#types} / 2)) $((${#2} / 2)))" "$types" "$2"
}

# An event whose format names a constant.
named_constant() {
	tracefs
	printf '%s\n' "${FORMAT%print fmt*}"'print fmt: "%s", __print_symbolic(REC->n, { GREEN, "green" })' >t/events/s/e/format
	bytes "$(page 0 "$(event 0 7)")" >cpu0
}

@test "lazy preemption has its own letters" {
	starts_like_kernel 7.2/lazy.txt "$(recent lazy.dat)"
	grep -qE '\] .[lbLB]... ' ours
}

@test "system calls show the user's data, also past a NUL, and openat its flags" {
	like_kernel 7.2/syscalls
	grep -q 'flags: O_RDONLY' ours
	like_kernel 7.2/syscall-nul
}

@test "stacks, also those of synthetic events" {
	starts_like_kernel 7.2/stacks.txt "$(recent stacks.dat)"
}

@test "function and event probes; the recording does not say what an event probe is attached to" {
	ftfmt --verbatim "$(recent fprobe.dat)" | events >ours
	events "$(recent fprobe.txt)" | sed 's/ exec: (sched.sched_process_exec) / exec:  /' | diff - ours
}

@test "the blk, hwlat, osnoise and timerlat tracers" {
	like_kernel 7.2/blk
	like_kernel 7.2/hwlat
	like_kernel 7.2/osnoise
	starts_like_kernel 7.2/timerlat.txt "$(recent timerlat.dat)"
}

@test "repeated functions, and the call graph" {
	like_kernel 7.2/func-no-repeats
	grep -q '(repeats: ' ours
	starts_like_kernel 7.2/graph.txt "$(recent graph.dat)"
}

@test "BTF gives functions their arguments, but not those of a module" {
	local name
	for name in func-args graph-args; do
		ftfmt "$(recent $name.dat)" | events >ours
		events "$(recent $name.txt)" | sed -E 's/( ext4_[a-z_]*( \[ext4\])?)\([^)]*\)/\1(?)/' | diff - ours
	done
}

@test "arguments are keys, and lines carry them without the BTF" {
	ftfmt --btf "$(recent vmlinux.btf)" --all "$(recent func-args.dat)" >lines
	ftfmt -F arg_filename,arg_how lines | grep -v '^-' >ours
	sed -nE 's/.*do_sys_openat2\(.*filename=0x(.*), how=(.*)\) .*/\1 \2/p' "$(recent func-args.txt)" |
		while read -r name how; do printf '0x%016x\t%s\n' "0x$name" "$how"; done >theirs
	[ -s theirs ]
	same "$(grep -cFxf theirs ours)" "$(wc -l <theirs)"
	ftfmt "$(recent func-args.dat)" | cmp - <(ftfmt lines)
}

@test "without BTF the arguments are unknown, and one warning says what to pass" {
	ftfmt --all "$(recent func-args.dat)" | grep -vE '^FORMAT.* id=1[0-9]{5} ' | sed 's/ format=[0-9]*//' >lines
	run -0 --separate-stderr ftfmt lines
	contains "$output" 'vfs_open(?) <-path_openat'
	same "$stderr" "ftfmt: warning: the arguments of functions need the kernel's BTF; pass --btf"
}

@test "an enumeration comes from BTF, after --define, and travels as a CONSTANT line" {
	named_constant
	btf "$(le 4 0 $((6 << 24 | 1)) 4 1 7)" "00$(hex GREEN)00" >vmlinux
	same "$(bodies --tracefs t cpu0)" 'e: 0x7'
	same "$(bodies --tracefs t --btf vmlinux cpu0)" 'e: green'
	same "$(bodies --tracefs t --btf vmlinux -D GREEN=8 cpu0)" 'e: 0x7'
	ftfmt --tracefs t --btf vmlinux --all cpu0 >lines
	same "$(grep ^CONSTANT lines)" 'CONSTANT - - - - name=GREEN value=7'
	same "$(bodies lines)" 'e: green'
}

@test "a name with two values in the BTF has none" {
	named_constant
	btf "$(le 4 0 $((6 << 24 | 1)) 4 1 7 0 $((6 << 24 | 1)) 4 1 8)" "00$(hex GREEN)00" >vmlinux
	same "$(bodies --tracefs t --btf vmlinux cpu0)" 'e: 0x7'
}

@test "BTF that cannot be read is damage, with its cause, and only if it is needed" {
	local file cause
	named_constant
	btf "$(le 4 0 $((6 << 24 | 2)) 4 1 7)" "00$(hex GREEN)00" >short
	btf "$(le 4 0 $((6 << 24 | 1)) 4 1 7)" "$(hex GREEN)00" >module
	printf '\177ELF' >elf
	while read -r file cause; do
		run -1 --separate-stderr ftfmt --tracefs t --btf "$file" cpu0
		contains "$stderr" "cannot read $file as BTF: $cause"
		contains "$output" 'e: 0x7'
	done <<-END
		short its last type is cut short
		module it is that of a module
		elf it is an ELF file
		cpu0 it lacks the magic number
	END
	like_kernel 7.2/hwlat --btf elf
}

@test "trace_printk packs shorts as ints in a kernel of unknown release" {
	same "$(bodies "$(recent bprint.dat)")" $'vfs_read: a=1 b=2 c=3\nvfs_read: from ksys_read+0x10/0x90 n=7'
}

@test "calls with return addresses are a call graph" {
	same "$(ftfmt "$(recent retaddr.dat)" | events | sed 's/.*|  //' | paste -s -d ,)" \
		'ksys_read() {,  vfs_read();,},ksys_read() {,  vfs_read();,}'
}

@test "the trampoline's mark, a buffer from an earlier boot, and a constant that this kernel lacks" {
	same "$(bodies "$(recent trampoline.dat)" | sed -n 2p)" ' => [FTRACE TRAMPOLINE]'
	same "$(bodies "$(recent lastboot.dat)")" 'vfs_read <-ksys_read'
	same "$(ftfmt --all "$(recent lastboot.dat)" | bodies)" 'vfs_read <-ksys_read'
	same "$(bodies "$(recent cpreason.dat)" | sed 's/.*: //')" $'hardlink\nsb needs cp'
}
