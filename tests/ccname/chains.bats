#!/usr/bin/env bats
# Chains to frames: markers, modes, deferred halves, and the ways in and out.
load ../common
load ../shell/docs

HV=0xffffffffffffffe0 KERNEL=0xffffffffffffff80 USER=0xfffffffffffffe00 DEFERRED=0xfffffffffffffd80
GUEST=0xfffffffffffff800

# frames FIELDS OPTION...: those fields of the lines on standard input, with blanks between them.
frames() {
	ccname -F "$@" | tr '\t' ' '
}

@test "each frame has its own mode and level, in both byte orders" {
	for file in markers markers-big-endian; do
		ccname -H -F time,tid,depth,ip,mode,level <"$(fixture perf/$file.data)" |
			diff - "$(fixture stack/readings/markers.frames.tsv)"
	done
}

@test "a FRAME line has its keys in order" {
	same "$(ccname <<<"SAMPLE 1.5 3 7 8 event=e comm=a\\x20b mode=kernel ip=0x10 period=9 chain=$KERNEL,0x10,$USER,0x20")" \
		'FRAME 1.500000000 3 7 8 sample=1 depth=0 ip=0x0000000000000010 context=PERF_CONTEXT_KERNEL mode=kernel level=k comm=a\x20b event=e period=9
FRAME 1.500000000 3 7 8 sample=1 depth=1 ip=0x0000000000000020 context=PERF_CONTEXT_USER mode=user level=. comm=a\x20b event=e period=9'
}

@test "--dump prints chains as perf 7.2 does" {
	for file in markers markers-big-endian; do
		ccname --dump <"$(fixture perf/$file.data)" >dump
		grep '^\.\.\.' dump | diff - "$(fixture stack/readings/markers.chains.txt)"
		same "$(grep -c PERF_RECORD_SAMPLE dump)" 76
	done
	same "$(ccname --dump --tid 4101 <"$(fixture perf/markers.data)" | grep -o ' 4100/[0-9]*:' | sort -u)" ' 4100/4101:'
}

@test "--dump adds the names to an older perf's text, once, and keeps the rest" {
	{
		printf '# a comment\n\n0x190 [0x50]: event: 9\n\tindented\n'
		printf '.....  0: ffffffffffffff80 -> ffffffff81000000 0 cycles\n'
		cat "$(fixture stack/readings/markers.chains.txt)"
	} >new
	sed 's/ (PERF_CONTEXT_.*//' new >old
	ccname --dump <old | diff - new
	ccname --dump new | diff - new
	sed 's/$/\r/' old | ccname --dump | diff - new
	run -0 ccname --dump <<<$'some \e[2J text'
	contains "$output" 'some \x1b[2J text'
	contains "$output" 'holds no callchain'
	run -1 ccname <old
	contains "$output" 'use --dump'
}

@test "a bare GUEST marker follows the sample, and an unknown marker hides nothing" {
	same "$(frames context,mode,level <<-E
		SAMPLE 1 - 1 1 mode=guest_user chain=$GUEST,0x1
		SAMPLE 1 - 1 1 mode=kernel chain=$GUEST,0x1,$HV,0x2,0xfffffffffffff001,0x3,0xfffffffffffff000
	E
	)" 'PERF_CONTEXT_GUEST guest_user u
PERF_CONTEXT_GUEST unknown -
PERF_CONTEXT_HV hv H
18446744073709547521 unknown -
18446744073709547521 unknown -'
}

@test "without a marker a frame has the mode of its map, else the sample's" {
	same "$(frames mode,dso -q <<-E
		MMAP - - - - mode=kernel addr=0x8000 len=4096 pgoff=0x8000 path=[kernel.kallsyms]_text
		MMAP - - 1 1 mode=user addr=0x1000 len=4096 path=/none
		MMAP - - 1 1 mode=guest_user addr=0x5000 len=4096 path=/guest
		SAMPLE 1 - 1 1 mode=kernel chain=0x8010,0x1010,0x5000
		SAMPLE 1 - 1 1 mode=user chain=0x8010,0x5000
		SAMPLE 1 - 1 1 mode=guest_kernel ip=0x8010
	E
	)" 'kernel [kernel.kallsyms]
user /none
kernel -
kernel [kernel.kallsyms]
user -
guest_kernel -'
}

