# shellcheck shell=bash
# Shared by the tests of unwinding.

# unwind_files NAME: puts that program of tests/fixtures/unwind where it ran, under symfs/.
unwind_files() {
	mkdir -p symfs/opt/demo/bin/.debug
	cp "$(fixture "unwind/$1")" symfs/opt/demo/bin
	[ "$1" != c-debuglink ] || cp "$(fixture unwind/c-debuglink.debug)" symfs/opt/demo/bin/.debug
}

# The rest builds a program and a sample of it. The code under test is at 0x1000. At 0x2000 are callers, each with a
# frame of one word, and the stack at 0x8000 holds a return address into another of them in each of its slots.
# So the second frame tells which slot held the return address, and the third where the caller's stack pointer was.

# machine NAME. The registers' numbers are perf's in `at`, and DWARF's otherwise.
machine() {
	arch=$1 order='' word=8 link=''
	case $1 in
	x86_64) elf=62 mask=0xff0fff count=20 at='fp=6 sp=7 pc=8' sp=7 column=16 call=909090e800000000 ;;
	i686) elf=3 word=4 mask=0xffff count=16 at='fp=6 sp=7 pc=8' sp=4 column=8 call=909090e800000000 ;;
	aarch64*) elf=183 mask=0x1ffffffff count=33 at='fp=29 sp=31 pc=32' link=30 sp=31 column=30 call=1f2003d500000094 ;;
	armv7l) elf=40 word=4 mask=0xffff count=16 at='fp=7 sp=13 pc=15' link=14 sp=13 column=14 call=00f020e3000000eb ;;
	riscv64) elf=243 mask=0xffffffff count=32 at='fp=8 sp=2 pc=0' link=1 sp=2 column=1 call=13000000ef000000 ;;
	esac
	[[ $1 != *_be ]] || order=big
	: >frames
	: >exidx
	fde 0x2000 0x800 "0e0$word $(printf %02x $((0x80 + column)))01"
}

