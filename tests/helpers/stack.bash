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
