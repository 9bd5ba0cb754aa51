# shellcheck shell=bash
# Comparing with the kernel's text; and ring-buffer pages, tracefs directories and trace.dat files, spelt out in hex.

events() {
	grep -av '^#' "$@"
}

# like_kernel NAME [OPTION...]: every line is the kernel's.
like_kernel() {
	ftfmt --verbatim "${@:2}" "$(fixture "ftrace/$1.dat")" | events >ours
	events "$(fixture "ftrace/$1.txt")" | diff - ours
}

# starts_like_kernel TEXT [OPTION...]: for recordings that go on past their text.
starts_like_kernel() {
	events "$(fixture "ftrace/$1")" >theirs
	ftfmt --verbatim "${@:2}" | events >ours
	head -n "$(wc -l <theirs)" ours | diff theirs -
}

HEADER_PAGE=$'\tfield: u64 timestamp;\toffset:0;\tsize:8;\n\tfield: local_t commit;\toffset:8;\tsize:8;\n\tfield: char data;\toffset:16;\tsize:112;\n'
FORMAT=$'name: e\nID: 1\nformat:\n\tfield:int n;\toffset:8;\tsize:4;\tsigned:1;\n\nprint fmt: "n=%d", REC->n\n'

tracefs() {
	mkdir -p t/events/s/e
	echo "$HEADER_PAGE" >t/events/header_page
	echo "$FORMAT" >t/events/s/e/format
	echo '5 five' >t/saved_cmdlines
}

# entry TYPE DELTA
entry() {
	le 4 $(($1 | $2 << 5))
}

# event DELTA N [FLAGS [PREEMPT_COUNT [TID]]]
event() {
	entry 3 "$1" && le 2 1 && le 1 "${3:-0}" "${4:-0}" && le 4 "${5:-5}" "$2"
}

# page TIME HEX [COMMIT_BITS [HEX_AFTER]]: 128 bytes, in hex.
page() {
	local hex
	hex=$(le 8 "$1" $((${#2} / 2 | ${3:-0})))$2${4:-}
	printf '%s%0*d' "$hex" $((256 - ${#hex})) 0
}

hex() {
	printf '%s' "$1" | od -An -v -tx1 | tr -d ' \n'
}

# blob SIZE TEXT
blob() {
	le "$1" ${#2} && hex "$2"
}

# option ID HEX
option() {
	le 2 "$1" && le 4 $((${#2} / 2)) && printf '%s' "$2"
}

# start VERSION
start() {
	echo "170844$(hex "tracing$1")00 00 08 $(le 4 128)"
}

# version_6 OPTIONS: the start of a file with one CPU, in hex.
version_6() {
	echo "$(start 6) $(hex header_page)00 $(blob 8 "$HEADER_PAGE") $(hex header_event)00 $(le 8 0) $(le 4 0 1) 7300 $(le 4 1)" \
		"$(blob 8 "$FORMAT") $(le 4 0 0) $(le 8 0) $(le 4 1) $(hex 'options  ')00 $1 0000"
}

# flyrecord OPTIONS PAGE [AFTER_TABLE]
flyrecord() {
	bytes "$(version_6 "$1") $(hex flyrecord)00 $(le 8 1024 128) ${3:-}" >trace.dat
	truncate -s 1024 trace.dat
	bytes "$2" >>trace.dat
}

# section ID HEX [FLAGS]
section() {
	le 2 "$1" "${3:-0}" && le 4 0 && le 8 $((${#2} / 2)) && printf '%s' "$2"
}

# rounded_spans OPTION...: sorted, and as spans.awk prints them from text that is rounded to microseconds.
rounded_spans() {
	ftfmt -q --spans wait,sleep,syscall,irq,softirq,block,slice -F type,tid,time,duration,name,begin_id "$@" | awk -F '\t' '
		function rounded(ns) { ns = int((ns + 500) / 1000); return sprintf("%d.%06d", int(ns / 1e6), ns % 1e6) }
		{ sub(/\./, "", $3); gsub(/\\x20/, " ", $5); print $1, $2, rounded($3 + 0), rounded($3 + $4), $1 == "syscall" && $6 != "-" ? $6 : $5 }' | sort
}

# graph_durations FILE: from the kernel's text of a call graph, the function and duration of each call whose entry it shows.
graph_durations() {
	awk -F '|' '
		function task_of(cpu, name) { return name ~ /-0$/ ? name cpu : name }
		NR == FNR { if (/^ *[0-9]+\) .* => / && split($0, words, " ") && !(words[1] in task)) task[words[1]] = task_of(words[1], words[2]); next }
		/^ *[0-9]+\) .* => / { count = split($0, words, " "); task[words[1]] = task_of(words[1], words[count]); next }
		NF < 2 || $2 ~ /^ *\/\*/ { next }
		{ count = split($1, words, " "); call = task[words[1]] " " match($2, /[^ ]/); name = substr($2, RSTART); sub(/[ (].*/, "", name) }
		/\{$/ { open[call] = name }
		/;$/ { print name, words[count - 1] }
		name == "}" && call in open { print open[call], words[count - 1]; delete open[call] }' "$1" "$1" | sort
}

# call_durations FILE: the same from ftfmt. The kernel cuts a duration to eight characters.
call_durations() {
	ftfmt -q --spans call -F name,duration "$1" |
		awk '{ us = int($2 / 1000); print $1, (us >= 1e6 ? us : substr(sprintf("%d.%03d", us, $2 % 1000), 1, 8)) }' | sort
}
