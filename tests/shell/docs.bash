# shellcheck shell=bash disable=SC2016 # a script is written in single quotes
# For tests that run the manual's commands as they are written.

in_demo_folder() {
	"$TOP/scripts/dev/demo" . >demo.txt
	export share=$TOP/scripts
}

# literal_blocks PAGE HEADING: the commands under that heading of a manual page.
literal_blocks() {
	awk -v heading="$2" '/^\.S[hs] / { inside = index($0, heading) == 5 } /^\.Ed/ { copying = 0 } copying
		inside && /^\.Bd -literal/ { copying = 1 }' "$TOP/man/$1" | sed 's/\\e/\\/g'
}

# recipe HEADING [PAGE]: runs them, and fails if there are none. The page is traceline.7 by default.
recipe() {
	MAKEFLAGS='' bash -eo pipefail -c "$(literal_blocks "${2:-traceline.7}" "$1" | grep . || echo false)" 2>warnings
}

# replay: runs each command of a transcript on standard input, and prints the transcript that results.
# A command follows "$ ", and goes on after a line that ends in | or a backslash.
replay() {
	local command
	awk '/^\$ / || goes_on { goes_on = /[|\\]$/; printf "%s%s", $0, goes_on ? "\001" : "\n" }' | while read -r command; do
		command=${command//$'\1'/$'\n'}
		echo "$command"
		command=${command#\$ }
		MAKEFLAGS='' bash -c "${command//..\/..\/scripts/$share}" </dev/null 2>&1 | expand | sed 's/ *$//'
	done
}

# follows_tutorial PAGE: its commands, run in the demo's folder, print what it shows.
follows_tutorial() {
	sed -n '/^\.Bd -literal$/,/^\.Ed/p' "$1" | sed '/^\.[BE]d/d; s/\\e/\\/g' | grep . >shown
	replay <shown >printed
	diff shown printed
}

# with_released_inputs: the files that the recipes of tests/fixtures/released take. ccname gets the demo's symbols, so that
# no name comes from this machine, and the tools are silent, as their warnings are no promise.
with_released_inputs() {
	local name tool
	in_demo_folder
	for name in sched.dat stacks.dat function_graph.dat raw-cpu0 raw-cpu1 raw-kallsyms; do
		cp "$(fixture ftrace/$name)" .
	done
	mkdir tracefs quiet
	tar xf "$(fixture ftrace/raw-tracefs.tar)" -C tracefs
	for tool in perfsplit 'ccname --symfs symfs --kallsyms kallsyms' spedec pttdec ftfmt; do
		printf '#!/bin/sh\nPATH=${PATH#*:} exec %s -q "$@"\n' "$tool" >"quiet/${tool%% *}"
	done
	chmod +x quiet/*
	PATH=$PWD/quiet:$PATH
}
