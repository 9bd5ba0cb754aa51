#!/usr/bin/env bats
# ftfmt on real-time kernels, on events whose formats call a driver's functions, and with the BTF of modules.
# shellcheck disable=SC2153,SC2154 # FORMAT is the helpers', and run sets stderr
load ../common
load ../shell/ftrace

recorded() {
	fixture "ftrace/drivers/$1"
}

bodies() {
	ftfmt "$@" | events | sed -E 's/^.* [0-9]+\.[0-9]{6}: //'
}

# one_event SYSTEM FORMAT KEY=VALUE...: the body of an event of that format.
one_event() {
	local text=${2//\\/\\x5c}
	text=${text// /\\x20} text=${text//$'\t'/\\x09}
	printf '%s\n' "FORMAT - - - - id=1 system=$1 event=e text=${text//$'\n'/\\x0a}" \
		"EVENT 1.0 0 1 1 event=e system=$1$(printf ' arg_%s' "${@:3}")" | ftfmt | sed '/^#/d; s/^.* 1\.000000: e: //'
}

# with_fields PRINT N BYTES
with_fields() {
	one_event s $'field:u32 n; offset:8; size:4;\nfield:__data_loc u8[] b; offset:12; size:4;\nprint fmt: '"$1" "n=$2" "b=$3"
}

# call TEXT: of a function with constant arguments.
call() {
	with_fields "\"[%s]\", $1" 0 00
}

# btf TYPES STRING...: little-endian BTF, with the types given in hex.
btf() {
	local types=${1// /} strings
	strings=$(printf '%s\0' "${@:2}" | od -An -v -tx1 | tr -d ' \n')
	bytes 9feb0100 "$(le 4 24 0 $((${#types} / 2)) $((${#types} / 2)) $((${#strings} / 2)))" "$types" "$strings"
}

# enumeration NAME_OFFSET MEMBER_OFFSET VALUE
enumeration() {
	le 4 "$1" $((6 << 24 | 1)) 4 "$2" "$3"
}

# A kernel whose strings take 9 bytes, a module that defines GREEN, and an event that needs both.
kernel_and_module() {
	tracefs
	printf '%s\n' "${FORMAT%print fmt*}"'print fmt: "%s", __print_flags(REC->n, "|", { RED, "red" }, { GREEN, "green" })' >t/events/s/e/format
	bytes "$(page 0 "$(event 0 3)")" >cpu0
	mkdir types
	btf "$(le 4 1 $((1 << 24)) 4 $((1 << 24 | 32)))$(enumeration 0 5 1)" '' int RED >types/vmlinux
	btf "$(enumeration 9 16 2)" colour GREEN >types/paint
}

@test "NVMe, libata, SCSI, USB, xHCI and Landlock print as in the kernel" {
	ftfmt --verbatim "$(recorded drivers.lines)" | events | sed -E 's/^.*-[0-9]+ +\[/[/' >ours
	sed -E 's/^.*-[0-9]+ +\[/[/' "$(recorded drivers.txt)" | diff - ours
	same "$(wc -l <ours)" 473
}

@test "a field of a driver's event is a key as the text shows it" {
	ftfmt -e ata_eh_about_to_do -F text_eh_action "$(recorded drivers.lines)" | sed 's/\\x20/ /g' >ours
	sed -n 's/.* ata_eh_about_to_do: .*eh_action=//p' "$(recorded drivers.txt)" | diff - ours
	[ -s ours ]
}

@test "6.1-rt has seven columns of flags, and their heading" {
	like_kernel drivers/rt-6.1-flags
	grep -qF '] dnL' ours
	ftfmt "$(recorded rt-6.1-flags.dat)" | grep '^#' | tail -n +3 >heading
	grep '^#' "$(recorded rt-6.1-flags.txt)" | tail -n +5 | diff - heading
}

@test "as a key the seven flags are the usual five and the lazy depth, and lines give the text back" {
	ftfmt -F flags "$(recorded rt-6.1-flags.dat)" >ours
	events "$(recorded rt-6.1-flags.txt)" |
		sed -E 's/^[^]]*\] (.)(..)(..)(.)(.) .*/\1<\2>\3\5\4/; s/<nL>/b/; s/<\.L>/l/; s/<(.)\.>/\1/' | diff - ours
	ftfmt --all "$(recorded rt-6.1-flags.dat)" | ftfmt | events | diff <(events "$(recorded rt-6.1-flags.txt)") -
}

@test "its fifth common field is no argument of a probe or a system call" {
	like_kernel drivers/rt-6.1-layouts
	same "$(ftfmt -r -e myopen "$(recorded rt-6.1-layouts.dat)" | grep -o 'arg_[a-z_]*' | sort -u | paste -s -d ' ')" \
		'arg___probe_ip arg_dfd'
}

@test "6.12-rt has the letters of lazy preemption" {
	like_kernel drivers/rt-6.12-flags
	grep -qF '] .ls' ours
}

@test "a return probe in user space has no padding" {
	local format='field:unsigned long __probe_func; offset:8; size:8;
field:unsigned long __probe_ret_ip; offset:16; size:8;
print fmt: "(%lx <- %lx)", REC->__probe_func, REC->__probe_ret_ip'
	same "$(one_event uprobes "$format" __probe_func=0x4018c4 __probe_ret_ip=0x401a15)" '(0x401a15 <- 0x4018c4)'
}

@test "in a Perfetto trace, allocation flags take the order of their bits from Linux 6.15" {
	gfp() { protobuf <<<"1{45{1{3:\"$1\"}}} 1{1{2{1:1 2:1 46{1:0 3:0x42dc0}}}}" | bodies | sed 's/.*=//'; }
	same "$(gfp 6.14.0)" 'GFP_KERNEL|__GFP_NOWARN|__GFP_COMP|__GFP_ZERO'
	same "$(gfp 6.15.0)" 'GFP_KERNEL|__GFP_ZERO|__GFP_NOWARN|__GFP_COMP'
}

@test "a shadow page of KVM is spelt out, unless its format is of a kernel with other bits" {
	local format fields=(mmu_valid_gen=1 gfn=255 role=$((4 | 2 << 5 | 1 << 7 | 11 << 8 | 1 << 16)) root_count=2 unsync=0 created=1)
	format=$(<"$(recorded kvm_mmu_get_page.format)")
	same "$(one_event kvmmmu "$format" "${fields[@]}")" 'sp gen 1 gfn ff l4 8-byte q2 direct rw-x !nxe !ad root 2 sync new'
	same "$(one_event kvmmmu "${format/\"rwux\"/\"wux\"}" "${fields[@]}")" "${fields[*]}"
}

@test "wordings that no recording has" {
	same "$(call 'libata_trace_parse_host_stat(p, 5)') $(call 'libata_trace_parse_tf_flags(p, 0x91)')" '[{ INTR ACTIVE }] [91{ LBA48 LBA }]'
	same "$(call 'xhci_decode_portsc(0xffffffff)')" '[0xffffffff ]'
	same "$(call 'xhci_decode_trb(0x1234567f, 2, 3, 22 << 10 | 4 << 24)')" \
		'[Force Header Command: info 000000030000000212345660 pkt type 31 roothub port 4 flags c]'
	same "$(call 'xhci_decode_trb(1, 2, 3, 63 << 10)')" "[type 'UNKNOWN' -> raw 00000001 00000002 00000003 0000fc00]"
	same "$(call 'xhci_decode_doorbell(1, 250)')" '[Slot 1 Vendor Defined 250]'
}

@test "a command that is cut short has unknown operands" {
	same "$(with_fields '"%s", scsi_trace_parse_cdb(p, REC->b, 10)' 0 280000000009)" 'lba=9 txlen=? protect=0'
	same "$(with_fields '"%s", scsi_trace_parse_cdb(p, REC->b, 10)' 0 42)" 'regions=?'
	same "$(with_fields '"%s", nvme_trace_parse_nvm_cmd(p, 9, REC->b)' 0 07000000ff)" 'nr=7, attributes=?'
}

@test "an event whose function is unknown shows its fields" {
	same "$(with_fields '"is %s", no_such_helper(p, REC->b)' 5 01ff)" 'n=5 b=01ff'
	same "$(with_fields '"is %d", no_such_helper(REC->n) >> 16' 5 01ff)" 'n=5 b=01ff'
	same "$(with_fields '"is %d", 0 ? no_such_helper(REC->n) : REC->n' 5 01ff)" 'is 5'
	same "$(with_fields '"is %u", jiffies_to_msecs(REC->n)' 5 01ff)" 'is jiffies_to_msecs(5)'
}

@test "--btf may be repeated, in any order, or name a directory" {
	kernel_and_module
	same "$(bodies --tracefs t --btf types/vmlinux cpu0)" 'e: red|0x2'
	same "$(bodies --tracefs t --btf types/vmlinux --btf types/paint cpu0)" 'e: red|green'
	same "$(bodies --tracefs t --btf <(cat types/paint) --btf types/vmlinux cpu0)" 'e: red|green'
	same "$(bodies --tracefs t --btf types cpu0)" 'e: red|green'
}

@test "a name that two modules give different values has none" {
	kernel_and_module
	cp types/paint types/same
	same "$(bodies --tracefs t --btf types cpu0)" 'e: red|green'
	btf "$(enumeration 0 9 4)" GREEN >types/other
	same "$(bodies --tracefs t --btf types cpu0)" 'e: red|0x2'
}

@test "BTF that does not fit the rest is reported, and the rest is used" {
	kernel_and_module
	btf "$(enumeration 11 18 2)" colour GREEN >stranger
	run -1 --separate-stderr ftfmt --tracefs t --btf types/vmlinux --btf stranger cpu0
	contains "$stderr" 'cannot read stranger as BTF: it is that of a module for another kernel'
	contains "$output" 'e: red|0x2'
	run -1 --separate-stderr ftfmt --tracefs t --btf types --btf types/vmlinux cpu0
	contains "$stderr" 'cannot read types/vmlinux as BTF: an earlier file is that of vmlinux'
	contains "$output" 'e: red|green'
	mkdir empty
	run -0 --separate-stderr ftfmt --tracefs t --btf empty cpu0
	contains "$stderr" 'no BTF was read from the directory empty'
}

@test "a module's BTF adds to that of the recording, and gives its functions their arguments" {
	# The counts are those of the kernel's types and of the bytes of its strings.
	local dat name=ext4_file_open types=146 strings=1531
	dat=$(fixture ftrace/7.2/func-args.dat)
	btf "$(le 4 0 $((2 << 24)) 0 \
		0 $((13 << 24 | 2)) 0 "$strings" $((types + 1)) $((strings + 6)) $((types + 1)) \
		$((strings + 11)) $((12 << 24)) $((types + 2)))" inode filp $name >ext4.btf
	ftfmt --btf ext4.btf "$dat" | grep -F ": $name" >ours
	grep -F ": $name" "$(fixture ftrace/7.2/func-args.txt)" | diff - ours
}
