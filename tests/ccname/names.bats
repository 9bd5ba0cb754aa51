#!/usr/bin/env bats
# Names are readable without an option, and two functions never share a row.
load ../common
load ../shell/cases
load ../shell/symbols

REPORT=(--report --no-children --sort sym)

@test "names are demangled, and stripped code grouped, unless --raw-names says otherwise" {
	install_as stripped.so lib.so
	echo '_ZN1a1fEi 1' >folded
	for case in ':a::f:lib.so+0x1030' '--raw-names:_ZN1a1fEi:-' '--raw-names -C:a::f:-' '--raw-names -S:_ZN1a1fEi:-' \
		'--raw-names --find-functions:_ZN1a1fEi:lib.so+0x1030' '--demangle=full:a::f(int):lib.so+0x1030'; do
		read -ra options <<<"${case%%:*}"
		same "${case%%:*}:$(names "${options[@]}" folded):$(mapped path=/lib.so "$HELPER" | names --symfs . "${options[@]}")" "$case"
	done
}

@test "--callers takes a function by its mangled name too" {
	same "$(ccname --callers _ZN1a1fEi -F sym <<<'_Z1gv;_ZN1a1fEi 1')" g
	same "$(ccname --raw-names --callers _ZN1a1fEi -F sym <<<'_Z1gv;_ZN1a1fEi 1')" _Z1gv
}

@test "--demangle=name drops template arguments, also from names that are demangled already" {
	while IFS='|' read -r given shown; do
		same "$(ccname --demangle=name --fold <<<"$given 1")" "$shown 1"
	done <<-'E'
		_ZNSt6vectorIiSaIiEE9push_backEOi|std::vector::push_back
		_ZlsIiEvR1AT_|operator<<
		_ZNK1AIiEgtIcEEbT_|A::operator>
		_ZN1AIiEptEv|A::operator->
		_ZN1AIXgtLi1ELi2EEE1fEv|A::f
		_RINvCs0_1a1blE|a::b
		std::map<int, std::vector<int> >::operator[]|std::map::operator[]
		A<int>::operator()<long>|A::operator()
		core::slice::<impl [T]>::sort|core::slice::<impl [T]>::sort
		<alloc::vec::Vec<T> as core::ops::Drop>::drop|<alloc::vec::Vec as core::ops::Drop>::drop
		py::<module>:a.py|py::<module>:a.py
		Main.<init>|Main.<init>
		a<b|a<b
	E
}

@test "OCaml's names are demangled" {
	# shellcheck disable=SC2016
	printf '%s 1\n' camlGrid__fib_81 'camlGrid__$2b$21_83' camlStdlib__List.map_4 'camlGrid$face_9' caml_alloc camlFlat >in
	same "$(names in)" 'Grid.fib_81 Grid.+!_83 Stdlib.List.map_4 Grid.face_9 caml_alloc camlFlat'
}

@test "a conversion operator's template arguments may refer to its name" {
	needs c++filt
	ccname --fold "$FIXTURES/cases/conversion.folded" >found
	c++filt -p -i <"$FIXTURES/cases/conversion.folded" | sort | cmp - found
}

@test "each inlined function and lambda has a row of its own, as in the source, with either compiler" {
	case_files
	anonymous='(anonymous namespace)'
	for name in names names-clang; do
		same "$(on $name -S "${REPORT[@]}" | symbols_in)" "$anonymous::Parser::run (inlined),$anonymous::Writer::run (inlined),\
$anonymous::hash,parse::{lambda:9} (inlined),write_::{lambda:10} (inlined),"
	done
	same "$(on lambdas -S "${REPORT[@]}" | symbols_in)" \
		'main::{lambda:6} (inlined),main::{lambda:7} (inlined),net::step (inlined),store::step (inlined),'
	same "$(on lambdas -S --raw-names "${REPORT[@]}" | symbols_in)" 'operator() (inlined),step (inlined),'
}

