#!/usr/bin/env bats
# Where names come from, and when a source is refused.
load common
load helpers/stack

ID=3d81dfb7502855a7efe5e18afaa5a94a7ec97fef # of x86_64.so and stripped.so, by readelf
CACHE=.debug/.build-id/${ID:0:2}/${ID:2}
HELPER=0x1030 EXPORTED=0x104f SIZELESS=0x1070

# install_as NAME PATH
install_as() {
	mkdir -p "$(dirname "$2")"
	cp "$(fixture "stack/elf/$1")" "$2"
}

# samples MODE ADDRESS...
samples() {
	printf "SAMPLE 9 - 1 1 mode=$1 ip=%s\n" "${@:2}"
}

# mapped 'MMAP2 KEYS' OFFSET...: lines with a file mapped at address 0.
mapped() {
	echo "MMAP2 1 - 1 1 mode=user addr=0x0 len=65536 pgoff=0x0 $1"
	samples user "${@:2}"
}

# names OPTION...: on one line. Warnings go to the file `warnings`.
names() {
	ccname -F sym "$@" 2>warnings | xargs -d '\n'
}

warned() {
	same "$(wc -l <warnings)" 1
	contains "$(cat warnings)" "$1"
}

kernel_map() {
	echo "MMAP - - - - mode=kernel addr=$1 len=4096 pgoff=$1 path=[kernel.kallsyms]_text"
}

@test "functions and PLT entries are where objdump has them, in 32 and 64 bits and both byte orders" {
	while read -r file offset name; do
		install_as "$file" "$file"
		mapped "path=/$file" "$offset" "$(printf '0x%x' $((offset + 3)))" >>lines
		printf '%s\t0x%s\n' "$name" 0 "$name" 3 >>expected
	done <"$(fixture stack/elf/functions.txt)"
	ccname --symfs . -F sym,off lines | diff - expected
}

@test "a stripped file names what it exports, and nothing beyond" {
	install_as stripped.so lib.so
	same "$(mapped path=/lib.so $HELPER $EXPORTED 0x1078 0x1000 0xf000 | names --symfs .)" '- exported sizeless - -'
	install_as no-index.so lib.so
	same "$(mapped path=/lib.so $SIZELESS 0x1078 | names --symfs .)" 'sizeless -'
}

@test "a debug file is found by build id, by debug link and in perf's cache" {
	install_as stripped.so opt/lib.so
	for place in "usr/lib/debug/.build-id/${ID:0:2}/${ID:2}.debug" {opt,opt/.debug,usr/lib/debug/opt}/stripped.debug \
		"$CACHE/debug"; do
		install_as stripped.debug "$place"
		same "$(mapped path=/opt/lib.so $HELPER 0x1010 | names --symfs .)" 'hidden_helper imported_second@plt'
		install_as no-id.debug "$place"
		same "$(mapped path=/opt/lib.so $HELPER | names --symfs .)" -
	done
}

@test "without a build id, a debug link's checksum must match" {
	install_as no-id.so lib.so
	install_as no-id.debug no-id.debug
	same "$(mapped path=/lib.so $HELPER | names --symfs .)" hidden_helper
	echo >>no-id.debug
	same "$(mapped path=/lib.so $HELPER | names --symfs .)" -
}

@test "a binary with another build id is not used, but the cache's copy is" {
	install_as x86_64-ibt.so lib.so
	mapped "path=/lib.so build_id=$ID" $HELPER $EXPORTED >in-map
	{ echo "BUILD_ID - - - - mode=user build_id=$ID path=/lib.so" && mapped path=/lib.so $HELPER $EXPORTED; } >in-header
	for lines in in-map in-header; do
		same "$(names --symfs . $lines)" '- -'
		warned "no symbols for /lib.so: the file's build id is not the recorded one; pass --symfs"
	done
	install_as x86_64.so "$CACHE/elf"
	same "$(names in-header)" 'hidden_helper exported'
	mv .debug elsewhere
	same "$(PERF_BUILDID_DIR=elsewhere names in-map)" 'hidden_helper exported'
}

