#!/usr/bin/env bats
# A name is the right one or none: files that changed or went, other builds, forks, and code that was moved.
load ../common
load ../shell/cases
load ../shell/symbols
load ../shell/runtimes

# in_place SECONDS: the lines of a recording on this host, without build ids, that mapped lib.so then.
in_place() {
	echo "FEATURE - - - - name=HOSTNAME value=$(uname -n)"
	echo 'ATTR - - - - index=0 event=e flags=use_clockid clockid=0'
	echo "MMAP2 $1 - 1 1 mode=user addr=0x0 len=65536 path=$PWD/lib.so inode=$(stat -c %i lib.so)"
	echo "SAMPLE $1 - 1 1 mode=user ip=$HELPER"
}

@test "a file without a recorded build id is not used if it was written after the recording" {
	install_as x86_64.so lib.so
	# As in perf's cache. Only then is the mtime believed.
	ln lib.so link && touch -d '100 seconds ago' lib.so
	in_place 1 | grep -v HOSTNAME >in
	same "$(names in)" hidden_helper
	touch -d '200 seconds ago' in
	same "$(names in)" -
	warned 'the file was written after it was mapped'
	same "$(names --symfs / in)" hidden_helper
	sed -i "1i BUILD_ID - - - - mode=user build_id=$ID path=$PWD/lib.so" in && touch -d '200 seconds ago' in
	same "$(names in)" hidden_helper
}

@test "on a pipe, the time of the map shows that; and a later map of the same file is named" {
	install_as x86_64.so lib.so
	now=$(date +%s)
	ln lib.so link && touch -d "@$((now - 100))" lib.so
	same "$(in_place $((now - 50)) | names)" hidden_helper
	same "$({ in_place $((now - 150)) && in_place $((now - 50)); } | names)" '- hidden_helper'
	# perf has read the build id of the second file.
	same "$({
		echo "BUILD_ID - - - - mode=user build_id=$ID path=$PWD/lib.so"
		echo "FEATURE - - - - name=SAMPLE_TIME last=$((now - 50))"
		in_place $((now - 150)) && in_place $((now - 50))
	} | names)" '- hidden_helper'
}

@test "a copy that keeps the old time of modification is a write too" {
	install_as x86_64.so lib.so
	cp -p lib.so saved
	in_place 1 | grep -v HOSTNAME >in
	same "$(names in)" hidden_helper
	sleep 0.05 && cp -p saved lib.so
	same "$(names in)" -
}

@test "the end of the recording dates a write where the clocks cannot, also one of a new file at the path" {
	install_as x86_64.so lib.so
	now=$(date +%s)
	ln lib.so link && touch -d "@$((now - 100))" lib.so
	{
		echo "BUILD_ID - - - - mode=user build_id=$ID path=$PWD/lib.so"
		echo 'FEATURE - - - - name=SAMPLE_TIME last=2000000020'
		in_place 2000000005 && in_place 2000000015
	} | grep -v ATTR >in
	touch -d "@$((now - 90)).5" in
	same "$(names in)" '- hidden_helper'
	mkdir -p "$CACHE" && cp lib.so "$CACHE/elf"
	sed -i '$d' in
	sleep 0.05 && cp lib.so new && mv new lib.so && touch -d "+10 seconds" in
	same "$(PERF_BUILDID_DIR=$PWD/.debug names in)" -
}

@test "a live pipeline notices a file that is rewritten after it was read" {
	install_as x86_64.so lib.so
	live() {
		in_place "$(date +%s.%N)"
		eventually grep -q . frames
		sleep 0.2 && cat "$(fixture stack/elf/stripped.so)" >lib.so && sleep 0.1
		in_place "$(date +%s.%N)"
	}
	: >frames
	live | ccname -q -F sym >frames
	same "$(xargs <frames)" 'hidden_helper lib.so+0x1030'
}