# fde START LENGTH INSTRUCTIONS [LETTERS]: adds an entry to .eh_frame, after a CIE that describes a function's first
# instruction. Offsets are in words.
fde() {
	local initial=${link:+00} code=${3//[[:space:]]/}
	initial="0c$(printf %02x "$sp")${initial:-0$word$(printf %02x $((0x80 + column)))01}"
	pack ${order:+big} >cie <<<"4[ 4:0 1:1 c:zR${4:-} 1:1 1:$((0x80 - word)) 1:$column 1:1 1:3 x:$initial ]"
	cat cie >>frames
	pack ${order:+big} >>frames <<<"4[ 4:$(($(wc -c <cie) + 4)) 4:$1 4:$2 1:0 x:${code}00 ]"
}

# exidx WORD [WORD OF .ARM.extab]...: adds the entry for the code under test.
exidx() {
	pack >exidx <<<"4:$((0x7fffe000)) 4:$1 4:$((0x7fffeff8)) 4:1 $([ $# -eq 1 ] || printf '4:%s ' "${@:2}")"
}

# segment TYPE OFFSET SIZE
segment() {
	if [ "$word" -eq 8 ]; then
		echo "4:$1 4:5 8:$2 8:$2 8:$2 8:$3 8:$3 8:1"
	else
		echo "4:$1 4:$2 4:$2 4:$2 4:$3 4:$3 4:5 4:1"
	fi
}

# program CODE: writes the file, which has no section headers.
program() {
	pack ${order:+big} >program <<-E
		x:7f454c46 1:$((word / 4)) 1:$((${order:+1} + 1)) 1:1 z:9 2:3 2:$elf 4:1 $word:0 $word:$((40 + 3 * word)) $word:0
		4:0 2:$((40 + 3 * word)) 2:$((8 + 6 * word)) 2:3 z:6
		$(segment 1 0 $((0x400c + $(wc -c <frames)))) $(segment 0x6474e550 0x4000 8)
		$(segment 0x70000001 0x3000 "$([ -s exidx ] && echo 16 || echo 0)")
	E
	truncate -s $((0x1000)) program && bytes "$1" >>program
	truncate -s $((0x2000)) program && pack >>program <<<"$(printf "x:$call %.0s" {0..200})"
	truncate -s $((0x3000)) program && cat exidx >>program
	truncate -s $((0x4000)) program
	{ pack ${order:+big} <<<'x:0103ffff 4:0x4008' && cat frames && bytes 00000000; } >>program
}

slot() {
	echo $((0x8000 + word * $1))
}

# sample OFFSET [NAME=VALUE]...: the lines of a thread stopped at that offset in the code. A name is fp, lr, rNUMBER
# (perf's), sNUMBER for a slot, or slots for how many are dumped.
sample() {
	local regs=() stack=() i pair slots=100
	local -A number=([lr]=${link:-0})
	for pair in $at; do number[${pair%=*}]=${pair#*=}; done
	for ((i = 0; i < count; i++)); do regs[i]=0; done
	for ((i = 0; i < 100; i++)); do stack[i]=$((0x2008 + 8 * i)); done
	for pair in ${link:+lr=0x2400} sp=0x8000 pc=$((0x1000 + $1)) "${@:2}"; do
		case $pair in
		slots=*) slots=${pair#*=} ;;
		s[0-9]*) i=${pair%=*} stack[${i#s}]=$((${pair#*=})) ;;
		r[0-9]*) i=${pair%=*} regs[${i#r}]=${pair#*=} ;;
		*) regs[${number[${pair%=*}]}]=${pair#*=} ;;
		esac
	done
	cat <<-E
		HEADER - - - - endian=${order:-little}
		ATTR - - - - index=0 event=e sample_type=CALLCHAIN user_regs_mask=$mask user_stack_size=$((100 * word))
		FEATURE - - - - name=ARCH value=$arch
		MMAP2 - - 1 1 mode=user addr=0x0 len=20480 pgoff=0x0 path=/program prot=read,exec
		MMAP2 - - 1 1 mode=user addr=0x5000 len=4096 pgoff=0x0 path=//anon prot=read,exec
		MMAP2 - - 1 1 mode=user addr=0x6000 len=4096 pgoff=0x0 path=[vdso] prot=read,exec
		MMAP2 - - 1 1 mode=user addr=0x8000 len=4096 pgoff=0x0 path=[stack] data=1 prot=read,write
	E
	printf 'SAMPLE 1 - 1 1 event=e mode=user user_abi=abi%d user_regs=%s' $((8 * word)) \
		"$(printf '0x%x,' "${regs[@]}" | sed 's/,$//')"
	[ "$slots" -eq 0 ] || printf ' user_stack=%s' \
		"$(printf "$word:%d " "${stack[@]:0:slots}" | pack ${order:+big} | od -An -v -t x1 | tr -d ' \n')"
	echo
}

# callers SAMPLE_ARGUMENT...: the first two callers, as sNUMBER, lr or an address. Warnings go to the file `warnings`.
callers() {
	local ip names=()
	sample "$@" | ccname --symfs . -F ip 2>warnings >addresses && [ -s addresses ] || echo failed
	while read -r ip; do
		if ((ip == 0x2400)); then
			names+=(lr)
		elif ((ip > 0x2000 && ip < 0x2400)); then
			names+=("s$(((ip - 0x2008) / 8))")
		else
			names+=("$(printf %#x "$ip")")
		fi
	done < <(sed -n 2,3p addresses)
	echo "${names[*]:-none}"
}

# unwinds: standard input has lines of `SAMPLE_ARGUMENTS: CALLERS`, perhaps with a # comment.
unwinds() {
	local arguments wanted
	while IFS=':#' read -r arguments wanted _; do
		# shellcheck disable=SC2086 # they are lists
		same "$arguments: $(callers $arguments </dev/null)" "$arguments: $(xargs <<<"$wanted")" || return
	done
}
