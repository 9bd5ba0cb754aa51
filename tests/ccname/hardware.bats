#!/usr/bin/env bats
# ccname on Arm SPE and branch stacks, the names of data, and bolt.awk.
# shellcheck disable=SC2154 # run sets stderr
load ../common
load ../shell/docs

# The program `sharing` has its code at 0x401000, count_hit at 0x401106, coin at 0x401130 and stats, in .bss, at 0x40c0c0.
CODE_MAP='MMAP2 - - 1 1 mode=user addr=0x401000 len=4096 pgoff=0x1000 path=/sharing prot=read,exec'

with_program() {
	cp "$(fixture spe/sharing)" sharing
	sed "s|path=/sharing|path=$PWD/sharing|" "$(fixture spe/sharing.lines)" >perf.data
}

# example PATTERN: the output of that command of spedec(1), less its heading.
example() {
	sh -c "$(literal_blocks spedec.1 EXAMPLES | grep -e "$1")" | sed 1d
}

# names KEYS [OPTION...]: of the lines on standard input, on one line.
names() {
	ccname -q --symfs . -F "$@" | tr '\t' ' ' | paste -s -d ';'
}

@test "SPE in a recording is what spedec --all would give" {
	local name options
	for name in v2-context v1-switch v2-pipe v2-per-thread; do
		for options in '' '--report -n' '--fold' '--branches' '--by op,target_dso --value total_lat'; do
			read -ra options <<<"$options"
			ccname -q "${options[@]}" "$(fixture "spe/$name.data")" | grep . >direct
			spedec -q --all "$(fixture "spe/$name.data")" | ccname -q "${options[@]}" | diff direct -
			perfsplit "$(fixture "spe/$name.data")" | ccname -q "${options[@]}" | diff direct -
		done
	done
}

@test "samples that repeat one another count as they do one by one" {
	with_program
	ccname --report -n --sort tid,dso,sym perf.data | grep . >counted
	ccname perf.data | ccname --report -n --sort tid,dso,sym | diff counted -
	contains "$(ccname --fold perf.data)" "sharing;loop $((6000 * 4096))"
}

@test "SPE lines without their maps get a warning, and make has the profile of a recording" {
	cp "$FIXTURES/spe/v2-context.data" x.data
	contains "$(spedec -q --op load x.data | ccname --report 2>&1)" "'spedec --all'"
	MAKEFLAGS='' make -s -f "$TOP/scripts/traceline.mk" x.report x.svg 2>/dev/null
	contains "$(cat x.report)" '# Samples: 800 '
	grep -q '<title>all' x.svg
}

@test "overlapping snapshots count once, and the period is the hardware's" {
	local file
	file=$(fixture spe/snapshots.lines)
	same "$(spedec -F ticks "$file" | xargs)" "$(seq 1000 1019 | xargs)"
	same "$(ccname -q --report "$file" | sed -n 2p)" "# Event count: $((20 * 768))"
	same "$(for period in 1 4096 4351; do sed "s/period=1000/period=$period/" "$file" | spedec -F period | uniq; done | xargs)" '256 4096 4096'
	same "$(sed '/^AUXTRACE_INFO/s/words=.*/words=0x2,0x4,0x8,0x1,0x1010101010101010,0x0,0x3,0x0,0x8,0x400/' "$file" | spedec -F period | uniq)" 1024
	# A buffer that follows the last is no snapshot of it, whatever its ticks.
	same "$(sed 's/pos=128/pos=512/' "$file" | spedec | wc -l)" 32
}

@test "the manual finds the slow variable, the bad branch, and false and true sharing" {
	with_program
	same "$(example 'by va_sym' | awk '{ print $1, $2, $3, $7 }' | sort | xargs)" \
		'lock_word take 60 200 stats count_hit 60 200 stats count_miss 60 200 table lookup 2000 7'
	same "$(example 'events & MISPRED' | awk '{ print $1, $5, $6 }' | xargs)" 'loop 120 2.00% coin 100 50.00%'
	same "$(example 'by pid,va/64' | awk 'NR <= 2 { print $2, $3, $5 }' | xargs)" '0x000000000040c0c0 240 120 0x000000000040c080 120 60'
	same "$(example 'by va%64' | awk '{ print substr($1, 18), $NF }' | uniq | xargs)" '0 1 8 1'
	same "$(ccname --by va%64 --distinct cpu -w 'va_sym == lock_word' -F distinct perf.data)" 2
	same "$(example 'by sym,target_sym' | awk '{ print $1, $2, $3 }' | xargs)" 'loop take 6000 coin count_hit 200'
}

