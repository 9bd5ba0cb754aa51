#!/usr/bin/env bats
# The language of print formats. Expected values follow from C and from the kernel's printk-formats.rst.
load ../common

FIELDS='field:int i; offset:8; size:4; signed:1;
field:unsigned int u; offset:12; size:4; signed:0;
field:long l; offset:16; size:8; signed:1;
field:short h; offset:24; size:2; signed:1;
field:char name[8]; offset:26; size:8; signed:0;
field:__data_loc u8[] b; offset:36; size:4; signed:0;
field:u16 w[3]; offset:40; size:6; signed:0;
field:void * p; offset:48; size:8; signed:0;
field:const char * s; offset:56; size:8; signed:0;'

escaped() {
	local text=${1//\\/\\x5c}
	text=${text// /\\x20}
	echo "${text//$'\n'/\\x0a}"
}

# recording PRINT [KEY=VALUE]...: one event of a type with $FIELDS, after $BEFORE.
recording() {
	printf '%s\n' "${BEFORE:-}" "FORMAT - - - - id=1 system=${SYSTEM:-t} event=${NAME:-e} text=$(escaped "$FIELDS"$'\nprint fmt: '"$1")" \
		"EVENT 1.0 0 1 1 event=${NAME:-e} system=${SYSTEM:-t} $(printf 'arg_%s ' "${@:2}" | sed 's/^arg_ $//')"
}

# prints EXPECTED PRINT [KEY=VALUE]...
prints() {
	recording "${@:2}" >input
	ftfmt input >text
	same "$(sed '/^#/d; s/^.* 1\.000000: \(e: \)\{0,1\}//' text)" "$1"
}

@test "integer conversions" {
	prints '-5 4294967291 fffffffb FFFFFFFB 37777777773 -5 251 65531' '"%d %u %x %X %o %hhi %hhu %hu", REC->i, REC->i, REC->i, REC->i, REC->i, REC->i, REC->i, REC->i' i=-5
	prints '[   -5][-5   ][-0005][ -005][+7][ 7][  007]' '"[%5d][%-5d][%05d][%5.3d][%+d][% d][%*.*u]", REC->i, REC->i, REC->i, REC->i, 7, 7, 5, 3, 7' i=-5
	prints '0x0 0x00ff 0XFF 010 0 [7  ] 100%' '"%#x %#06x %#X %#o %#o [%*d] 100%%", 0, 255, 255, 8, 0, -3, 7'
	prints '-9223372036854775808 8000000000000000 0 000000ff 1ffff' '"%lld %Lx %u %08zx %02x", REC->l, REC->l, REC->l, 255, 0x1ffff' l=-9223372036854775808
}

@test "strings and characters" {
	prints '[ab][   ab][ab   ][a][x][  x][(null)]' '"[%s][%5s][%-5s][%.*s][%c][%3c][%s]", REC->name, REC->name, REC->name, 1, REC->name, 120, '"'x'"', REC->s' name=ab s=0x0000000000000000
	prints '[ yes][no  ]' '"[%4s][%-4s]", REC->i ? "yes" : "no", str_yes_no(!REC->i)' i=1
	prints 'AB"\x09 ab' '"\101\x42\"\t" " a" "%s", "b"'
	prints 'name="x", size="1"' '"name="%s", size="%d"", REC->name, REC->i' name=x i=1
	prints 'stops ' '"stops %n here"'
}

@test "a string's address is looked up in printk_formats" {
	BEFORE='PRINTK - - - - addr=0x10 text=a\x5ctb\x5c"'
	prints 'a\x09b" set' '"%s %s", REC->s, REC->s != NULL ? "set" : "none"' s=0x0000000000000010
	prints '0x11' '"%s", REC->s' s=0x0000000000000011
	prints '12 set' '"%s %s", REC->s, REC->s != NULL ? "set" : "none"' s=12
	same "$(recording '"%s", REC->s' s=0x0000000000000010 | ftfmt  -F arg_s)" 'a\x09b"'
	same "$(recording '"%s", REC->l' l=0x0000000000000011 | ftfmt --all | ftfmt -F text)" 0x11
}

@test "arithmetic has C's types, folded or not" {
	local i u
	for i in 'REC->i' '(-7)'; do
		u=${i/REC->i/REC->u}
		u=${u/(-7)/2U}
		prints '-3 -1 2147483644 -4 0 1 4294967291 -5' "\"%d %d %u %d %d %d %lu %ld\", $i / 2, $i % 2, $i / $u, $i >> 1, $i < $u, $i < 2L, $i + $u, $i + (long)$u" i=-7 u=2
		prints '249 -7 65529 1 6 -14 -8 1 0 1' "\"%d %d %d %d %d %d %d %d %d %d\", (u8)$i, (signed char)$i, (unsigned short)$i, (bool)$i, ~$i, $i * 2, $i ^ 1, $i && $u, !$i || 0, $i <= -7 && $i >= -7 && 0 > $i" i=-7 u=2
	done
	prints '7 14 1 0 8 5 -7' '"%d %d %d %d %d %d %d", 1 + 2 * 3, 1 + 6 << 1, 1 | 2 & 4, -1 > 0xffffffff, 010, +0b101, REC->i ?: 3' i=-7
}

@test "long has the kernel's size" {
	BEFORE='TRACING - - - - endian=big long_size=4'
	prints 'ffffffff 4 00000001 1 102' '"%lx %d %p %d %x", -1L, sizeof(long), (void *)1, REC->i == -1UL, *(u16 *)REC->b' i=-1 b=0102
}

@test "sizeof, typeof, builtins and statement expressions" {
	prints '8 2 6 8 255' '"%d %d %d %d %d", sizeof(u64), sizeof REC->h, sizeof(REC->w), sizeof(struct x *), (typeof((u8)0))-1'
	prints '3412 34120000 3412000000000000 2 1' '"%x %x %llx %d %d", __builtin_bswap16(REC->u), __builtin_bswap32(REC->u), __builtin_bswap64(REC->u), __builtin_ctzll(REC->u), __builtin_choose_expr(sizeof(struct { int:0; }), 2, 1)' u=0x1234
	prints '128 9' '"%d %lld", ({ int x = (REC->i); typeof(x) y = 128; x < y ? x : y; }), ((ktime_t) { .tv64 = (REC)->l }).tv64' i=500 l=9
}

@test "arrays and pointers" {
	prints '2 3 ? bc 0 c 0x0000000000000009' '"%d %d %d %s %d %s %pa", REC->w[1], *(REC->w + REC->i), REC->w[3], &REC->name[1], REC->name[3], REC->name + 2, &REC->l' w=1,2,3 i=2 name=616263 l=9
	prints '0000000000000018' '"%p", (u64 *)REC->p + 1' p=0x10
}

@test "flags and symbolic names" {
	prints 'AB|C|0x10 [] 0x9' '"%s [%s] %s", __print_flags(REC->u, "|", {3, "AB"}, {1, "A"}, {4, "C"}), __print_flags(0, "|", {1, "A"}), __print_flags(9, "|", {0, NULL}, {1, "A"})' u=0x17
	prints 'neg 0x5 0x0 be' '"%s %s %s %s", __print_symbolic(REC->i, {-1, "neg"}), __print_symbolic_u64(5, {NO_SUCH, "x"}, { }), __print_symbolic(0, {0, ""}), __print_symbolic(2, {IOPRIO_CLASS_BE, "be"})' i=-1
}

@test "a choice between helpers, and casts that change nothing" {
	BEFORE='TRACING - - - - long_size=4'
	prints 'one A 1.2.0.0' '"%s %s %pI4", REC->i ? __print_symbolic(1, {1, "one"}) : __print_symbolic(2, {2, "two"}), (char *)__print_flags(1, "", {1, "A"}), (u8 *)&REC->u' i=1 u=0x201
}

@test "helpers for bytes" {
	prints '01 02|0102ff41|{0x201,0x41ff}|{0x1,0x2,0x3}|41ff0201' '"%s|%s|%s|%s|%s", __print_hex(REC->b, 2), __print_hex_str(__get_dynamic_array(b), __get_dynamic_array_len(b)), __print_array(REC->b, 9, 2), __print_dynamic_array(REC->w, 2), __get_bitmask(b)' b=0102ff41 w=1,2,3
	prints '\x0a44434241 48474645' '"%s", __print_hex_dump("", DUMP_PREFIX_NONE, 16, 4, REC->b, 8, false)' b=4142434445464748
	prints "$(printf '\\x0a> 00000000: %-49sA.' '41 00')" '"%s", __print_hex_dump("> ", DUMP_PREFIX_OFFSET, 16, 1, REC->b, 2, true)' b=4100
	prints 'lba=4294967296 txlen=8 protect=1' '"%s", scsi_trace_parse_cdb(p, REC->b, 16)' b=88200000000100000000000000080000
}

@test "pointer forms that read memory" {
	local all='REC->b, REC->b, REC->b, REC->b' b=000102030405060708090a0b0c0d0e0f
	prints '00:01:02:03:04:05 05:04:03:02:01:00 00-01-02-03-04-05 000102030405' "\"%pM %pMR %pMF %pm\", $all" b=$b
	prints '0.1.2.3 000.001.002.003 3.2.1.0 0001:0203:0405:0607:0809:0a0b:0c0d:0e0f' "\"%pI4 %pi4 %pI4h %pI6\", $all" b=$b
	prints '00010203-0405-0607-0809-0a0b0c0d0e0f 03020100-0504-0706-0809-0A0B0C0D0E0F' '"%pUb %pUL", REC->b, REC->b' b=$b
	prints '00 01|00:01|00-01|0001' "\"%2ph|%2phC|%2phD|%2phN\", $all" b=$b
	prints '0,0000079 0,3-6' '"0,%28pb %*pbl", REC->b, 32, REC->b' b=79000000
	prints '? ?' '"%pM %pI4", REC->b, REC->p' b=00 p=1
}

@test "IPv6 is shortened as RFC 5952 says" {
	prints '2001:db8::1' '"%pI6c", REC->b' b=20010db8000000000000000000000001
	prints '::' '"%pI6c", REC->b' b=00000000000000000000000000000000
	prints '1::4:0:0:7:8' '"%pI6c", REC->b' b=00010000000000040000000000070008
	prints '1:0:3:4:5:6::' '"%pI6c", REC->b' b=00010000000300040005000600000000
	prints '::ffff:192.0.2.1' '"%pI6c", REC->b' b=00000000000000000000ffffc0000201
	prints '192.0.2.1:80' '"%pISpc", REC->b' b=02000050c0000201
	prints '[::1]:80/5%3 ::1' '"%pISpfsc %pISc", REC->b, REC->b' b=0a000050000000050000000000000000000000000000000103000000
	prints '(einval)' '"%pIS", REC->b' b=0000000000000000
}

@test "symbols: the first alias, the size to the next, modules in any order" {
	BEFORE=$(printf 'KALLSYMS - - - - addr=%s sym=%s module=%s\n' 0x100 first '' 0x100 alias '' 0x940 last m 0x900 in_module m 0x910 "\$d" m 0x180 next '')
	prints 'first+0x4/0x80 first in_module+0x20/0x40 [m] 0x50 0x7000000 -22' '"%pS %ps %pF %pS %ps %pe", REC->p, REC->p, 0x920, 0x50, 0x7000000, -22L' p=0x104
	prints 'by_name by_name' '"%ps %d", REC->p, REC->p' p=by_name
}

@test "what cannot be worked out costs one argument" {
	prints '1 ? ? ? ? ? ? jiffies_to_msecs(1) ? 1 ?' '"%d %d %d %d %s %d %d %s %d %d %d", REC->i, jiffies - REC->i, REC->p->x, 1 / (REC->i - 1), REC->u ? "a" : "b", REC->i +, ({ switch (1) {}; 1; }), jiffies_to_msecs(REC->i), REC->none, REC->i' i=1 p=0
	prints 'i=1' '"i=%d%s", REC->i, __has(REC->u) || __has(REC->none) ? __format(" u=%d", REC->u) : ""' i=1
	same "$(recording '"%u", jiffies_to_msecs(REC->i) + BIAS' i=3 | ftfmt -D HZ=100 -D BIAS=-1 -F text)" 29
}

@test "rarer corners of C and of printf" {
	prints '4294967296 a ? ? ? 616263 ? ?' '"%ld %s %p %d %p %3phN %s %d", 4294967295 + 1, REC->i ? REC->name : "b", (struct x *)REC->p + 1, *(struct x *)REC->p, &1, &REC->b, __print_array(REC->b, 1, 3), ({ ; 1; })' i=1 name=a p=0x10 b=616263
	prints '[      10][0000000000000010] 00000002,00000001' '"[%8p][%px] %64pb", REC->p, REC->p, REC->b' p=0x10 b=0100000002000000
	prints '? ? ?' '"%s %pI4 %d", __print_flags(REC->u, "|", {1, "A"}), &REC->u, REC->b[9]' b=00
}

@test "a format that cannot be compiled falls back to name=value" {
	local print
	for print in '' 'no string' '"%d", (REC->i' '"%d", REC->i)' '"open'; do
		prints 'i=-1 name=a b b=00ff w=1,2,3 p=0x10' "$print" i=-1 'name=a\x20b' b=00ff w=1,2,3 p=0x10
	done
}

@test "depth and size are limited" {
	local i chain='int a0 = REC->i;'
	prints '? 1' "\"%d %d\", $(printf '(%.0s' {1..300})1$(printf ')%.0s' {1..300}), 1"
	prints '? 1' "\"%d %d\", 1$(printf '+REC->i%.0s' {1..300}), 1" i=1
	for i in {1..40}; do
		chain+=" int a$i = a$((i - 1)) + a$((i - 1));"
	done
	prints 'i=1' "\"%d\", ({ $chain a40; })" i=1
	recording "\"$(printf '%%1000d%.0s' {1..1100})\"$(printf ',1%.0s' {1..1100})" >input
	run -1 bash -c 'ftfmt input >text'
	contains "$output" 'cut at the limit of 1 MiB'
}

@test "trace_printk's packed arguments" {
	FIELDS=$'field:unsigned long ip; offset:8; size:8;\nfield:const char * fmt; offset:16; size:8;\nfield:u32 buf[]; offset:24; size:0;'
	SYSTEM=ftrace NAME=bprint
	prints '0x00000010:    7 a ?' '""' ip=0x10 'fmt=%*d\x20%.*s\x20%d' buf=4,7,1,0x6261
	prints '0: fmt=0x20 buf=01000000' '""' ip=0 fmt=0x0000000000000020 buf=1
}

@test "EVENT lines without their FORMAT are shown as name=value, and pass as records" {
	local line='EVENT 1.000000000 - - - event=e flags=d arg_a=1 other=2 arg_b=x\x20y'
	run --separate-stderr -0 ftfmt <<<"$line"
	same "${lines[-1]}" '       <unknown>-0       [---] d....     1.000000: e: a=1 b=x\x20y'
	# shellcheck disable=SC2154 # set by run
	contains "$stderr" 'no FORMAT line describes e'
	same "$(ftfmt -r <<<"$line")" "$line"
}

@test "keys may be added or reordered; a bad value is reported" {
	same "$(recording '""' u=2 i=1 | sed '$s/$/ mine=3/' | ftfmt -F arg_i,arg_u --json)" '{"arg_i":1,"arg_u":2}'
	contains "$(recording '""' i=1 | sed '$s/$/ mine=3/' | ftfmt -r)" ' arg_i=1 mine=3'
	recording '"%d %d", REC->w[0], REC->i' w=1,x i=2 >input
	run -1 ftfmt input
	contains "$output" "arg_w of event e cannot be '1,x'"
	contains "$output" 'e: ? 2'
}

@test "types that share a name are told apart by their id" {
	{
		recording '"first"'
		recording '"second"' | sed 's/ id=1 / id=2 /; $s/$/ format=2/'
	} | ftfmt --all >input
	same "$(ftfmt -F format,text input)" $'-\tfirst\n2\tsecond'
}

@test "names cannot forge a line" {
	recording '"%s\n", REC->name' 'name=a\x0a\x1b' | sed 's/event=e /event=e\\x0a /; $s/$/ comm=c\\x0a/' >input
	same "$(ftfmt input | grep -v '^#')" '              c\x0a-1       [000] .....     1.000000: e\x0a: a\x0a\x1b'
}

@test "a padded number that does not fit its width, and a word that an array lacks" {
	prints '999 00000999' '"%03d %08u", REC->i, REC->i' i=999
	prints '1000 -01 4294967295' '"%03d %03d %03u", REC->u, REC->i, REC->i' u=1000 i=-1
	prints '807060504030201 0807060504030201 ?' '"%lx %016llx %lx", ((u64 *)REC->b)[0], ((u64 *)REC->b)[0], ((u64 *)REC->b)[1]' b=010203040506070809
}

@test "names of values are right however often and in whatever order the values come" {
	local long=a_name_that_is_longer_than_any_text_that_is_kept_for_a_value print
	print='"%s%s %s %s", __print_flags(REC->u & 7, "|", {1, "A"}, {2, "B"}, {4, "'$long'"}), REC->u & 8 ? "+" : "", '
	print+='__print_symbolic(REC->u, {0, "zero"}), REC->i ? __print_symbolic(REC->u & 1, {0, "even"}, {1, "odd"}) : "none"'
	{
		recording "$print" | sed '$d'
		awk -v long=$long 'BEGIN {
			for (n = 0; n < 3000; n++) {
				u = n * n % 211
				i = n % 3
				flags = (u % 2 ? "|A" : "") (u % 4 >= 2 ? "|B" : "") (u % 8 >= 4 ? "|" long : "")
				print "EVENT 1.0 0 1 1 event=e system=t arg_i=" i " arg_u=" u
				print substr(flags, 2) (u % 16 >= 8 ? "+" : ""), u ? sprintf("0x%x", u) : "zero", i ? u % 2 ? "odd" : "even" : "none" >"expected"
			}
		}'
	} >input
	ftfmt input | sed '/^#/d; s/^.* 1\.000000: e: //' | cmp expected -
}

@test "a symbol is told from the padding that bears its name" {
	BEFORE=$(printf 'KALLSYMS - - - - addr=0x%s type=t sym=%s\n' 1000 __pfx_run 1010 run 1020 __pfx_a_run 1030 run 1040 un 1050 end)
	prints '__pfx_run run __pfx_a_run run un' '"%ps %ps %ps %ps %ps", REC->p, REC->p + 16, REC->p + 32, REC->p + 48, REC->p + 64' p=0x0000000000001000
}
