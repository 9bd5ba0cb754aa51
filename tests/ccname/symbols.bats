#!/usr/bin/env bats
# The symbols of programs and libraries: where they come from, and when a file is refused.
load ../common
load ../shell/docs
load ../shell/stack
load ../shell/symbols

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
	same "$(mapped path=/lib.so "$HELPER" "$EXPORTED" 0x1078 0x1000 0xf000 | names --raw-names --symfs .)" '- exported sizeless - -'
	install_as no-index.so lib.so
	same "$(mapped path=/lib.so "$SIZELESS" 0x1078 | names --raw-names --symfs .)" 'sizeless -'
}

@test "a debug file is found by build id, by debug link and in perf's cache" {
	install_as stripped.so opt/lib.so
	for place in "usr/lib/debug/.build-id/${ID:0:2}/${ID:2}.debug" {opt,opt/.debug,usr/lib/debug/opt}/stripped.debug \
		"$CACHE/debug"; do
		install_as stripped.debug "$place"
		same "$(mapped path=/opt/lib.so "$HELPER" 0x1010 | names --symfs .)" 'hidden_helper imported_second@plt'
		install_as no-id.debug "$place"
		same "$(mapped path=/opt/lib.so "$HELPER" | names --raw-names --symfs .)" -
	done
}

@test "without a build id, a debug link's checksum must match" {
	install_as no-id.so lib.so
	install_as no-id.debug no-id.debug
	same "$(mapped path=/lib.so "$HELPER" | names --symfs .)" hidden_helper
	echo >>no-id.debug
	same "$(mapped path=/lib.so "$HELPER" | names --raw-names --symfs .)" -
}

@test "a binary with another build id is not used, but the cache's copy is" {
	install_as x86_64-ibt.so lib.so
	mapped "path=/lib.so build_id=$ID" "$HELPER" "$EXPORTED" >in-map
	{ echo "BUILD_ID - - - - mode=user build_id=$ID path=/lib.so" && mapped path=/lib.so "$HELPER" "$EXPORTED"; } >in-header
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
	same "$(mapped "path=$PWD/lib.so inode=$inode" "$HELPER" | names)" hidden_helper
	same "$(mapped "path=$PWD/lib.so inode=$((inode + 1))" "$HELPER" | names)" -
	warned '--symfs / to trust this one'
	same "$(mapped "path=$PWD/lib.so inode=$((inode + 1))" "$HELPER" | names --symfs /)" hidden_helper
	mapped "path=$PWD/lib.so" "$HELPER" >lines
	same "$(cat <(echo "FEATURE - - - - name=HOSTNAME value=$(uname -n)") lines | names)" hidden_helper
	same "$(cat <(echo "FEATURE - - - - name=HOSTNAME value=not-$(uname -n)") lines | names)" -
}

@test "a path's build id does not vouch for a second file at that path" {
	install_as x86_64.so lib.so
	inode=$(stat -c %i lib.so)
	same "$(names <<-E
		BUILD_ID - - - - mode=user build_id=$ID path=$PWD/lib.so
		$(mapped "path=$PWD/lib.so inode=$inode" "$HELPER")
		$(mapped "path=$PWD/lib.so inode=$((inode + 1))" "$HELPER")
	E
	)" 'hidden_helper -'
}

@test "only sound regular files are read" {
	mkfifo fifo
	mkdir folder
	printf '%100s' text >text
	head -c 2000 "$(fixture stack/elf/x86_64.so)" >short
	for case in 'fifo:no regular file' 'folder:no regular file' 'text:no ELF file' 'short:damaged' 'gone:no such file'; do
		same "$(mapped "path=/${case%:*}" "$HELPER" "$EXPORTED" | names --symfs .)" '- -'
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

@test "a SYMBOL or BUILD_ID line is used though its file was looked up before" {
	same "$(names <<-E
		$(mapped path=/gone.so 0x10)
		SYMBOL - - - - path=/gone.so addr=0x10 len=4 sym=late
		$(samples user 0x10 0x20)
		SYMBOL - - - - path=/gone.so addr=0x20 len=4 sym=later
		$(samples user 0x20)
	E
	)" '- late - later'
	install_as x86_64.so "$CACHE/elf"
	same "$(names <<-E
		$(mapped path=/gone.so "$HELPER")
		BUILD_ID - - - - mode=user build_id=$ID path=/gone.so
		$(samples user "$HELPER")
	E
	)" '- hidden_helper'
}