@test "static functions that share a name have two rows, but overloads one" {
	case_files
	same "$(on static "${REPORT[@]}" | symbols_in)" 'work (static-a.c),work (static-b.c),'
	same "$(on static "${REPORT[@]}" -F sym,defined_at | sort | xargs)" 'work static-a.c work static-b.c'
	same "$(on static "${REPORT[@]}" -w 'defined_at == static-a.c' | symbols_in)" 'work,'
	same "$(stacks_of static)" 'static;work'
	same "$(on namesakes "${REPORT[@]}" | symbols_in)" 'each<long>,main,second,work (part1.cc),work (part2.cc),'
	same "$(on namesakes -S "${REPORT[@]}" | symbols_in)" "each<long>,main::{lambda:13#2} (inlined),main::{lambda:13} (inlined),\
step (part1.cc) (inlined),step (part2.cc) (inlined),work (part1.cc),work (part2.cc),"
}

@test "namesakes stay apart when read back, and are paired in a comparison" {
	case_files
	on namesakes -S "${REPORT[@]}" >expected
	on namesakes -S >frames
	ccname "${REPORT[@]}" frames | cmp - expected
	on namesakes -S --fold --root none >folded
	for base in frames folded; do
		same "$(on namesakes -S "${REPORT[@]}" --base $base -F delta | sort -u)" 0.00
	done
	same "$(ccname --report --base <(echo 'FRAME - - 1 1 sym=f') -F sym,delta <<<'FRAME - - 1 1 sym=f defined_at=a.c' | xargs)" 'f 0.00'
}

@test "without the names of their files, namesakes are told apart by address" {
	printf '%s\n' '1000 T _text' '1100 t work' '1200 t other' '1300 t work' '1400 t end' >symbols
	{ kernel_map 0x1000 && samples kernel 0x1110 0x1210 0x1310; } >in
	same "$(ccname --kallsyms symbols "${REPORT[@]}" in | sed -n 's/.*\[k\] //p' | xargs)" 'other work (0x1100) work (0x1300)'
	same "$(ccname --kallsyms symbols "${REPORT[@]}" --base in -F sym in | sort | xargs)" 'other work'
}

@test "inlined functions of one name in sources of one name have two rows" {
	needs_native
	mkdir a b
	for part in a b; do
		echo "volatile int $part; static inline void step(void) { $part++; } void run_$part(void) { step(); }" >$part/util.c
	done
	cc -O2 -g -shared -fPIC -o lib.so a/util.c b/util.c
	# shellcheck disable=SC2046
	mapped path=/lib.so $(nm lib.so | awk '/ run_/ { print "0x" $1 }') >in
	same "$(ccname -S --symfs . "${REPORT[@]}" in | symbols_in)" 'step (a/util.c) (inlined),step (b/util.c) (inlined),'
}

@test "a table shows as much of each source path as tells it apart" {
	printf 'FRAME - - 1 1 sym=f file=%s line=3\n' /src/a/mod.rs /src/b/mod.rs /x/c/b/mod.rs /src/main.rs mod.rs >in
	same "$(ccname --report --sort srcline in | awk '!/^#/ { print $3 }' | sort | xargs)" \
		'a/mod.rs:3 c/b/mod.rs:3 main.rs:3 mod.rs:3 src/b/mod.rs:3'
}

@test "mold's PLT is named as any other, also in a stripped file" {
	case_files
	same "$(stacks_of mold-plt | xargs)" 'mold-plt;geo::area@plt mold-plt;main'
	cp mold-plt-stripped mold-plt
	contains "$(stacks_of mold-plt)" 'mold-plt;geo::area@plt'
}

@test "functions that the linker folded get one warning, and aliases none" {
	case_files
	for linker in gold lld; do
		on folded-$linker --fold >/dev/null
		same "$(grep -c 'the linker folded identical functions' warnings)" 1
	done
	# Names that hold one another are not aliases for that.
	sed -i 's/never_runs_at_all/hot_and_never_run/; s/other_name/hot_and_ne/' folded-lld
	on folded-lld --fold >/dev/null
	contains "$(cat warnings)" 'the linker folded'
	on folded-none --fold >/dev/null
	same "$(cat warnings)" ''
}