@test "a deleted file is read from its process, or from a copy under --symfs" {
	mapped 'path=/opt/lib.so\x20(deleted) inode=1' "$HELPER" >in
	install_as x86_64.so saved/lib.so
	same "$(names --symfs saved in)" hidden_helper
	same "$(names in)" -

	needs_native
	cp "$(command -v trickle)" app
	mkfifo idle && exec 5<>idle
	./app 1 <idle >/dev/null 3>&- 5>&- &
	pid=$!
	eventually grep -q /app "/proc/$pid/maps"
	rm app
	read -r range _ offset _ inode _ < <(grep 'r-xp.*/app' "/proc/$pid/maps")
	main=$(nm "$(command -v trickle)" | awk '$3 == "main" { print $1 }')
	printf '%s\n' "MMAP2 1 - $pid $pid mode=user addr=0x${range%-*} len=$((0x${range#*-} - 0x${range%-*})) pgoff=0x$offset \
path=$PWD/app\\x20(deleted) inode=$inode" "SAMPLE 2 - $pid $pid mode=user ip=$(printf %#x $((0x${range%-*} - 0x$offset + 0x$main)))" >in
	found=$(names in)
	exec 5>&-
	same "$found" main
}

@test "--symfs takes an unpacked perf archive, also one that has lost its links" {
	install_as x86_64.so "archive/opt/lib.so/$ID/elf"
	mkdir -p "archive/.build-id/${ID:0:2}" "archive/[kernel.kallsyms]/$ID"
	mapped "path=/opt/lib.so build_id=$ID" "$HELPER" >in
	same "$(names --symfs archive in)" hidden_helper
	ln -s "../../opt/lib.so/$ID" "archive/${CACHE#.debug/}"
	same "$(sed s/lib.so/other.so/ in | names --symfs archive)" hidden_helper
	rm "archive/${CACHE#.debug/}"
	printf '%s\n' '1000 T _text' '1100 T work' >"archive/[kernel.kallsyms]/$ID/kallsyms"
	same "$({ echo "BUILD_ID - - - - mode=kernel build_id=$ID path=[kernel.kallsyms]" && kernel_map 0x1000 &&
		samples kernel 0x1110; } | names --symfs archive)" work
}

@test "the vdso is named where perf inject --aslr has moved it" {
	install_as x86_64.so "$CACHE/vdso"
	same "$(names <<-E
		MMAP2 1 - 1 1 mode=user addr=0x240000 len=8192 path=[vdso] build_id=$ID
		SAMPLE 2 - 1 1 mode=user ip=0x241030
	E
	)" hidden_helper
}

# with_ends _ETEXT [_EDATA]: the name of an address in a kernel whose map has 4096 bytes.
with_ends() {
	printf '%s\n' '81000 T _text' '81100 T work' "$1 T _etext" ${2:+"$2 D _edata"} >symbols
	{ kernel_map 0x1000 && echo "${module:-}" && samples kernel 0x1110; } | names --kallsyms symbols
}

@test "a kallsyms whose text does not fit the recorded map is not used" {
	same "$(with_ends 82000) $(with_ends 81800 82000)" 'work work'
	same "$(with_ends 83000) $(with_ends 83000 84000)" '- -'
	warned 'the kallsyms is of another build'
	same "$(module='MMAP - - - - mode=kernel addr=0x2000 len=4096 path=[first]' with_ends 83000)" work
}

@test "the kernel's debug file is missed only if its lines are asked for" {
	printf '%s\n' '1000 T _text' '1100 T work' >symbols
	{ kernel_map 0x1000 && samples kernel 0x1110; } >in
	same "$(names -S --kallsyms symbols in)$(cat warnings)" work
	same "$(names -S --srcline --kallsyms symbols in)" work
	warned 'no inlined functions or source lines for [kernel.kallsyms]'
}