@test "without a build id, the inode or the host must be the recorded one" {
	install_as x86_64.so lib.so
	inode=$(stat -c %i lib.so)
	same "$(mapped "path=$PWD/lib.so inode=$inode" $HELPER | names)" hidden_helper
	same "$(mapped "path=$PWD/lib.so inode=$((inode + 1))" $HELPER | names)" -
	warned '--symfs / to trust this one'
	same "$(mapped "path=$PWD/lib.so inode=$((inode + 1))" $HELPER | names --symfs /)" hidden_helper
	mapped "path=$PWD/lib.so" $HELPER >lines
	same "$(cat <(echo "FEATURE - - - - name=HOSTNAME value=$(uname -n)") lines | names)" hidden_helper
	same "$(cat <(echo "FEATURE - - - - name=HOSTNAME value=not-$(uname -n)") lines | names)" -
}

@test "a path's build id does not vouch for a second file at that path" {
	install_as x86_64.so lib.so
	inode=$(stat -c %i lib.so)
	same "$(names <<-E
		BUILD_ID - - - - mode=user build_id=$ID path=$PWD/lib.so
		$(mapped "path=$PWD/lib.so inode=$inode" $HELPER)
		$(mapped "path=$PWD/lib.so inode=$((inode + 1))" $HELPER)
	E
	)" 'hidden_helper -'
}

@test "only sound regular files are read" {
	mkfifo fifo
	mkdir folder
	printf '%100s' text >text
	head -c 2000 "$(fixture stack/elf/x86_64.so)" >short
	for case in 'fifo:no regular file' 'folder:no regular file' 'text:no ELF file' 'short:damaged' 'gone:no such file'; do
		same "$(mapped "path=/${case%:*}" $HELPER $EXPORTED | names --symfs .)" '- -'
		warned "${case#*:}"
	done
}

@test "the vdso comes from the cache, if it has the process's word size" {
	install_as x86_64.so "$CACHE/vdso"
	for case in 0x7f000000:hidden_helper 0x7000:-; do
		same "$(names <<-E
			MMAP2 1 - 1 1 mode=user addr=${case%:*}0000 len=8192 path=[vdso] build_id=$ID
			SAMPLE 2 - 1 1 mode=user ip=${case%:*}1030
		E
		)" "${case#*:}"
	done
	warned "no symbols for [vdso]"
}

@test "JIT code is named by its perf-PID.map, where later lines win" {
	mkdir tmp
	printf '100 100 old code\r\n0x140 0X10 Lcom/App;::run (tier 2)\r\nnonsense\n' >tmp/perf-1.map
	same "$(mapped path=//anon 0x100 0x145 0x150 0x200 | names --symfs .)" \
		'old\x20code Lcom/App;::run\x20(tier\x202) old\x20code -'
	same "$(mapped 'path=//anon data=1' 0x100 | names --symfs .)" -
	rm tmp/perf-1.map
	same "$(mapped path=//anon 0x100 0x101 | names --symfs .)" '- -'
	warned 'no symbols for /tmp/perf-1.map'
}

@test "a JIT map that grows during a live recording is read again" {
	mkdir tmp
	echo '100 10 early' >tmp/perf-1.map
	# shellcheck disable=SC2094
	{
		mapped path=//anon 0x100
		eventually test -s out
		echo '200 10 late' >>tmp/perf-1.map
		samples user 0x200
	} | ccname --symfs . -F sym >out
	same "$(xargs <out)" 'early late'
}

@test "a kallsyms of another boot is relocated, modules too" {
	named tracepoints >expected
	grep -q 'sym=ext4_sync_file .* dso=\[ext4\]' expected
	sed -i 's/^ffffffff8f/ffffffff1f/; s/^ffffffff9/ffffffff2/; s/^ffffffffc0/ffffffffd7/; s/$/\r/' x86_64/kallsyms
	named tracepoints | cmp - expected
}

@test "a kallsyms that cannot fit is refused" {
	{ kernel_map 0x9000 && samples kernel 0x9010 0x9020; } >lines
	same "$(names --kallsyms <(printf '1000 T _text\n1010 t one\n1020 D data\n') lines)" 'one -'
	for case in '0 T _text:without privilege' '1000 T other:lacks the symbol' '1008 T _text:another kernel'; do
		same "$(names --kallsyms <(echo "${case%:*}") lines)" '- -'
		warned "${case#*:}"
	done
}

