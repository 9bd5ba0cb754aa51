#!/usr/bin/env bats
# A key has one spelling and one type, in every option of every tool.
# shellcheck disable=SC2154 # run sets stderr
load ../common
load ../shell/stack

# walk KIND FIXTURE TOOL [OPTION...]: each key of the kind, through each option, beside what -F gives.
walk() {
	local kind=$1 file tool=("${@:3}" -q) key column=0 present
	file=$(fixture "$2")
	"${tool[@]}" -H -F all "$file" >table
	# One line of a sample stands for it in ccname's filters and groups.
	[ "$kind" != FRAME ] || { awk -F '\t' 'NR == 1 || $6 == 0' table >sampled && mv sampled table; }
	same "$(head -n 1 table | xargs)" "time cpu pid tid $("$3" --keys | sed -n "s/ [a-z_]*[*]//g; s/^$kind //p")"
	for key in $(head -n 1 table); do
		echo "$kind $key"
		column=$((column + 1))
		sed 1d table | cut -f $column >values
		present=$(grep -cvx -- - values || true)
		"${tool[@]}" --by "$key" --distinct "$key" --rate "${key/#depth/cpu}" -F "$key,count,distinct,matches" "$file" >groups
		same "$("${tool[@]}" --json -F "$key" "$file" | grep -c "\"$key\":")" "$("${tool[@]}" -F "$key" "$file" | grep -cvx -- -)"
		# These are written only where they differ from the first frame's, or on the last line.
		[[ $kind != FRAME || ! $key =~ ^(self_|cut|depth|mode) ]] || continue
		same "$(cut -f 1,2 groups | sort)" "$(sort values | uniq -c | awk '{ print $2 "\t" $1 }' | sort)"
		same "$(awk '$3 != ($1 != "-")' groups)" ''
		if [ "$kind" = FRAME ]; then
			same "$("${tool[@]}" --report --no-children -n --sort "$key" -F samples "$file" | awk '{ n += $1 } END { print n }')" "$(wc -l <values)"
		else
			same "$(awk '{ n += $4 } END { print n }' groups) $("${tool[@]}" -w "$key" -F time "$file" | wc -l)" "$present $present"
		fi
		if "${tool[@]}" --value "$key" -F min,max "$file" >extremes 2>errors; then
			same "$(grep -cxF -- "$(cut -f 1 extremes)" values | grep -cx 0)$(grep -cxF -- "$(cut -f 2 extremes)" values | grep -cx 0)" 00
		else
			contains "$(cat errors)" "--value takes a numeric key, which $key is not"
		fi
	done
}

@test "every key of SAMPLE works in every option" {
	walk SAMPLE perf/fields.data perfsplit
}

@test "every key of FRAME works in every option" {
	demo_files x86_64
	walk FRAME perf/group.data ccname --symfs x86_64 --kallsyms x86_64/kallsyms
}

@test "every key of SPE and TLP works in every option" {
	walk SPE spe/v2-context.data spedec
	walk TLP ptt/synthetic-8dw.data pttdec --match
}

@test "every key of EVENT and SPAN works in every option" {
	walk EVENT ftrace/sched.dat ftfmt
	walk SPAN ftrace/sched.dat ftfmt --spans all
}

@test "a tracepoint's field has ftfmt's value in perfsplit and ccname, with or without its prefix" {
	file=$(fixture perf/tracepoints.data)
	ftfmt -qr "$file" | grep -o ' arg_[a-z_0-9]*' | sort -u | xargs -n 16 | tr ' ' , >lists
	grep -q arg_filename lists
	while read -r keys; do
		ftfmt -q --json -F "time,$keys" "$file" | grep arg_ >expected
		perfsplit -q --json -F "time,$keys" "$file" | grep arg_ | diff expected -
		ccname -q --json -F "depth,time,$keys" "$file" | sed -n 's/"depth":0,//p' | grep arg_ | diff expected -
	done <lists
	ftfmt -q -e sched_switch -F arg_prev_pid "$file" >expected
	[ -s expected ]
	for tool in ftfmt perfsplit; do
		$tool -q -e sched_switch -F prev_pid "$file" | cmp expected -
	done
	same "$(ccname -q -e sched_switch --report --no-children -n --sort prev_pid -F prev_pid,samples "$file" | sort)" \
		"$(sort expected | uniq -c | awk '{ print $2 "\t" $1 }' | sort)"
	same "$(ccname -q -e sched_switch --fold --weight prev_pid "$file" | awk '{ n += $NF } END { print n }')" \
		"$(awk '{ n += $1 } END { print n }' expected)"
}