# hidden_helper ends where exported begins.
@test "a caller is named by the byte before its address, which the offsets still describe" {
	install_as x86_64.so lib.so
	{ mapped path=/lib.so "$EXPORTED" | grep ^MMAP2 && chain user "$EXPORTED" "$EXPORTED" 0xfffffffffffffe00 "$EXPORTED"; } >lines
	same "$(ccname --symfs . -F sym,off,file_off lines | xargs)" \
		'exported 0x0 0x104f hidden_helper 0x1f 0x104f exported 0x0 0x104f'
}

@test "but a signal handler returns to the first byte of its stub" {
	same "$(names <<-E
		SYMBOL - - - - path=/libc.so addr=0x10 len=16 sym=sigaction
		SYMBOL - - - - path=/libc.so addr=0x20 len=8 sym=__restore_rt
		MMAP2 1 - 1 1 mode=user addr=0x0 len=4096 path=/libc.so
		$(chain user 0x11 0x20 0x28)
	E
	)" 'sigaction __restore_rt __restore_rt'
}

@test "the host's build id does not vouch for a container's file at the same path" {
	install_as x86_64.so lib.so
	install_as x86_64.so "$CACHE/elf"
	install_as x86_64-ibt.so "container/$PWD/lib.so"
	{
		echo "BUILD_ID - - - - mode=user build_id=$ID path=$PWD/lib.so"
		mapped "path=$PWD/lib.so inode=$(stat -c %i "container/$PWD/lib.so")" "$HELPER"
	} >lines
	same "$(names lines)" -
	warned 'has another inode than the mapped one, as in a container'
	same "$(names --symfs container lines)" imported_second@plt
	same "$(cat <(echo "FEATURE - - - - name=HOSTNAME value=not-$(uname -n)") lines | names)" hidden_helper
}

@test "but it does for a file that was rebuilt alike after the recording" {
	install_as x86_64.so lib.so
	{
		echo "BUILD_ID - - - - mode=user build_id=$ID path=$PWD/lib.so"
		mapped "path=$PWD/lib.so inode=$(stat -c %i lib.so)" "$HELPER"
	} >lines
	mkdir -p "$CACHE"
	mv lib.so "$CACHE/elf"
	install_as x86_64.so lib.so
	same "$(names lines)" hidden_helper
	mv "$CACHE/elf" old
	cp old "$CACHE/elf"
	touch -t 203701010000 lib.so
	same "$(names lines)" hidden_helper
}

@test "a running container's files and JIT map are found through /proc" {
	unshare -rpfm mount -t tmpfs none /tmp || skip 'needs user namespaces'
	install_as x86_64.so lib.so
	mkfifo release
	# shellcheck disable=SC2016
	unshare -rpfm sh -ec 'exec 3<>release 4>ready 5<lib.so
		mount -t tmpfs none /tmp
		cat <&5 >/tmp/contained.so
		read -r pid _ </proc/self/stat
		code=$(grep -m 1 r-xp /proc/$pid/maps | cut -d - -f 1)
		echo "$code 10 contained" >/tmp/perf-1.map
		echo "$pid $code $(stat -c %i /tmp/contained.so)" >&4
		read -r _ <&3' 3>&- &
	eventually test -s ready
	read -r pid code inode <ready
	found=$(names <<-E
		MMAP2 1 - $pid $pid mode=user addr=0x$code len=4096 path=//anon
		MMAP2 1 - $pid $pid mode=user addr=0x0 len=65536 path=/tmp/contained.so inode=$inode
		SAMPLE 2 - $pid $pid mode=user ip=0x$code
		SAMPLE 2 - $pid $pid mode=user ip=$HELPER
	E
	)
	echo >release
	same "$found" 'contained hidden_helper'
}

@test "under --symfs a file may also lie as /proc shows it, or flat, or in a cache" {
	for place in proc/1/root/opt/lib.so lib.so "$CACHE/elf"; do
		rm -rf root
		install_as x86_64.so "root/$place"
		same "$(mapped "path=/opt/lib.so build_id=$ID" "$HELPER" | names --symfs root)" hidden_helper
		install_as x86_64-ibt.so "root/$place"
		same "$(mapped "path=/opt/lib.so build_id=$ID" "$HELPER" | names --symfs root)" -
	done
	install_as x86_64.so ".cache/debuginfod_client/$ID/executable"
	same "$(mapped "path=/opt/lib.so build_id=$ID" "$HELPER" | XDG_CACHE_HOME='' DEBUGINFOD_CACHE_PATH='' names)" hidden_helper
}

