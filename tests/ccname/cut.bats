#!/usr/bin/env bats
# No caller is skipped or invented, and a stack that is cut short says so.
# shellcheck disable=SC2154 # run sets stderr
load ../common
load ../shell/cases
load ../shell/unwind
load ../shell/runtimes

USER=0xfffffffffffffe00

# recorded CHAIN...: samples of a program whose code is at 0x1000, with data at 0x3000.
recorded() {
	echo "ATTR - - - - index=0 event=e sample_type=CALLCHAIN${max_stack:+ max_stack=$max_stack}"
	echo 'MMAP2 - - 1 1 mode=user addr=0x1000 len=4096 path=/none/app prot=read,exec'
	echo 'MMAP2 - - 1 1 mode=user addr=0x3000 len=4096 path=[heap] data=1 prot=read,write'
	printf "SAMPLE 1 - 1 1 event=e comm=c mode=user chain=$USER,%s\n" "$@"
}

@test "a chain is cut at a caller that is in no executable map" {
	recorded 0x1010,0x1020,0x7f00,0x1030 0x1010,0x3010 0x1010,0x0 0x1010,0x2000 0x1010,0x1020 >in
	run -0 --separate-stderr ccname --fold in
	same "$output" $'c;[app];[app] 1\nc;[cut];[app] 2\nc;[cut];[app];[app] 1\nc;[unknown];[app] 1'
	contains "$stderr" '3 of 5 callchains are cut short'
	contains "$stderr" '--call-graph dwarf'
	same "$(ccname -q -F sample,depth,cut in | grep '1$' | xargs)" '1 1 1 2 0 1 3 0 1'
}

@test "without maps nothing shows that a caller is wrong" {
	same "$(recorded 0x5010,0x5020,0x5030 | ccname --fold 2>&1)" 'c;[unknown];[unknown];[unknown] 1'
}

@test "a chain of the kernel's greatest depth is cut" {
	deep() { seq -s , 4097 $((4096 + $1)); }
	cuts() { ccname -F sample,cut 2>warnings | awk '$2 == 1 { print $1 }' | xargs; }
	same "$(recorded "$(deep 126)" "$(deep 127)" | cuts)" 2
	contains "$(cat warnings)" kernel.perf_event_max_stack
	same "$(recorded "$(deep 200)" "$(deep 127)" | cuts)" ''
	same "$(max_stack=4 recorded "$(deep 4)" "$(deep 3)" | cuts)" 1
}

@test "the mark is the root in every form, and survives being read back" {
	recorded 0x1010,0x1020,0x7f00 0x1010 >in
	same "$(ccname -q --fold --root none in)" $'[app] 1\n[cut];[app];[app] 1'
	same "$(ccname -q --fold --reverse in)" $'[app];[app];[cut];c 1\n[app];c 1'
	ccname -q --fold in >expected
	ccname -q in | ccname --fold | cmp - expected
	ccname -q in | ccname | sort -r | ccname --fold | cmp - expected
	ccname --fold expected | cmp - expected
	same "$(ccname -q --fold -w 'cut == 1' in)" 'c;[cut];[app];[app] 1'
	same "$(ccname -q --report -F sym in | grep -c cut)" 0
}

@test "a sample that follows its deferred chain gets it, and one that never gets any is cut" {
	late=$FIXTURES/cases/late-deferred.lines
	same "$(ccname -F sample,level "$late" 2>&1 | xargs)" '1 k 1 . 1 . 2 k 2 . 2 .'
	same "$(sed '$s/0500000001/0600000001/' "$late" | ccname -q -F sample,cut | tail -n 1 | xargs)" '2 1'
	same "$(sed '$s/ 7 7 / 7 8 /' "$late" | ccname -q -F sample,cut | tail -n 1 | xargs)" '2 1'
}

@test "assembly that aligns its stack does not lose its caller to the frame pointer" {
	case_files
	same "$(stacks_of no-cfi)" 'main;handle;sign;kernel'
}

@test "a caller without a table or a frame of its own is passed by its code" {
	machine x86_64
	fde 0x1000 1 ''
	# At 0x1010: push %rbx; call; pop %rbx; ret. The frame pointer is an earlier caller's.
	program "c3 $(printf '90%.0s' {1..15}) 53 e800000000 5b c3"
	unwinds <<<'0 s0=0x1016 fp=0x8040: 0x1016 s2'
}