@test "an address and an array have one type in every tool" {
	format='format:\x0a\x09field:unsigned\x20long\x20site;\x09offset:8;\x09size:8;\x09signed:0;\x0a'
	format+='\x09field:short\x20args[2];\x09offset:16;\x09size:4;\x09signed:1;\x0aprint\x20fmt:\x20"%pS",\x20(void\x20*)REC->site'
	printf '%s\n' "FORMAT - - - - id=7 system=s event=e text=$format" \
		'SAMPLE 1 0 1 1 event=s:e ip=0x1 raw=07000000010000007e2a3882ffffffff0300feff' >in
	for tool in ftfmt perfsplit ccname; do
		same "$($tool -q --json -F site,args -w 'args == -2' in)" '{"site":"0xffffffff82382a7e","args":[3,-2]}'
	done
}

@test "a filter on a field leaves perfsplit's lines as they are" {
	file=$(fixture perf/tracepoints.data)
	perfsplit -q -k SAMPLE "$file" | grep ^SAMPLE | paste - <(perfsplit -q -F next_pid "$file") | awk -F '\t' '$2 == "0" { print $1 }' >expected
	[ -s expected ]
	perfsplit -q -w 'next_pid == 0' "$file" | grep ^SAMPLE | cmp expected -
}

@test "a name that no key or field has is refused before any sample is written" {
	for command in 'perfsplit -F prev_pi' 'perfsplit --by prev_pi' 'ccname -w prev_pi' 'ccname --report --sort prev_pi' 'spedec -F prev_pi'; do
		# shellcheck disable=SC2086 # a tool and its options
		run -2 --separate-stderr $command "$(fixture perf/tracepoints.data)"
		contains "$stderr" "no such key 'prev_pi'"
		same "$output" ''
	done
	run -0 ftfmt -F prev_pi "$(fixture ftrace/sched.dat)"
	contains "$output" 'no line had the key prev_pi'
}

@test "a value has its key's type, quoted or not" {
	file=$(fixture ftrace/sched.dat)
	expected=$(ftfmt -F next_pid "$file" | awk '$1 != "-" && $1 + 0 >= 171' | wc -l)
	[ "$expected" -gt 0 ]
	for value in 171 '"171"' 0xab; do
		same "$(ftfmt -r -w "arg_next_pid >= $value" "$file" | wc -l)" "$expected"
	done
	printf 'SAMPLE 1 - 1 1 comm=%s\n' 007 7 >in
	same "$(perfsplit -F comm -w 'comm == 7' in)" 7
}

@test "a bare name that an event and its line both have is refused, if --event names that event" {
	dat=$(fixture ftrace/sched.dat) perf=$(fixture perf/tracepoints.data)
	run -2 ftfmt -e sched_wakeup -w 'comm == x' < <(ftfmt "$dat")
	# shellcheck disable=SC2086 # a tool and its input
	for command in "ftfmt $dat" "ftfmt $perf" "perfsplit $perf" "ccname $perf"; do
		for event in sched_wakeup sched:sched_wakeup; do
			run -2 $command -e $event -w 'comm == x'
			contains "$output" 'write arg_comm for the first, or common_comm for the second'
		done
		run -0 $command -e 'sched_wak*' -w 'comm == x'
	done
	ftfmt -e sched_wakeup -F tid,comm,arg_pid "$dat" >all
	read -r tid comm pid <all
	same "$(ftfmt -e sched_wakeup -F tid -w "common_pid == $tid && common_comm == '$comm'" "$dat" | wc -l)" "$(cut -f 1 all | grep -cx "$tid")"
	same "$(ftfmt -e sched_wakeup -F tid -w "arg_pid == $pid" "$dat" | wc -l)" "$(cut -f 3 all | grep -cx "$pid")"
}

