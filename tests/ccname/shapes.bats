#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
# --focus, --hide, --prune and --no-recursion; --tree; the limit of --fold; and annotate.awk.
load ../common
load ../shell/docs
load ../shell/stack

folded() {
	ccname -q --fold --root none "$@" | paste -s -d '|'
}

@test "each transform, and any order of them, equals awk's on folded stacks, from every form of input" {
	named clock --fold --root none >clock.folded
	named clock >clock.lines
	named clock --script >clock.txt
	ccname -q --fold --root none clock.txt >text.folded
	for steps in focus=pong hide=leaf hide=main prune=shared_apply prune=ping no-recursion 'hide=pong no-recursion' \
		'no-recursion hide=pong' 'focus=ping prune=pong' 'prune=pong focus=leaf' 'hide=ping hide=pong focus=main'; do
		read -ra options <<<"--${steps// / --}"
		awk -v steps="$steps" -f "$TOP/tests/awk/stack-shapes.awk" clock.folded | sort | grep . >expected
		run -1 cmp -s expected <(sort clock.folded)
		named clock --fold --root none "${options[@]}" | sort | diff - expected
		ccname -q --fold "${options[@]}" clock.folded | sort | diff - expected
		ccname -q --fold --root none "${options[@]}" clock.lines | sort | diff - expected
		named clock "${options[@]}" | ccname -q --fold --root none | sort | diff - expected
		ccname -q "${options[@]}" clock.lines | ccname -q --fold --root none | sort | diff - expected
		awk -v steps="$steps" -f "$TOP/tests/awk/stack-shapes.awk" text.folded | sort >expected
		ccname -q --fold --root none "${options[@]}" clock.txt | sort | diff - expected
	done
}

@test "self goes to the frame that stays, in reports, groups and callers" {
	stacks '1 copy/kernel read f main' '2 f main' '4 g main' >lines
	same "$(ccname --report --no-children --hide 'level == k' --hide read -F sym,self_period lines | xargs)" 'g 4 f 3'
	same "$(ccname --report --no-children --prune f -F sym,self_period lines | xargs)" 'g 4 f 3'
	same "$(ccname --prune f --by sym --value period -F sym,total lines | xargs)" 'g 4 f 3'
	same "$(ccname --report --focus f -F sym,children lines | xargs)" 'f 100.00 read 33.33 copy 33.33'
	same "$(ccname --hide read --callers copy -F sym,weight lines | xargs)" 'f 1'
	same "$(ccname --script --prune f lines | awk -F '[ +]+' '/^\t/ { print $3 }' | xargs)" 'f main f main g main'
}

@test "a precise sample's own frame is hidden and pruned with the rest" {
	printf 'FRAME 1 0 1 1 sample=1 mode=user period=1 %s\n' 'depth=0 sym=g self_ip=0x9 self_sym=h' 'depth=1 sym=main' >lines
	same "$(ccname --report --no-children -F sym lines)" h
	same "$(ccname --report --no-children -F sym --hide h lines)" g
	same "$(ccname --report --no-children -F sym --prune main lines)" main
}

@test "--where sees a stack before it is shaped, and a stack that loses every frame keeps its weight" {
	stacks '1 f main' '2 g main' >lines
	same "$(folded -w 'sym == f' --hide f lines)" 'main 1'
	same "$(folded --hide '*' lines)" '[unknown] 3'
	contains "$(ccname --hide '*' lines 2>&1)" '2 samples are left without a frame'
	same "$(ccname -q --report --hide f --hide main -F sym,self lines | xargs)" 'g 66.67'
}

@test "frames are chosen by name, by pattern or by a test, whatever the mangling and the version" {
	stacks '1 memcpy@@GLIBC_2.14 memcpy@plt _ZN3app4workEi main' '2 _ZN3app4idleEv/kernel main' >lines
	same "$(folded --focus memcpy lines)" 'memcpy@@GLIBC_2.14 1'
	for name in app::work _ZN3app4workEi 'app::w*' 'sym ~ *work*'; do
		for names in --raw-names --demangle=short --demangle=full; do
			same "$(ccname $names --prune "$name" -F sample lines | xargs)" '1 1 2 2'
		done
	done
	same "$(folded --focus 'level == k' lines)" 'app::idle 2'
	same "$(ccname --callers 'app::*' -F sym,weight lines | xargs)" 'main 3'
	same "$(folded --focus 'operator[]' <<<$'a;operator[];b 1\na;operator* 2')" 'operator[];b 1'
	same "$(folded --focus 'line<int>::f' <<<'a;line<int>::f 1')" 'line<int>::f 1'
}

