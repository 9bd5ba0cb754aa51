#!/usr/bin/env bats
# Frame-pointer chains on Arm64 and PowerPC, whose first caller may be only in the link register.
load ../common
load ../shell/unwind

USER=0xfffffffffffffe00

frames() {
	ccname -q --symfs . -F time,mode,file_off,ip,dso
}

# differences NAME: of the samples in the program itself, from the frames on standard input.
differences() {
	awk -v least=100 -v only=/opt/demo -f "$TOP/tests/awk/leaf-stacks.awk" "$(fixture "leaf/$1.stacks.tsv")" -
}

@test "every sample in the program has the expected callers, directly, through lines and in a shard" {
	for name in arm64-gcc arm64-pac-leaf arm64-clang ppc64le-gcc ppc64le-clang; do
		cp "$(fixture "leaf/$name")" .
		frames <"$(fixture "leaf/$name.data")" >direct
		run -0 differences $name <direct
		same "$output" ''
		perfsplit "$(fixture "leaf/$name.data")" | frames | cmp - direct
		perfsplit --split pid --out $name.shards "$(fixture "leaf/$name.data")"
		cat $name.shards/* | frames | cmp - direct
	done
}

@test "a recording that does not name its machine is corrected too" {
	for name in arm64-gcc ppc64le-gcc; do
		cp "$(fixture "leaf/$name")" .
		perfsplit "$(fixture "leaf/$name.data")" | grep -v '^FEATURE' | frames >found
		differences $name <found
	done
}

@test "a deferred chain is corrected from its sample's link register" {
	cp "$(fixture leaf/arm64-gcc)" .
	perfsplit "$(fixture leaf/arm64-gcc.data)" | awk -v marker=$USER '
		/^SAMPLE/ && match($0, "chain=" marker ",[^ ]*") {
			chain = substr($0, RSTART + 25, RLENGTH - 25)
			print substr($0, 1, RSTART + 5) "0xfffffffffffffd80," NR substr($0, RSTART + RLENGTH)
			$0 = "CALLCHAIN_DEFERRED " $2 " - " $4 " " $5 " cookie=" NR " chain=" chain
		} 1' >deferred
	grep -q ^CALLCHAIN_DEFERRED deferred
	frames <deferred >found
	differences arm64-gcc <found
}

# without_code ARCH 'SAMPLE KEYS': the addresses of a sample in the missing /lib.so, at 0x1000, which /app at 0x2000 calls.
without_code() {
	ccname -q -F ip <<-E | sed 's/0x0*\(.\)/\1/' | xargs
		FEATURE - - - - name=ARCH value=$1
		MMAP2 - - 1 1 mode=user addr=0x1000 len=4096 path=/none/lib.so prot=read,exec
		MMAP2 - - 1 1 mode=user addr=0x2000 len=4096 path=/none/app prot=read,exec
		SAMPLE 1 - 1 1 mode=user $2
	E
}

@test "without the code, a link register that points into another object is the caller" {
	same "$(without_code aarch64 "chain=$USER,0x1010,0x2020 user_regs=0x2010")" '1010 2010 2020'
	same "$(without_code aarch64 "chain=$USER,0x1010,0x2020 user_regs=0x7f000000002010")" '1010 2010 2020'
	same "$(without_code aarch64 "chain=$USER,0x1010,0x2020 user_regs=0x1008")" '1010 2020'
	same "$(without_code aarch64 "chain=$USER,0x1010,0x2020 user_regs=0x2020")" '1010 2020'
	same "$(without_code aarch64 "chain=$USER,0x1010,0x2020 user_abi=abi32 user_regs=0x2010")" '1010 2020'
	same "$(without_code $'aarch64\nATTR - - - - index=0 event=e user_regs_mask=0x160000000' \
		"event=e chain=$USER,0x1010,0x2020 user_regs=0x1,0x2010,0x3")" '1010 2010 2020'
	same "$(without_code x86_64 "chain=$USER,0x1010,0x2020 user_regs=0x2010")" '1010 2020'
	same "$(without_code ppc64le "chain=$USER,0x1010,0x2010,0x2020,0x0")" '1010 2010 2020 0'
	same "$(without_code ppc64le "chain=$USER,0x10,0x2010,0x2020,0x0")" '10 2010 2020 0'
	same "$(without_code ppc64le "chain=$USER,0x1010,0x1008,0x2020,0x0")" '1010 2020 0'
	same "$(without_code ppc64le "chain=$USER,0x1010,0x2010,0x77,0x2020,0x0")" '1010 2010 2020 0'
}

# callers_at KEYS OFFSET...: the callers of a sample at each offset in the code under test, whose link register is 0x2010.
callers_at() {
	{
		echo "FEATURE - - - - name=ARCH value=$arch"
		echo 'MMAP2 - - 1 1 mode=user addr=0x0 len=20480 pgoff=0x0 path=/program prot=read,exec'
		for offset in "${@:2}"; do
			printf 'SAMPLE 1 - 1 1 mode=user chain=%s,0x%x,%s\n' $USER $((0x1000 + offset)) "$1"
		done
	} | ccname -q --symfs . -F depth,ip | sed 's/^0.*/|/; s/.*0x0*//' | xargs
}

@test "where the code ahead has no end, the unwind table tells whether the link register is the caller" {
	machine aarch64
	fde 0x1000 8 '44 0e10 9e01'
	program '000020d4 000020d4 000020d4'
	same "$(callers_at '0x2020 user_regs=0x2010' 0 4 8)" '| 2010 2020 | 2020 | 2020'
}

@test "PowerPC: scv and bcl overwrite the link register, and traps end the path" {
	machine aarch64
	# shellcheck disable=SC2034 # for fde and program
	arch=ppc64le elf=21 sp=1 column=65
	fde 0x102c 12 '44 0e20'
	# isync; twi 4; pli; blr.  scv; ld r0; mtlr; blr.  bcl; blr.  trap; twi 31; a traceback table.
	program "$(le 4 0x4c00012c 0x0c830000 0x06000000 0x38600001 0x4e800020 0x44000001 0xe8010010 0x7c0803a6 0x4e800020 \
		0x429f0005 0x4e800020 0x7fe00008 0x0fe00000 0)"
	same "$(callers_at 0x2010,0x2020,0x2030 0 0x14 0x18 0x24)" '| 2010 2020 2030 | 2010 2020 2030 | 2020 2030 | 2020 2030'
	same "$(callers_at 0x2010,0x2020,0x2030 0x2c 0x30 0x34)" '| 2010 2020 2030 | 2010 2030 | 2010 2030'
}