@test "deferred chains are merged by thread and cookie, and the rest are counted" {
	frames sample,ip,context 2>errors >out <<-E
		SAMPLE 1 - 1 1 mode=kernel ip=0x1 chain=$KERNEL,0x1,$DEFERRED,0x6
		SAMPLE 2 - 1 1 mode=user ip=0xa chain=$DEFERRED,0x7
		SAMPLE 3 - 1 2 mode=user ip=0x3 chain=$DEFERRED,0x7
		CALLCHAIN_DEFERRED 4 - 1 1 cookie=0x7 chain=0xa,0xb
	E
	same "$(sed 's/0x0*//' out)" '1 1 PERF_CONTEXT_KERNEL
2 a PERF_CONTEXT_USER_DEFERRED
2 b PERF_CONTEXT_USER_DEFERRED
3 3 -'
	contains "$(cat errors)" '2 samples lack their user frames'
}

@test "samples that wait for a deferred chain are bounded, and none is lost" {
	awk -v tail="$DEFERRED,0x7" 'BEGIN {
		for (i = 0; i < 1000; i++) chain = chain "0x1,"
		for (i = 0; i < 2100; i++) print "SAMPLE 1 - 1 1 comm=c chain=" chain tail
		print "CALLCHAIN_DEFERRED 2 - 1 1 cookie=0x7 chain=0x2" }' | ccname --fold 2>errors >out
	# 16 MiB hold 2060 samples of 128 + 8 * 1002 bytes.
	same "$(awk '{ print $2 }' out)" $'40\n2060'
	contains "$(cat errors)" '40 samples lack'
}

@test "an LBR call stack gives the callers" {
	same "$(frames sample,ip,level <<-E | sed 's/0x0*//' | xargs
		ATTR - - - - index=0 event=e sample_type=CALLCHAIN branch_sample_type=USER,CALL_STACK
		ATTR - - - - index=1 event=any sample_type=CALLCHAIN branch_sample_type=ANY
		SAMPLE 1 - 1 1 event=e ip=0x1 chain=$KERNEL,0x1,$USER,0x2,0xbad branch_from=0x3,0x4 branch_to=0x7,0x8
		SAMPLE 1 - 1 1 event=e ip=0x1 chain=$KERNEL,0x1 branch_from=0x3 branch_to=0x7
		SAMPLE 1 - 1 1 event=e mode=user ip=0x2 branch_from=0x3 branch_to=0x7
		SAMPLE 1 - 1 1 event=any chain=$USER,0x2 branch_from=0x3 branch_to=0x7
	E
	)" '1 1 k 1 2 . 1 3 . 1 4 . 2 1 k 2 7 . 2 3 . 3 2 . 3 3 . 4 2 .'
}

@test "maps overlap, split, fork and survive exec, and an SPE line sees those of its time" {
	same "$(frames dso,file_off -q <<-E | xargs
		COMM 1 - 1 5 comm=thread
		MMAP 1 - 1 1 mode=user addr=0x1000 len=12288 pgoff=0x10000 path=/old
		FORK 2 - 2 2 ppid=1 ptid=1
		FORK 2 - 3 3 ppid=1 ptid=1 synthetic=1
		MMAP 3 - 1 1 mode=user addr=0x2000 len=4096 path=/new
		COMM 4 - 2 2 comm=next exec=1
		MMAP 4 - 2 2 mode=user addr=0x1000 len=16 path=/child
		SAMPLE 5 - 1 5 chain=$USER,0x1fff,0x2000,0x3000,0x4000
		SAMPLE 5 - 2 2 chain=$USER,0x1000,0x2000
		SAMPLE 5 - 3 3 chain=$USER,0x1000
		FORK 6 - 2 2 ppid=1 ptid=1
		SAMPLE 7 - 2 2 chain=$USER,0x1000,0x2000
		SPE 2.5 - - 5 mode=user pc=0x2001
		SPE 3 - 1 1 mode=user pc=0x2001
		SPE 5 - 2 2 mode=user pc=0x1001
		SPE 0.5 - 1 1 mode=user pc=0x2001
	E
	)" "$(xargs <<<'/old 0x10fff /new 0x0 /old 0x12000 - -   /child 0x0 /old 0x11000   - -   /old 0x10000 /new 0x0
		/old 0x11001 /new 0x1 /child 0x1 - -')"
}