@test "a name is not that of its lambdas, and the star of a pointer is no wildcard" {
	printf '%s\n' 'outer(int);outer(int)::{lambda()#1}::operator();g 1' 'f<char*> 2' 'f<char> 4' 'my_operator_x 8' >in
	same "$(folded --focus outer --hide outer in)" 'outer(int)::{lambda()#1}::operator();g 1'
	same "$(folded --focus 'f<char*>' in)" 'f<char*> 2'
	same "$(folded --focus 'f<*>' in)" 'f<char*> 2|f<char> 4'
	same "$(folded --focus '*_operator_*' in)" 'my_operator_x 8'
}

@test "the mark of a cut stack can be hidden, or focused on" {
	named clock --fold --root none | grep . >whole
	same "$(named clock --fold --root none --hide '[cut]')" "$(sed 's/^\[cut\];//' whole | ccname --fold)"
	same "$(named clock --fold --root none --focus '[cut]')" "$(grep -F '[cut]' whole)"
	same "$(named clock --focus 'cut == 1' -F sample | uniq | wc -l)" "$(named clock -F cut | grep -c 1)"
}

@test "in a report, frames without names repeat only at one address" {
	printf 'FRAME - - 1 1 sample=1 mode=kernel dso=[k] period=1 %s\n' 'depth=0 ip=0x10' 'depth=1 ip=0x20' 'depth=2 ip=0x20' >lines
	same "$(ccname --report --no-children --no-recursion -F sym lines)" 0x0000000000000010
	same "$(folded --no-recursion lines)" '[k] 1'
}

@test "a transform finds each frame's line, whatever its inline key says and however many lines there are" {
	printf 'FRAME - - 1 1 sample=1 depth=0 %s\n' 'sym=f inline=4294967297' sym=g >lines
	same "$(timeout 60 ccname --no-recursion -F sym lines | xargs)" 'f g'
	seq 0 16500 | sed 's/.*/FRAME - - 1 1 sample=1 depth=& sym=f&/' >lines
	run -1 timeout 60 ccname --hide f0 lines
	contains "$output" ' sym=f1'
}

@test "a focused recording pairs with its folded stacks" {
	stacks '3 leaf f main' >lines
	same "$(ccname --fold --focus f --base <(ccname --fold lines) lines)" 'f;leaf 3 3'
}

@test "a name that no frame has gets the nearest ones, and a bad test is a usage error" {
	stacks '1 parse_line main' >lines
	for wrong in Parse parse_lime; do
		run -0 --separate-stderr ccname --fold --focus $wrong lines
		same "$output$stderr" "ccname: warning: --focus: no stack holds $wrong; the nearest names are parse_line"
	done
	run -2 ccname --fold --hide 'level == ' lines
	run -2 ccname --dump --no-recursion lines
}

@test "the tree is indented, with the heaviest branch first, and turns round" {
	stacks '1 f main' '3 g main' '2 f g main' '994 h main' >lines
	same "$(ccname --tree lines)" '# Children      Self  Shared Object  Symbol
   100.00%     0.00%  app            main
    99.40%    99.40%  app              h
     0.50%     0.30%  app              g'
	same "$(ccname --tree --percent-limit 0 --root comm -F depth,sym,children_period,self_period lines | xargs)" \
		'0 app 1000 0 1 main 1000 0 2 h 994 994 2 g 5 3 3 f 2 2 2 f 1 1'
	same "$(ccname --tree --reverse --percent-limit 0 -w 'sym == f' -F depth,sym,children_period,self_period lines | xargs)" \
		'0 f 3 3 1 g 2 0 2 main 2 0 1 main 1 0'
	same "$(ccname --tree -k TREE lines | sed -n 2p)" \
		'TREE - - - - depth=1 sym=h dso=app children=99.40 self=99.40 children_period=994 self_period=994'
}

@test "the tree's rows are the sums of the FRAME lines" {
	for name in clock s390x-clock; do
		named $name -F sample,sym,dso,period,cut | awk -f "$TOP/tests/awk/stack-tree.awk" | sort | grep . >expected
		named $name --tree --percent-limit 0 -F depth,sym,dso,children_period,self_period |
			awk -v rows=1 -f "$TOP/tests/awk/stack-tree.awk" | sort | diff - expected
	done
}

