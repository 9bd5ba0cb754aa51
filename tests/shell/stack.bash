# shellcheck shell=bash
# Shared by ccname's tests.

# demo_files MACHINE: makes the folder MACHINE, with the demo's programs where they were and a kallsyms.
demo_files() {
	mkdir -p "$1"/usr/{bin,lib}
	cp "$(fixture "stack/$1/demo")" "$(fixture "stack/$1/demo-child")" "$1/usr/bin"
	cp "$(fixture "stack/$1/libdemo.so")" "$1/usr/lib"
	cp "$(fixture "stack/$1/kallsyms")" "$1"
}

# named RECORDING OPTION...: ccname on a fixture, with its symbols.
named() {
	local machine=x86_64
	[[ $1 != s390x-* ]] || machine=s390x
	[ -d $machine ] || demo_files $machine
	ccname -q --symfs $machine --kallsyms $machine/kallsyms "${@:2}" <"$(fixture "perf/$1.data")"
}

# stacks 'PERIOD LEAF ... ROOT'...: FRAME lines. A frame is SYM, or SYM/MODE.
stacks() {
	printf '%s\n' "$@" | awk '{
		for (i = 2; i <= NF; i++)
			printf "FRAME %d 0 1 %d sample=%d depth=%d sym=%s mode=%s dso=/bin/app comm=app event=e period=%d\n",
				NR, NR, NR, i - 2, (split($i, part, "/") ? part[1] : ""), part[2] ? part[2] : "user", $1 }'
}
