#!/usr/bin/env bats
# The symbols of the kernel and its modules.
load ../common
load ../shell/stack
load ../shell/symbols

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

@test "a kallsyms may be compressed or have bare carriage returns, and is otherwise refused for the true cause" {
	{ kernel_map 0x9000 && samples kernel 0x9010; } >lines
	printf '1000 T _text\n1010 t one\n' >plain
	gzip <plain >packed
	tr '\n' '\r' <plain >returns
	same "$(names --kallsyms packed lines) $(names --kallsyms returns lines)" 'one one'
	sed 's/./&\x00/g; s/^/\xff\xfe/' plain >wide
	same "$(names --kallsyms wide lines)" -
	warned 'the kallsyms is in UTF-16'
	warned '(tried wide)'
	same "$(names --kallsyms lines lines)" -
	warned 'has no lines of the form ADDRESS TYPE NAME'
}

@test "a recording that does not name its kernel is named from this one, if its map is this one's" {
	read -r start end < <(awk '$3 == "_text" { start = $1 } $3 == "_etext" { print start, $1 }' /proc/kallsyms) || :
	[[ $start == *[1-9]* && $((0x$end - 0x$start)) -gt 0 ]] || skip 'needs the addresses in /proc/kallsyms'
	address=$(awk '$3 == "schedule" { print $1; exit }' /proc/kallsyms)
	for case in 0:schedule 4096:-; do
		same "$(names <<-E
			MMAP - - - - mode=kernel addr=0x$start len=$((0x$end - 0x$start + ${case%:*})) pgoff=0x$start path=[kernel.kallsyms]_text
			$(samples kernel "0x$address")
		E
		)" "${case#*:}"
	done
	warned 'the recording does not name its kernel, and its map is not of the kernel that runs here'
}

@test "the map that perf inject --mmap2-buildids leaves is relocated by its address" {
	mkdir -p "$CACHE"
	printf '1000 T _text\n1010 t cached\n' >"$CACHE/kallsyms"
	same "$(names <<-E
		MMAP2 - - - - mode=kernel addr=0x9000 len=4096 pgoff=0x0 path=[kernel.kallsyms] build_id=$ID
		$(samples kernel 0x9010)
	E
	)" cached
}

@test "a map whose address was hidden is told so" {
	same "$({ kernel_map 0x0 && samples kernel 0x10; } | names)" -
	warned 'the recording does not say where the kernel lay'
}

@test "the directory of perf record --kcore has its own kallsyms" {
	named tracepoints >expected
	grep -q 'sym=ext4_sync_file .* dso=\[ext4\]' expected
	mkdir -p recording/kcore_dir
	cp "$(fixture perf/tracepoints.data)" recording/data
	cp x86_64/kallsyms recording/kcore_dir
	ccname -q --symfs x86_64 recording | cmp - expected
}

@test "a module that was loaded while recording is named by a kallsyms of the same boot" {
	printf '%s\n' '1000 T _text' '1f00 T _etext' $'5000 t early\t[old]' $'8000 t probe\t[new]' $'8100 t last\t[new]' \
		$'20000 d data\t[new]' $'9000 t program\t[bpf]' >symbols
	samples kernel 0x8010 0x8110 0x9000 0x18000 >late
	same "$(cat <(kernel_map 0x1000) late | ccname --kallsyms symbols -F sym,dso | xargs)" 'probe [new] last [new] - - - -'
	same "$(cat <(kernel_map 0x3000) late | names --kallsyms symbols)" '- - - -'
	same "$(cat <(kernel_map 0x1000) <(echo 'MMAP - - - - mode=kernel addr=0x6000 len=4096 path=[old]') late |
		names --kallsyms symbols)" '- - - -'
}

@test "KALLSYMS lines are used however late they come" {
	same "$(names <<-E
		$(samples kernel 0x1010)
		KALLSYMS - - - - addr=0x1000 type=T sym=first
		$(samples kernel 0x1010)
		KALLSYMS - - - - addr=0x1008 type=T sym=second
		$(samples kernel 0x1010 0x1000)
	E
	)" '- first second first'
}

@test "the address that follows an interrupt's stub is no return address" {
	printf '%s\n' '1000 T asm_exc_page_fault' '1100 T ext_int_handler' '1100 T __kprobes_text_end' '1200 T before' \
		'1300 T after' '1400 T ret_from_fork' >symbols
	same "$(chain kernel 0x1210 0x1300 0x1010 0x1300 0x1110 0x1300 0x1400 | names --kallsyms symbols)" \
		'before before asm_exc_page_fault after __kprobes_text_end after ret_from_fork'
}

@test "--guest-kallsyms names a guest's kernel and its modules, and never the host's" {
	printf '1000 T _text\n1010 t guest_idle\n1100 T _etext\n5000 t send\t[virtio_net]\n' >guest
	{ samples guest_kernel 0x1011 0x5004 0x900000 && samples kernel 0x1011 && samples guest_user 0x1011; } >lines
	same "$(ccname -q --guest-kallsyms guest -F level,sym,dso lines | xargs)" \
		'g guest_idle [guest.kernel.kallsyms] g send [virtio_net] g - - k - - u - -'
	ccname --guest-kallsyms <(echo '0 T _text') lines 2>warnings >/dev/null
	warned 'has no symbol with an address'
}