@test "--fold merges each branch under the limit into its caller, and keeps the total" {
	printf '%s\n' 'main;a;x 1' 'main;a;y 9' 'main;b 4' 'main;c;z 85' 'other;d 1' >in
	same "$(folded --percent-limit 5 in)" 'main 4|main;a 1|main;a;y 9|main;c;z 85|other 1'
	same "$(folded --percent-limit 5 --base <(echo 'main;b 7') in)" 'main;a 0 1|main;a;y 0 9|main;b 7 4|main;c;z 0 85|other 0 1'
	same "$(named clock --fold --percent-limit 3 | awk '{ sum += $NF } END { print sum }')" 793793793
}

@test "--sort takes a frame's keys and buckets, and pid shows the process's name" {
	printf 'FRAME %s mode=user sym=f period=1\n' '1.01 0 7 7 comm=app off=0x4' '1.05 0 7 8 comm=worker off=0x8' \
		'1.15 0 7 8 comm=worker off=0x8' >lines
	same "$(ccname --report --sort sym,off -F off,self_period lines | xargs)" '0x8 2 0x4 1'
	same "$(ccname --report --sort time/0.1,sym -F time,self_period lines | xargs)" '1.000000000 2 1.100000000 1'
	same "$(named clock --report --sort pid -F pid,comm | xargs)" '155 demo 157 demo-child'
}

@test "recipe: percentages stand beside the source's lines and the instructions" {
	needs objdump
	cp "$(fixture cases/static)" app
	cp "$FIXTURES/cases/static-a.c" .
	sed "s|/opt/demo/static .* prot=|$PWD/app prot=|" "$(fixture cases/static.lines)" >perf.data
	literal_blocks traceline.7 'The hot lines' | sed 's/app\.c/static-a.c/' | share=$TOP/scripts bash -eo pipefail >out 2>warnings
	head -n 2 out | cut -c 18- | cmp - static-a.c
	same "$(awk 'NR == 1 { print $2 }' out)" "$(ccname -q -F depth,file,line,period perf.data |
		awk '!$1 { all += $4; sum += $2 ~ /static-a/ && $3 == 1 ? $4 : 0 } END { printf "%.2f%%", 100 * sum / all }')"
	ccname -q -F depth,vaddr perf.data | sed -n 's/^0\t0x0*\(.*\)/\1:/p' | sort -u | grep . >expected
	awk 'NR > 2 && $1 ~ /%$/ { print $2 }' out | sort | diff - expected
}

@test "annotate.awk refuses a report that does not fit the file" {
	printf 'REPORT - - - - self=50.00 file=%s line=1 event=e\n' /a/x.c /b/x.c >report
	mkdir a && echo text | tee x.c y.c >a/x.c
	same "$(awk -f "$TOP/scripts/annotate.awk" report a/x.c)" ' 50.00%  text'
	for case in 'x.c:name it with more of its path' 'y.c:has no row of y.c'; do
		run -1 awk -f "$TOP/scripts/annotate.awk" report "${case%%:*}"
		contains "$output" "${case#*:}"
	done
	mkdir b && echo other | tee b/x.c 'a=b\c d.c'
	echo "REPORT - - - - self=50.00 file=$PWD/a/x.c line=1" >report
	run -1 awk -f "$TOP/scripts/annotate.awk" report b/x.c
	contains "$output" "only of $PWD/a/x.c"
	printf '%s\n' 'REPORT - - - - self=50.00 file=/src/a=b\x5cc\x20d.c line=1' >report
	same "$(awk -f "$TOP/scripts/annotate.awk" report 'a=b\c d.c')" ' 50.00%  other'
	run -1 awk -f "$TOP/scripts/annotate.awk" y.c y.c
	contains "$output" 'no REPORT lines'
}

@test "each frame keeps its own line, even where others read the same, and the sampled address stays on the first" {
	printf 'FRAME 1 0 1 1 sample=1 ip=0x10 sym=f %s\n' 'depth=2 dso=/a note=c' 'depth=0 dso=/a note=a self_ip=0x8 self_sym=s' \
		'depth=1 dso=/b note=b' >lines
	same "$(ccname --hide 'dso == a' lines | grep -o 'depth=.\|self_sym=.\|note=.' | xargs)" 'depth=0 self_sym=s note=b'
	same "$(ccname --report --base lines --sort sym --no-children -F sym,self lines | xargs)" 's 100.00'
}