@test "this machine's kallsyms is not used for another kernel or boot, but the cache's is" {
	{ kernel_map 0x9000 && samples kernel 0x9010; } >lines
	same "$(names lines)" -
	warned 'not of the kernel that runs here; pass --kallsyms'
	printf 'FEATURE - - - - name=%s value=%s\n' HOSTNAME "$(uname -n)" OSRELEASE "$(uname -r)" >same-host
	same "$(cat same-host lines | names)" -
	warned 'no symbols for [kernel.kallsyms]'
	echo "BUILD_ID - - - - mode=kernel build_id=$ID path=[kernel.kallsyms]" >>same-host
	same "$(cat same-host lines | names)" -
	warned 'not of the kernel that runs here'
	mkdir -p "$CACHE"
	printf '1000 T _text\n1010 t cached\n' >"$CACHE/kallsyms"
	same "$(cat same-host lines | names)" cached
	printf '5000 t stale\t[m]\n' >>"$CACHE/kallsyms"
	{ echo 'MMAP - - - - mode=kernel addr=0x15000 len=4096 path=/m.ko' && samples kernel 0x15000; } >>lines
	same "$(cat same-host lines | names)" 'cached -'
	warned 'no symbols for [m]'
}

@test "a module is named only where its symbols fit" {
	printf '1000 T _text\n5000 t play\t[snd_pcm]\n6010 t late\t[odd]\n7010 t moved\t[far]\n' >symbols
	same "$(names --kallsyms symbols <<-E
		MMAP - - - - mode=kernel addr=0x15000 len=4096 path=/lib/modules/snd-pcm.ko.xz
		MMAP - - - - mode=kernel addr=0x6000 len=4096 path=[odd]
		MMAP - - - - mode=kernel addr=0x17000 len=4096 path=[far]
		MMAP - - - - mode=kernel addr=0x18000 len=4096 path=[absent]
		$(samples kernel 0x15001 0x6011 0x17011 0x18000)
	E
	)" 'play late - -'
	same "$(cut -d : -f 3,4 warnings | cut -d ';' -f 1)" ' no symbols for [far]: the kallsyms has it at another place
 no symbols for [absent]: the kallsyms does not list it'
}

@test "KSYMBOL names a program from its load to its unload" {
	same "$(names <<-E
		KSYMBOL 2 - - - addr=0x100 len=16 sym=bpf_prog_one
		KSYMBOL 4 - - - addr=0x100 len=16 flags=unregister sym=bpf_prog_one
		KSYMBOL 6 - - - addr=0x100 len=16 sym=bpf_prog_two
		$(printf 'SPE %s - 1 1 mode=kernel pc=0x108\n' 1 3 5 7)
	E
	)" '- bpf_prog_one - bpf_prog_two'
}

@test "simpleperf's own tables are used" {
	same "$(names <<-E
		KALLSYMS - - - - addr=0xf000 type=T sym=in_kernel
		DSO - - - - path=/new.so type=elf min_vaddr=0x5000 min_vaddr_offset=0x4000
		SYMBOL - - - - path=/new.so addr=0x5010 len=4 sym=new
		DSO - - - - path=/old.so type=elf min_vaddr=0x5000
		SYMBOL - - - - path=/old.so addr=0x5010 len=4 sym=old
		DSO - - - - path=/a.vdex type=dex
		SYMBOL - - - - path=/a.vdex addr=0x110 len=4 sym=interpreted
		DSO - - - - path=cache type=elf min_vaddr=0x0 min_vaddr_offset=0x0
		SYMBOL - - - - path=cache addr=0x4010 len=4 sym=compiled
		DSO - - - - path=/m.ko type=module min_vaddr=0x8 min_vaddr_offset=0x100
		SYMBOL - - - - path=/m.ko addr=0x18 len=4 sym=in_module
		MMAP - - - - mode=kernel addr=0xe000 len=4096 path=/m.ko
		MMAP - - 1 1 mode=user addr=0x1000 len=4096 pgoff=0x4000 path=/new.so
		MMAP - - 1 1 mode=user addr=0x2000 len=4096 pgoff=0x9000 path=/old.so
		MMAP - - 1 1 mode=user addr=0x3000 len=4096 pgoff=0x100 path=/a.vdex
		MMAP2 - - 1 1 mode=user addr=0x4000 len=4096 path=cache prot=exec,0x4000
		$(samples user 0x1011 0x1014 0x2011 0x3011 0x4011 && samples kernel 0xf001 0xe111)
	E
	)" 'new - old interpreted compiled in_kernel in_module'
}