@test "a shorthand keeps the same lines as its expression" {
	printf 'SPE %s - - - %s\n' 1 total_lat=0 2 op=load 3 events=IMPDEF:12 4 events=LATE-PREFETCH,RETIRED >in
	same "$(spedec -F time --min-lat 0 in) $(spedec -F time -w 'total_lat >= 0' in)" '1.000000000 1.000000000'
	same "$(spedec -F time --events late-prefetch in | xargs)" '3.000000000 4.000000000'
	printf 'EVENT %s 0 - 5 event=e %s\n' 1 comm=a 2 '' >in
	same "$(ftfmt -F time --comm '<...>' in) $(ftfmt -F time -w 'comm == "<...>"' in)" '2.000000000 2.000000000'
}

# ccname's stacks, as the sum of the counts of the folded lines that pass awk's test.
holding() {
	awk "{ \$0 = \";\" \$0 } $1 { n += \$NF } END { print n + 0 }" folded
}

@test "in ccname, a frame's key is a list over the stack, and a sample's key is the sample's" {
	named clock --fold --weight count >folded
	count() { named clock -w "$1" --fold --weight count | awk '{ n += $NF } END { print n + 0 }'; }
	[ "$(holding '/;leaf[; ]/ && /;main[; ]/')" -gt 0 ]
	same "$(count '!(sym == leaf)')" "$(holding '!/;leaf[; ]/')"
	same "$(count 'sym != leaf')" "$(holding '!/;leaf[; ]/')"
	same "$(count 'sym == leaf && sym == main')" "$(holding '/;leaf[; ]/ && /;main[; ]/')"
	same "$(count 'sym == leaf && sym != main')" "$(holding '/;leaf[; ]/ && !/;main[; ]/')"
	same "$(count 'self_sym == leaf')" "$(holding '/;leaf [0-9]+$/')"
	same "$(count 'dso == libc.so.6')" "$(holding '/;.libc.so.6.[; ]/')"
	same "$(count 'mode == user')" "$(perfsplit -F mode "$(fixture perf/clock.data)" | grep -cx user)"
	run -2 ccname -w 'depth == 0' </dev/null
	contains "$output" self_sym
}

@test "rows of a report that tie go in the order of numbers" {
	same "$(printf 'SPE - - 1 1 pc=0x1 total_lat=%s\n' 100 20 9 | ccname -q --report --sort total_lat -F total_lat | xargs)" '9 20 100'
}

@test "--sort takes a frame's key for each frame, and buckets" {
	printf 'FRAME %s - 1 1 sample=%s depth=%s sym=f off=%s\n' 1.05 1 0 0x10 1.05 1 1 0x24 1.15 2 0 0x20 >in
	same "$(ccname --report --sort off/16 -F off,children,self in | xargs)" '0x20 100.00 50.00 0x10 50.00 50.00'
	same "$(ccname --report --no-children --sort time/0.1 -F time,self in | xargs)" '1.000000000 50.00 1.100000000 50.00'
}

@test "a key and the field of the same name stay apart, in whatever order they are named" {
	printf 'EVENT 1 0 - 1 event=e %s\n' 'comm=a arg_comm=b' arg_comm=c >in
	same "$(ftfmt --by arg_comm,common_comm -F arg_comm,comm,common_comm in | xargs)" 'b a a c - -'
	same "$(ftfmt --by tid,common_pid/10 -F tid,common_pid/10 in | xargs)" '1 0'
	printf 'SAMPLE 1 0 1 1 ip=0x1 %s\n' 'id=1 arg_id=2' arg_id=3 >in
	same "$(ccname -q -F arg_id,id in | xargs)" '2 1 3 -'
}

@test "srcline is a key like any other" {
	printf 'FRAME - - 1 1 sym=f file=/src/a.c line=%s\n' 3 3 4 >in
	same "$(ccname -F srcline -w 'srcline == a.c:4' in)" /src/a.c:4
	same "$(ccname --by srcline -F srcline,count in | xargs)" '/src/a.c:3 2 /src/a.c:4 1'
	same "$(ccname --report --sort srcline -F srcline in | xargs)" '/src/a.c:3 /src/a.c:4'
}