@test "thousands of overlapping maps agree with a plain search, at any time" {
	awk 'function next_random(n) { seed = seed * 16807 % 2147483647; return seed % n }
	BEGIN {
		seed = 1
		for (t = 1; t <= 2500; t++) {
			start[t] = next_random(30000); len[t] = next_random(t % 50 ? 30 : 900)
			printf "MMAP %d - 1 1 mode=user addr=0x%x len=%d path=[%d]\n", t, start[t], len[t], t
		}
		for (i = 0; i < 600; i++) {
			time = 1 + next_random(2500); at = next_random(30000)
			printf "SPE %d - 1 1 mode=user pc=0x%x\n", time, at
			for (t = time; t && (at < start[t] || at >= start[t] + len[t]); t--)
				continue
			print (t ? "[" t "]" : "-") >"expected"
		}
	}' >lines
	ccname -F dso <lines | diff - expected
}

@test "a file, a pipe and perfsplit's lines give the same" {
	for name in clock group-read s390x-clock markers zstd-pipe; do
		file=$(fixture perf/$name.data)
		for layout in --all --fold --report --script --dump; do
			ccname -q $layout <"$file" >direct
			[ -s direct ]
			perfsplit -q <"$file" | ccname -q $layout | cmp - direct
			ccname -q $layout < <(cat "$file") | cmp - direct
		done
	done
}

@test "FRAME lines are read back, with other programs' keys" {
	ccname -q <"$(fixture perf/markers.data)" | sed 's/$/ mine=1/' >lines
	ccname lines | diff - lines
	same "$(ccname --comm 'two words' -F tid <lines | sort -u)" 4100
	contains "$(ccname --json <lines)" '"context":"PERF_CONTEXT_GUEST_USER"'
}

@test "--all replaces the samples and passes the rest on" {
	ccname -q --all <"$(fixture perf/clock.data)" | cut -d ' ' -f 1 | sort -u >kinds
	same "$(grep -xE 'BEGIN|END|FRAME|MMAP2|SAMPLE' kinds | xargs)" 'BEGIN END FRAME MMAP2'
}

@test "filters keep whole samples and their numbers" {
	file=$(fixture perf/markers.data)
	same "$(ccname --tid 4102 -F tid,sample,ip <"$file")" "$(ccname -F tid,sample,ip <"$file" | grep ^4102)"
	run -0 ccname --event nothing <"$file"
	same "$output" 'ccname: warning: --event nothing matched nothing'
}

@test "damage travels on, after all that could be read" {
	run -1 --separate-stderr ccname -q --fold <"$(fixture perf/killed.data)"
	[ "${#lines[@]}" -gt 10 ]
	run -1 ccname <<<$'SAMPLE 1 - 1 1 ip=0x1\nDAMAGE - - - - message=earlier'
	contains "$output" 'FRAME 1.0'
	contains "$output" 'DAMAGE - - - - message=earlier'
}

@test "input without samples or addresses gets a warning" {
	run -0 ccname <<<'COMM 1 - 1 1 comm=a'
	contains "$output" 'holds no samples'
	run -0 ccname --fold <<<'SAMPLE 1 - 1 1 period=4'
	contains "$output" ':1 4'
	contains "$output" '1 samples hold no address'
}

@test "usage errors have status 2" {
	for options in '--fold --report' '--weight count' '--sort sym' '--report --sort size' '--fold --json' \
		'--symfs missing' '--kallsyms missing' '-F nothing'; do
		# shellcheck disable=SC2086
		run -2 ccname $options "$(fixture perf/markers.data)"
	done
}

@test "the manual's examples run" {
	in_demo_folder
	ccname() { command ccname --symfs symfs --kallsyms kallsyms "$@"; }
	export -f ccname
	recipe EXAMPLES ccname.1 >out
	grep -q PERF_CONTEXT_USER out
	grep -q '^# Children' out
	grep -q '^# Callers of leaf' out
	grep -q '^ *+0.00 .* leaf$' out
	grep -q ';schedule;__schedule [0-9]*$' out
	tail -n "$(ccname -q --fold perf.data | wc -l)" out | diff - <(ccname -q --fold perf.data)
}
