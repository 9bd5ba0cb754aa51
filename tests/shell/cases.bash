# shellcheck shell=bash
# For the programs of tests/fixtures/cases.

# case_files: puts all the programs, and the files that their JITs wrote, into the current folder.
case_files() {
	local packed
	for packed in "$FIXTURES"/cases/*.zst; do
		[[ $packed == *.lines.zst ]] || cp "$(fixture "cases/$(basename "$packed" .zst)")" .
	done
}

# on NAME OPTION...: ccname on that recording. Warnings go to the file `warnings`.
on() {
	ccname --symfs . "${@:2}" "$(fixture "cases/$1.lines")" 2>warnings
}

# stacks_of NAME OPTION...: its distinct stacks, from main on.
stacks_of() {
	on "$@" --fold | sed 's/ [0-9]*$//; s/.*\[libc.so.6\];//' | sort -u
}

# symbols_in: the last column of a table's rows, sorted, with a comma after each.
symbols_in() {
	sed -n 's/^ .*\[\.\] //p' | sort | tr '\n' ,
}