@test "a forked JIT is named by its own map, and then by those that it inherited" {
	case_files
	same "$(stacks_of jit-fork)" 'main;child_hot'
	printf '%s\n' '100 10 first' '200 10 inherited' '300 10 stale' >perf-1.map
	printf '%s\n' '100 10 second' '300 10 middle' >perf-2.map
	echo '100 10 third' >perf-3.map
	{
		mapped path=//anon 0x100
		printf 'FORK 2 - %s\n' '2 2 ppid=1' '3 3 ppid=2' '4 4 ppid=1'
		printf 'SAMPLE 9 - %s\n' {'2 2','3 3','4 4'}' mode=user ip=0x100' '3 3 mode=user ip=0x'{2,3}00
	} >in
	same "$(names --symfs . in)" 'first second third first inherited middle'
}

@test "a child has the code of its parent's jitdump as of the fork" {
	bytes "$(jit_header)$(jit_load 1 0x100 16 before)$(jit_load 1 0x200 16 shared)$(jit_load 5 0x100 16 after)" >jit-1.dump
	bytes "$(jit_header)$(jit_load 4 0x300 16 own)" >jit-2.dump
	same "$(names --symfs . <<-E
		ATTR - - - - index=0 event=e flags=use_clockid clockid=1
		MMAP2 0.5 - 1 1 mode=user addr=0x0 len=4096 path=//anon
		MMAP2 0.5 - 1 1 mode=user addr=0x9000 len=4096 path=/jit-1.dump
		FORK 3 - 2 2 ppid=1
		MMAP2 3.5 - 2 2 mode=user addr=0xa000 len=4096 path=/jit-2.dump
		$(printf 'SAMPLE 9 - %s\n' '2 2 mode=user ip=0x'{1,2,3}00 '1 1 mode=user ip=0x100')
	E
	)" 'before shared own after'
}

@test "a JIT address with several names is marked, and only such an address" {
	printf '%s\n' '100 40 a' '120 40 b' '200 10 same' '200 10 same' '300 10 x' '300 10 y' '300 10 x' >perf-1.map
	same "$(mapped path=//anon 0x110 0x130 0x150 0x200 0x300 | names --symfs .)" 'a b\x20[reused] b same x\x20[reused]'
	warned jitdump
}

@test "code on large pages is named by the file that it replaced" {
	case_files
	same "$(stacks_of remapped)" 'main;outer;work'
	same "$(on remapped --fold --annotate | grep -c '_.j.')" 0
	same "$(grep -c perf- warnings)" 0
}

# covered LINE...: the object of an address in anonymous code, after those lines and a map of lib.so there.
covered() {
	printf '%s\n' "$@" "MMAP2 2 - 1 1 mode=user addr=0x200000 len=2097152 path=/lib.so" "${between:-}" \
		"MMAP2 4 - 1 1 mode=user addr=0x200000 len=${size:-8192} path=//anon" 'SAMPLE 5 - 1 1 mode=user ip=0x201030' |
		ccname -q --symfs . -F dso
}

@test "anonymous code is not named by a library that may have been unloaded, nor across an exec" {
	case_files
	install_as x86_64.so lib.so
	program='MMAP2 1 - 1 1 mode=user addr=0x10000 len=4096 path=/mold-plt'
	same "$(covered)" /lib.so
	same "$(covered "$program")" /tmp/perf-1.map
	same "$(size=2097152 covered "$program")" /lib.so
	same "$(between='COMM 3 - 1 1 comm=new exec=1' covered)" /tmp/perf-1.map
	cp lib.so libgeo.so.1
	same "$(between='MMAP2 3 - 1 1 mode=user addr=0x200000 len=65536 path=/libgeo.so.1' covered "$program")" /libgeo.so.1
}

@test "of a process that was already running, large pages lie between two pieces of the file" {
	install_as x86_64.so lib.so
	printf 'MMAP2 - - 1 1 mode=user len=4096 %s\n' 'addr=0x0 path=/lib.so' 'addr=0x1000 path=//anon' \
		'addr=0x2000 pgoff=0x2000 path=/lib.so' >in
	samples user "$HELPER" >>in
	same "$(names --symfs . in)" hidden_helper
	same "$(sed s/pgoff=0x2000/pgoff=0x1000/ in | names --symfs .)" -
}