@test "data is named from the map of its program's code, wherever that was loaded, and else by its own map" {
	with_program
	cat >lines <<-END
		${CODE_MAP/0x401000/0x7f0000001000}
		MMAP2 - - 1 1 mode=user addr=0x7f000000d000 len=8192 pgoff=0x0 path=[heap] data=1 prot=read,write
		FORK 1.0 - 2 2 ppid=1 ptid=1
		SAMPLE 2.0 0 2 2 mode=user ip=0x1 addr=0x7f000000c0c8
		SAMPLE 2.0 0 1 1 mode=kernel ip=0xffffffff81000000 addr=0x7f0000001107
		SAMPLE 2.0 0 1 1 mode=user ip=0x1 addr=0x7f000000d008
		SAMPLE 2.0 0 3 3 mode=user ip=0x1 addr=0x7f000000c0c8
		MMAP2 3.0 - 1 1 mode=user addr=0x7f000000c000 len=4096 pgoff=0x0 path=/table.db data=1 prot=read
		SAMPLE 4.0 0 1 1 mode=user ip=0x1 addr=0x7f000000c0c8
	END
	same "$(names addr_sym,addr_off,addr_dso,addr_vaddr <lines)" \
		'stats 0x8 /sharing 0x000000000040c0c8;count_hit 0x1 /sharing 0x0000000000401107;- - [heap] -;- - - -;- - /table.db -'
	same "$(names tid -w 'addr_dso == sharing && addr_off > 1' <lines)" 2
	same "$(ccname -q --symfs . --sort addr_sym <lines | ccname --by addr_sym -F addr_sym,count | sort | xargs)" '- 3 count_hit 1 stats 1'
	run -2 ccname -F phys_addr_sym lines
}

@test "the kernel's variables have names, and so have the addresses in a tracepoint" {
	printf '%s\n' '0000000000001000 D __per_cpu_end' 'ffffffff81000000 T _text' 'ffffffff81000100 T _etext' \
		'ffffffff82000000 D jiffies' 'ffffffff82000008 b hidden' 'ffffffff82000040 B _end' >kallsyms
	{
		echo 'MMAP - - - 0 mode=kernel addr=0xffffffff91000000 len=256 pgoff=0xffffffff91000000 path=[kernel.kallsyms]_text'
		printf 'SPE 1.0 0 1 1 mode=kernel pc=0xffffffff91000010 va=%s\n' 0xffffffff92000004 0xffffffff92000018 0xffff888000000000 0xffffffff93000000
	} >lines
	same "$(names va_sym,va_off,va_dso --kallsyms kallsyms <lines)" 'jiffies 0x4 [kernel.kallsyms];hidden 0x10 [kernel.kallsyms];- - -;- - -'
	ccname -q --kallsyms "$(fixture spans/kallsyms)" -e kmalloc -F call_site_sym,arg_call_site_off "$(fixture spans/kmem.data)" | tr '\t' + |
		diff <(ftfmt --kallsyms "$(fixture spans/kallsyms)" -e kmalloc -F text_call_site "$(fixture spans/kmem.data)" | sed 's|/.*||' | grep +) -
}

@test "recipe: the faults of a real recording, in .bss" {
	needs perf cc
	echo 'char zeros[1 << 20]; int main(void) { for (int i = 0; i < 1 << 20; i += 65536) ((volatile char *)zeros)[i + 65535] = 1; }' | cc -x c - -o app
	perf record -q -N -e page-faults -c 1 -d ./app 2>/dev/null || skip 'perf cannot record here'
	contains "$(recipe 'Which variables fault' | tr -s ' ')" '/app zeros 16 '
}

