#!/usr/bin/env bats
# Code that a runtime names in /tmp/perf-PID.map.
load ../common
load ../shell/stack
load ../shell/symbols

@test "JIT code is named by its perf-PID.map, where later lines win" {
	mkdir tmp
	printf '100 100 old code\r\n0x140 0X10 Lcom/App;::run (tier 2)\r\nnonsense\n' >tmp/perf-1.map
	same "$(mapped path=//anon 0x100 0x145 0x150 0x200 | names --symfs .)" \
		'old\x20code Lcom/App;::run\x20(tier\x202)\x20[reused] old\x20code -'
	same "$(mapped 'path=//anon data=1' 0x100 | names --symfs .)" -
	rm tmp/perf-1.map
	same "$(mapped path=//anon 0x100 0x101 | names --symfs .)" '- -'
	warned 'no symbols for /tmp/perf-1.map'
}

# shellcheck disable=SC2094 # the input waits for the output
@test "in a live pipeline a map may appear late, grow, reuse addresses and be rewritten" {
	mkdir tmp
	map=tmp/perf-1.map
	{
		mapped path=//anon 0x100 && printed 1
		printf '100 10 first\n200 10 sec' >$map && samples user 0x100 0x300 && printed 3
		printf 'ond\n300 10 third\n100 10 reused\n' >>$map && samples user 0x100 0x200 0x300 && printed 6
		printf '100 10 %060d\n' 7 >$map && samples user 0x100 0x200
	} | ccname -q --symfs . -F sym >out
	same "$(xargs -d '\n' <out)" "- first - reused\\x20[reused] second third $(printf %060d 7) -"
}

@test "a map may be compressed, or have bare carriage returns or a byte-order mark" {
	mkdir tmp
	for save in 'gzip' "tr \\n \\r" 'sed 1s/^/\xef\xbb\xbf/' 'head -c -1'; do
		printf '100 10 one\n200 10 two\n' | $save >tmp/perf-1.map
		same "$(mapped path=//anon 0x100 0x200 | names --symfs .)" 'one two'
		[ ! -s warnings ]
	done
}

@test "a map in UTF-16, or with other lines, is told so" {
	mkdir tmp
	printf '100 10 one\n' | sed 's/./&\x00/g; s/^/\xff\xfe/' >tmp/perf-1.map
	same "$(mapped path=//anon 0x100 | names --symfs .)" -
	warned './tmp/perf-1.map is in UTF-16'
	printf 'nonsense\n100 10 one\n' >tmp/perf-1.map
	same "$(mapped path=//anon 0x100 | names --symfs .)" one
	warned './tmp/perf-1.map has lines that are not START SIZE NAME'
}

@test "a missing map is blamed on its cause" {
	same "$(mapped path=//anon 0x100 | names --symfs .)" -
	warned 'left no such file here; have it write one (tried ./tmp/perf-1.map)'
	same "$({ echo "FEATURE - - - - name=HOSTNAME value=not-$(uname -n)" && mapped path=//anon 0x100; } | names)" -
	warned 'recorded on another host'
}

@test "a container's map is found under --symfs by the pid that its status gives" {
	mkdir -p proc/1/root/tmp tmp
	printf 'Name:\tjava\nNSpid:\t1\t7\n' >proc/1/status
	echo '100 10 beside' >tmp/perf-7.map
	same "$(mapped path=//anon 0x100 | names --symfs .)" beside
	echo '100 10 inside' >proc/1/root/tmp/perf-7.map
	same "$(mapped path=//anon 0x100 | names --symfs .)" inside
}

@test "without a status, it is the only map that names a randomized address and is no other process's" {
	mkdir tmp
	printf '%s\n' 'MMAP2 1 - 900 900 mode=user addr=0x7f0000000000 len=4096 path=//anon' \
		'SAMPLE 9 - 900 900 mode=user ip=0x7f0000000010' >lines
	echo '7f0000000000 20 contained' >tmp/perf-7.map
	echo '7e0000000000 20 elsewhere' >tmp/perf-8.map
	same "$(names --symfs . lines)" contained
	same "$(sed '1 { p; s/900/7/g; }' lines | names --symfs .)" -
	cp tmp/perf-7.map tmp/perf-9.map
	same "$(names --symfs . lines)" -
	echo '100 10 low' >tmp/perf-9.map
	same "$(mapped path=//anon 0x100 | names --symfs .)" -
}
