#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
# Filters choose events, by any name that the text gives them, and change none.
load ../common
load ../shell/docs

# called NAME FIXTURE: the kernel's lines that have NAME after their time.
called() {
	grep -aE "^.* [0-9]+\.[0-9]{6}: $1" "$(fixture "ftrace/$2.txt")"
}

chosen() {
	ftfmt --verbatim -e "$1" "$(fixture "ftrace/$2.dat")" | grep -aE ' [0-9]+\.[0-9]{6}: '
}

@test "a call's duration is the same under any filter" {
	trace=$(fixture ftrace/function_graph.dat)
	ftfmt -F event,time,cpu,duration "$trace" | grep ^funcgraph_entry >whole
	[ "$(grep -c '[0-9]$' whole)" -gt 1000 ]
	ftfmt -e funcgraph_entry -F event,time,cpu,duration "$trace" | diff whole -
	ftfmt -e funcgraph_entry --cpu 1 -F event,time,cpu,duration "$trace" | diff <(awk '$3 == 1' whole) -
	leaf=$(awk '$4 != "-" { print; exit }' whole)
	same "$(ftfmt --time ",$(cut -f 2 <<<"$leaf")" -F event,time,cpu,duration "$trace" | tail -n 1)" "$leaf"
	grep -a -m 500 '();$' "$(fixture ftrace/function_graph.txt)" >kernel
	ftfmt -e funcgraph_entry "$trace" | grep -a '();$' | sed -n 1,500p | diff kernel -
}

@test "an exit is shown even if a filter took the exit of the leaf before it" {
	ftfmt --all "$(fixture ftrace/function_graph.dat)" >lines
	awk '$1 != "EVENT" || !is_leaf; $1 == "EVENT" { is_leaf = / duration=/ }' <(ftfmt --all --cpu 0 lines) | ftfmt >text
	grep -q '}$' text
	ftfmt --cpu 0 lines | diff - text
}

@test "--event knows markers, trace_printk and system calls by their names in the text" {
	called tracing_mark_write: sched >markers
	chosen tracing_mark_write sched | diff markers -
	chosen 'tracing_mark*' sched | diff markers -
	writer=$(ftfmt -e bprint -F text "$(fixture ftrace/sched.dat)" | sed -n '1s/:.*//p')
	called "$writer:" sched >messages
	chosen "$writer" sched | diff messages -
	called 'sys_openat[( ]' syscalls >calls
	chosen sys_openat syscalls | diff calls -
	same "$(ftfmt -e 'print,!tracing_mark_write' -F event "$(fixture ftrace/sched.dat)")" ''
}

@test "--event tracing_mark_write keeps every kind of Perfetto marker, also from lines" {
	protobuf >trace <<<'1{1{2{1:1 2:5 3{2:"B|5|a\n"}} 2{1:2 2:5 13{1:1 2:0}} 2{1:3 2:5 331{1:1 2:5 3:"b" 4:0}}}}'
	same "$(ftfmt -e tracing_mark_write -F event trace | xargs)" 'print 0'
	same "$(ftfmt --all trace | ftfmt -e tracing_mark_write -F event | xargs)" 'print 0'
}

@test "only a filter that matches nothing by itself is said to" {
	trace=$(fixture ftrace/sched.dat)
	for others in '--cpu 1' '-e sched_process_fork' '--time 0,59.31'; do
		# shellcheck disable=SC2086 # an option and its value
		run -0 --separate-stderr ftfmt -F time --comm sleep $others "$trace"
		same "$output|$stderr" '|'
	done
	run -0 --separate-stderr ftfmt -F time --cpu 1 --comm nobody -e nothing "$trace"
	same "$stderr" $'ftfmt: warning: --event nothing matched nothing\nftfmt: warning: --comm nobody matched nothing'
}

@test "--pid names --tid where the trace has no tgids" {
	run -0 --separate-stderr ftfmt --pid 151 "$(fixture ftrace/sched.dat)"
	contains "$stderr" '--pid 151 matched nothing'
	contains "$stderr" '--tid'
}

@test "a filter that drops the FORMAT lines leaves every value, even of calls and markers" {
	printf 'EVENT 1.0 0 1 1 system=%s\n' 'ftrace event=funcgraph_entry arg_func=0x10' 'ftrace event=print arg_buf=x' \
		'syscalls event=sys_enter_close arg_fd=3' >lines
	same "$(ftfmt -q lines | sed -n 's/.*1.000000: //p')" $'funcgraph_entry: func=0x10\nprint: buf=x\nsys_enter_close: fd=3'
}

@test "a mistake in an option's value is a usage error that says what the option takes" {
	local options message
	while IFS='|' read -r options message; do
		# shellcheck disable=SC2086 # several words
		run -2 ftfmt $options /dev/null
		contains "$output" "$message"
	done <<-'E'
		-O sym-offset,tgid|-retval-hex, not 'tgid'
		-D HZ=fast|--define takes NAME=NUMBER, not 'HZ=fast'
		-D =1|--define takes NAME=NUMBER, not '=1'
		--pair a|--pair takes BEGIN,END and up to 8 keys
		--pair a,b,c=|--pair takes BEGIN,END and up to 8 keys
		--pair a,b,1,2,3,4,5,6,7,8,9|--pair takes BEGIN,END and up to 8 keys
	E
}

@test "a buffer of one of several files goes by the file's name, its own, and both" {
	local name
	printf 'EVENT 1.0 0 - 5 event=%s\n' top 'inner instance=i' >a
	echo 'EVENT 2.0 0 - 5 event=other' >b
	same "$(for name in a i a:i; do ftfmt --instance $name -F event a b | xargs; done)" $'top inner\ninner\ninner'
}