@test "without a build id, a flat file serves only if no other path has its name" {
	install_as x86_64.so lib.so
	mapped path=/opt/lib.so "$HELPER" >lines
	same "$(names --symfs . lines)" hidden_helper
	same "$(cat <(echo 'MMAP2 1 - 2 2 mode=user addr=0x0 len=1 path=/usr/lib.so') lines | names --symfs .)" -
	warned 'several files have this name'
}

@test "a deleted file is found by its build id" {
	install_as x86_64.so opt/lib.so
	same "$(mapped "path=/opt/lib.so\\x20(deleted) build_id=$ID" "$HELPER" | names --symfs .)" hidden_helper
}

@test "the files of perf inject --jit have a generation that is made up" {
	install_as x86_64.so jitted-1-1.so
	same "$(mapped "path=$PWD/jitted-1-1.so inode=$(stat -c %i jitted-1-1.so) generation=1 prot=exec,0x8000" "$HELPER" |
		names)" hidden_helper
}

@test "a warning names the true cause and the path that was tried" {
	mkdir root
	mapped path=/opt/lib.so "$HELPER" >lines
	same "$(names --symfs root lines)" -
	same "$(cat warnings)" 'ccname: warning: no symbols for /opt/lib.so: there is no such file (tried root/opt/lib.so)'
	needs_native
	install_as x86_64.so root/opt/lib.so
	same "$(bash -c 'exec 3<&- && ulimit -n 4 && exec ccname --symfs root -F sym lines' 2>warnings)" -
	warned 'no descriptor is left (tried root/opt/lib.so)'
}

@test "a file that is cut short between two look-ups keeps its names" {
	needs_fault_address
	install_as x86_64.so lib.so
	head -c 65536 /dev/zero >>lib.so
	# shellcheck disable=SC2094 # the input waits for the output
	{
		mapped path=/lib.so "$HELPER" && printed 1
		: >lib.so && samples user "$EXPORTED" 0x1000
	} | ccname -q -S --symfs . -F sym >out
	same "$(xargs <out)" 'hidden_helper exported -'
}

@test "the manual's examples list what has no names, and name from a flat directory" {
	in_demo_folder
	recipe EXAMPLES traceline-symbols.7 >unnamed
	grep -qE '^[0-9a-f]{40} /usr/bin/demo$' unnamed
	grep -q ';main;.*;shared_spin ' app.folded
}

@test "MiniDebugInfo names what a stripped file hides, or a warning says why it cannot" {
	needs objcopy xz
	[ "$(uname -m)" = x86_64 ] || skip "needs x86-64's objcopy"
	install_as stripped.so stripped.so
	mapped path=/lib.so "$HELPER" "$EXPORTED" >lines
	xz -0 <"$(fixture stack/elf/stripped.debug)" >whole
	head -c 40 whole >short
	xz -0 <lines >text
	objcopy --add-section .gnu_debugdata=whole stripped.so lib.so
	same "$(names --symfs . lines)" 'hidden_helper exported'
	for case in 'short:the xz data is cut short' 'text:it holds no ELF file' 'lines:the file names no compression'; do
		objcopy --add-section ".gnu_debugdata=${case%:*}" stripped.so lib.so
		same "$(names --raw-names --symfs . lines)" '- exported'
		warned "${case#*:}"
	done
}

# patch_at OFFSET HEX: of lib.so.
patch_at() {
	bytes "$2" | dd of=lib.so bs=1 seek="$1" conv=notrunc status=none
}

@test "the count of sections may be in the first one's header, and a symbol table must lie in the file" {
	install_as x86_64.so lib.so
	mapped path=/lib.so "$HELPER" >lines
	# e_shoff, e_shnum and e_shstrndx; the last two move to sh_size and sh_link.
	read -r table _ _ _ _ _ _ _ _ _ count strings < <(od -An -w24 -tu2 --endian=little -j 40 -N 24 lib.so)
	patch_at 60 0000ffff
	patch_at $((table + 32)) "$(le 8 "$count")$(le 4 "$strings")"
	same "$(names --symfs . lines)" hidden_helper
	# Linkers put .symtab and .strtab just before the sections' names. This is the sh_offset of .strtab.
	patch_at $((table + 64 * (strings - 1) + 24)) ffffffff
	same "$(names --raw-names --symfs . lines)" -
	warned 'its symbol table is damaged'
}

@test "a debug file is also sought under the root of its process" {
	install_as stripped.so lib.so
	install_as stripped.debug "proc/1/root/usr/lib/debug/.build-id/${ID:0:2}/${ID:2}.debug"
	same "$(mapped path=/lib.so "$HELPER" | names --symfs .)" hidden_helper
}