@test "a branch stack is a sample for each entry that is not empty" {
	with_program
	cat >lines <<-END
		$CODE_MAP
		SAMPLE 1.0 0 1 1 event=e mode=kernel ip=0xffffffff81000000 period=9 branch_from=0x401134,0x401108,0x0 branch_to=0x401106,0x401130,0x0 branch_flags=0x1,0x2,0x0 branch_cycles=7,0,0
	END
	same "$(names sym,mode,period,target_sym,mispred,cycles,prev_target_sym --branches <lines)" 'coin user 1 count_hit 1 7 coin;count_hit user 1 coin 0 - -'
	same "$(ccname --symfs . --branches --fold --weight cycles -w mispred==1 --root none lines 2>/dev/null)" 'coin 7'
	# With only some types of branch, the code between two entries is no straight run.
	same "$(sed '1i ATTR - - - - index=0 event=e branch_sample_type=ANY_CALL' lines | names prev_target --branches)" '-;-'
	run -0 --separate-stderr ccname --branches "$(fixture perf/clock.data)"
	contains "$stderr" 'no taken branches'
}

@test "a branch of SPE that is not taken is none" {
	printf 'SPE 1.0 0 1 1 mode=user period=256 pc=0x10 %s\n' 'op=branch events=RETIRED,NOT-TAKEN target=0x14' 'op=load' \
		'op=branch events=RETIRED,MISPRED target=0x20 prev_target=0x8' >lines
	same "$(names period,target,mispred,prev_target --branches <lines)" '1 0x0000000000000020 1 0x0000000000000008'
}

@test "recipe: a profile for BOLT has the branches of one program, and the runs between them" {
	export share=$TOP/scripts
	cp "$(fixture spe/sharing)" app
	cat >perf.data <<-END
		${CODE_MAP/\/sharing/$PWD/app}
		SAMPLE 1.0 0 1 1 mode=user branch_from=0x401134,0x9000,0x401108 branch_to=0x401106,0x401130,0x8000 branch_flags=0x1,0x2,0x2
		SAMPLE 2.0 0 1 1 mode=user branch_from=0x401134,0x9008 branch_to=0x401106,0x9000 branch_flags=0x2,0x2
	END
	recipe 'A profile for BOLT'
	same "$(paste -s -d ';' app.branches)" 'B 401134 401106 2 1;F 401130 401134 1;B X:0 401130 1 0;B 401108 X:0 1 0'
	ccname --branches perf.data >lines
	for awk in mawk gawk 'busybox awk'; do
		! command -v "${awk% *}" >/dev/null || $awk -v dso="$PWD/app" -f "$share/bolt.awk" lines | diff app.branches -
	done
	run -1 awk -v dso=other -f "$share/bolt.awk" lines
	contains "$output" 'no branch of other'
	rm app
	run -1 recipe 'A profile for BOLT'
	contains "$(cat warnings)" 'has no vaddr'
}

@test "samples that repeat one another are all counted, among callers and in warnings" {
	with_program
	contains "$(ccname -q --callers coin perf.data)" '# Samples: 200,'
	contains "$({ echo 'SAMPLE 0.5 0 1 1 event=first ip=0x1' && cat perf.data; } | ccname --fold 2>&1)" ' 8560 samples of other events'
}

@test "memory that is mapped where a library's data was is not that data" {
	with_program
	printf '%s\n' "$CODE_MAP" 'MMAP2 1.0 - 1 1 mode=user addr=0x405000 len=32768 path=//anon data=1' 'SAMPLE 2.0 0 1 1 mode=user ip=0x1 addr=0x40c0c0' \
		'MMAP2 3.0 - 1 1 mode=user addr=0x402000 len=45056 path=//anon data=1' 'SAMPLE 4.0 0 1 1 mode=user ip=0x1 addr=0x40c0c0' >lines
	same "$(names addr_sym,addr_dso <lines)" 'stats /sharing;- //anon'
}

@test "--branches is silent about the keys that a branch may lack, and takes only branches from FRAME lines" {
	with_program
	ccname --branches perf.data >branches 2>warnings
	same "$(cat warnings)" ''
	ccname perf.data >all
	same "$(cat all branches | ccname --branches -F period | sort | uniq -c | xargs)" '6200 1'
	contains "$(ccname --fold all | ccname --branches --report 2>&1)" 'no taken branches'
}

@test "SPE after another recording's lines has its event and threads; another trace is passed on as it is" {
	{ perfsplit "$(fixture perf/clock.data)" && perfsplit "$(fixture spe/v1-switch.data)"; } >lines
	spedec -q --all lines | ccname -q --by event,period,comm | grep . | diff - <(ccname -q --by event,period,comm lines)
	ccname -q -k AUXDATA "$FIXTURES/ptt/synthetic-8dw.data" | cmp - <(perfsplit -k AUXDATA "$FIXTURES/ptt/synthetic-8dw.data" | grep .)
}