@test "a function that has a stub make its frame, as in V8's baseline code, is passed by the frame pointer" {
	machine x86_64
	fde 0x1000 1 ''
	# At 0x1010: call the stub; call; jump to the stub that returns.
	code="e800000000 e800000000 ffe0"
	load=$(jit_record 0 1 "$(num 4 1 1)$(num 8 0 0x5000 12 0)$(strings_hex f)${code// /}")
	bytes "$(jit_header)$load" >jit-1.dump
	program c3
	sample 0 s0=0x500a fp=0x8040 >in
	sed -i '1i MMAP2 0 - 1 1 mode=user addr=0x5000 len=4096 path=//anon\nMMAP2 0 - 1 1 mode=user addr=0x6000 len=4096 path=/jit-1.dump' in
	same "$(ccname -q --symfs . -F ip in | sed -n '2,3s/0x0*//p' | xargs)" "500a $(printf %x $((0x2008 + 9 * 8)))"
}

@test "a pointer to a function is not kept as the last caller of a chain that went astray" {
	machine x86_64
	fde 0x1000 1 ''
	program "c3 $(printf '90%.0s' {1..15})"
	chain() {
		printf '%s\n' 'MMAP2 - - 1 1 mode=user addr=0x0 len=20480 path=/program' "SAMPLE 1 - 1 1 mode=user chain=$USER,$1" |
			ccname -q --symfs . -F ip | sed 's/0x0*//' | xargs
	}
	same "$(chain 0x1000,0x2008,0x1008,0x100c,0x7f00)" '1000 2008'
	same "$(chain 0x1008,0x7f00)" 1008
}

@test "a table that needs a word below the dump is not blamed" {
	case_files
	same "$(stacks_of red-zone)" 'red-zone;[cut];rounds'
	contains "$(cat warnings)" 'lies below the dump'
}

@test "a fiber's stack is whole at the code that its function returns to" {
	machine x86_64
	fde 0x1000 1 ''
	fde 0x1040 4 0710
	# At 0x1010 glibc's __start_context; at 0x1020 the same with CET; at 0x1030 Boost's; at 0x1040 one that its table marks.
	program "c3 $(le 15 0) 4889dc488b3c244885ff $(le 6 0) f30f1efa4889dc488b3c244885ff 0000 4831ffe8"
	for exit in 0x1010 0x1020 0x1030 0x1040; do
		same "$(sample 0 s0=$exit | ccname --symfs . -F ip,cut 2>warnings | xargs)" \
			"0x0000000000001000 - 0x000000000000${exit#0x} -"
		same "$(grep -c 'cut short' warnings)" 0
	done
}

# go_stack FUNCTION: how a stack ends whose sample is in main.f, with a frame of 16 bytes, called from that function.
go_stack() {
	machine x86_64
	bytes "$(elf_of 8 .gopclntab "$(second_name=$1 frame_size=16 go_table 20 8)" .text "$(printf '%08192d' 0)")" >program
	sample 4 s2=0x1041 | ccname --symfs . --fold --root none 2>warnings
}

@test "a stripped Go program is unwound by its own table, and is whole at the start of a goroutine" {
	same "$(go_stack runtime.goexit)" 'runtime.goexit;main.f 1'
	same "$(cat warnings)" ''
	same "$(go_stack runtime.systemstack)" '[cut];runtime.systemstack;main.f 1'
	contains "$(cat warnings)" 'at a switch to another stack'
}

@test "a jitdump's unwind table and lines are used, also after perf inject" {
	case_files
	for name in dumping-jit injected; do
		same "$(stacks_of $name)" 'main;caller;jitted;callee'
		same "$(on $name -F sym,file,line | grep ^jitted | sort -u | xargs)" 'jitted demo.js 11'
		same "$(grep -c 'jit' warnings)" 0
	done
}

@test "V8's lines are moved back to their code" {
	table=$(jit_record 2 1 "$(num 8 0x5000 2 0x5040 7)$(strings_hex a.js)$(num 8 0x5044 8)ff00")
	load=$(jit_record 0 1 "$(num 4 1 1)$(num 8 0 0x5000 8 0)$(strings_hex f)9090909090909090")
	bytes "$(num 4 0x4a695444 1 40 62 0xdeadbeef 1)$(num 8 0 0)$table$load" >jit-1.dump
	same "$(ccname --symfs . -F sym,file,line <<-E | xargs
		MMAP2 0 - 1 1 mode=user addr=0x5000 len=4096 path=//anon
		MMAP2 0 - 1 1 mode=user addr=0x6000 len=4096 path=/jit-1.dump
		SAMPLE 2 - 1 1 mode=user ip=0x5003
		SAMPLE 2 - 1 1 mode=user ip=0x5004
	E
	)" 'f a.js 7 f a.js 8'
}

@test "a dex caller's address is the call itself" {
	same "$(ccname -q --fold "$FIXTURES/perf/dex-caller.data")" 'app;Demo.caller;Demo.callee 1000'
}

@test "--callers says so if the samples have no stacks" {
	case_files
	for name in work main; do
		on static --callers $name >/dev/null
		contains "$(cat warnings)" 'record with -g'
	done
	on no-cfi --callers sign | grep -q handle
	same "$(grep -c 'record with -g' warnings)" 0
}
