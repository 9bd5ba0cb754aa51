#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
# The options of --report and --fold, --callers and --callees, --base, and folded stacks as input.
load ../common
load ../shell/stack

@test "--no-children has the sampled functions, hottest first; -n counts their samples" {
	stacks '1 f main' '3 g main' '2 f g main' '10 h main' >lines
	same "$(ccname --report --no-children -n --sort sym lines)" "# Samples: 4 of event 'e'
# Event count: 16
#
#     Self    Samples  Symbol
    62.50%          1  [.] h
    18.75%          2  [.] f
    18.75%          1  [.] g"
	same "$(ccname --report --no-children --sort sym -k REPORT lines | head -n 1)" \
		'REPORT - - - - self=62.50 level=. sym=h event=e self_period=10'
	same "$(ccname --report -F sym,samples lines | paste -s)" $'main\t0\th\t1\tg\t1\tf\t2'
}

@test "--no-children has the shares of the leaves in perf script's text" {
	named clock --report --no-children -F self,sym --comm demo-child --percent-limit 15 >ours
	awk -v RS= '$1 == "demo-child" { all++; sub(/\+.*/, "", $7); self[$7]++ }
		END { printf "%.2f\tleaf\n%.2f\tshared_spin\n", 100 * self["leaf"] / all, 100 * self["shared_spin"] / all }' \
		"$(fixture stack/readings/clock.script.txt)" | diff - ours
}

@test "--percent-limit keeps the rows that reach it" {
	stacks '1 f main' '4 g main' '95 h main' >lines
	same "$(ccname --report --percent-limit 4 -F sym lines | paste -s)" $'main\th\tg'
	same "$(ccname --report --percent-limit 4.01% -F sym lines | paste -s)" $'main\th'
	same "$(ccname --report --no-children --percent-limit 4.01 -F sym lines)" h
	same "$(ccname --callees main --percent-limit 2 -F sym lines | paste -s)" $'h\tg'
	for limit in x -1 101 1,5 ''; do
		run -2 ccname --report --percent-limit "$limit" lines
	done
}

@test "--sort tid keeps one row for a thread that was renamed, under its last name" {
	printf 'SAMPLE - - 1 7 comm=%s ip=0x1\n' old new >lines
	same "$(ccname -q --report --sort tid -F tid,comm,self lines)" $'7\tnew\t100.00'
}

@test "callers and callees share the weight of the function's stacks, and recursion counts once" {
	stacks '1 f a main' '2 x f b main' '4 f f f a main' '3 y f a f b main' '90 main' >lines
	same "$(ccname --callers f lines)" '# Callers of f
# Samples: 4, with a weight of 10, or 10.00% of all
#
#    Share          Weight  Shared Object  Symbol
    80.00%               8  app            a
    50.00%               5  app            b
    40.00%               4  app            f'
	same "$(ccname --callees f -k CALL lines)" 'CALL - - - - sym=f dso=app share=40.00 weight=4
CALL - - - - sym=a dso=app share=30.00 weight=3
CALL - - - - sym=y dso=app share=30.00 weight=3
CALL - - - - sym=x dso=app share=20.00 weight=2'
	same "$(ccname --callees f --weight count --json lines | head -n 1)" \
		'{"kind":"CALL","sym":"a","dso":"app","share":25.00,"weight":1}'
	run -0 --separate-stderr ccname --callers nobody lines
	same "$output" ''
	contains "$stderr" 'no stack holds nobody'
}

@test "callers and callees have the weights that awk makes of the FRAME lines" {
	for side in callers callees; do
		for sym in leaf fibonacci do_syscall_64 main; do
			named clock -F sample,sym,dso,period | awk -v side=$side -v sym=$sym -f "$TOP/tests/awk/stack-calls.awk" |
				sort >expected
			[ -s expected ]
			named clock --$side $sym -F sym,dso,weight | sort | diff - expected
		done
	done
}

@test "--base gives the change of self in points, the largest first" {
	stacks '6 f main' '3 gone main' '1 same main' >before
	stacks '4 f main' '14 new main' '2 same main' >after
	same "$(ccname --report --base before after)" "# Base Samples: 3 of event 'e'
# Base Event count: 10
# Samples: 3 of event 'e'
# Event count: 20
#
#    Delta   Noise   Children      Self  Base Children  Base Self  Shared Object  Symbol
    +70.00  100.00     70.00%    70.00%          0.00%      0.00%  app            [.] new
    -40.00  100.00     20.00%    20.00%         60.00%     60.00%  app            [.] f
    -30.00  100.00      0.00%     0.00%         30.00%     30.00%  app            [.] gone
     +0.00    0.00    100.00%     0.00%        100.00%      0.00%  app            [.] main
     +0.00   98.70     10.00%    10.00%         10.00%     10.00%  app            [.] same"
	same "$(ccname --report --no-children --percent-limit 25 --base before --json -F sym,base_self,delta <after)" \
		'{"sym":"new","base_self":0.00,"delta":70.00}
{"sym":"f","base_self":60.00,"delta":-40.00}
{"sym":"gone","base_self":30.00,"delta":-30.00}'
	same "$(ccname --fold --base before after)" 'app;main;f 6 4
app;main;gone 3 0
app;main;new 0 14
app;main;same 1 2'
}

@test "the base may be a recording, lines or folded stacks, from a file or a pipe" {
	named clock --fold >folded
	named clock >frames
	awk '{ print $0, $NF }' folded >expected
	[ -s expected ]
	for base in "$(fixture perf/clock.data)" frames folded; do
		named clock --fold --base "$base" | diff - expected
		named clock --fold --base <(gzip <"$base") | diff - expected
		same "$(named clock --report --base "$base" -F delta | uniq)" 0.00
	done
	same "$(ccname --report --no-children --base frames -F sym,base_self,self folded | head -n 1)" $'leaf\t46.53\t46.53'
}

@test "--base pairs events by name, and says which have no partner" {
	printf 'FRAME - - - - sym=%s event=%s\n' a x b y c z >before
	printf 'FRAME - - - - sym=%s event=%s\n' b y d x e w >after
	run -0 --separate-stderr ccname --report --base before -F event,sym,delta after
	same "$output" $'y\tb\t0.00\nx\td\t100.00\nx\ta\t-100.00'
	contains "$stderr" 'z is left out, as only the base has samples'
	contains "$stderr" 'w is left out, as only the new run has samples'
	run -0 --separate-stderr ccname --report --base before -e z,w -F sym,delta after
	same "$output" $'e\t100.00\nc\t-100.00'
	contains "$stderr" 'w is compared with z of the base'
}

@test "filters apply to each run, and damage in the base is blamed on it" {
	printf 'FRAME %s - - - sym=%s comm=c\n' 10 cold 12 warm 13 skip >before
	printf 'FRAME %s - - - sym=%s comm=c\n' 50 cold 52 warm >after
	same "$(ccname --fold --time +1, -w 'sym != skip' --base before after)" 'c;warm 1 1'
	echo junk >>before
	run -1 --separate-stderr ccname --fold --base before after
	contains "$stderr" before
	run -2 ccname --fold --base missing after
}

@test "--root, --reverse and --annotate shape the folded stack" {
	cat >lines <<-E
		FRAME 1 - 5 6 sample=1 depth=0 sym=read mode=kernel comm=c
		FRAME 1 - 5 6 sample=1 depth=1 sym=get inline=1 mode=user comm=c
		FRAME 1 - 5 6 sample=1 depth=1 sym=native mode=user comm=c
		FRAME 1 - 5 6 sample=1 depth=2 sym=script mode=user dso=/tmp/perf-5.map comm=c
	E
	same "$(ccname --fold --root pid lines)" '5;script;native;get;read 1'
	same "$(ccname --fold --root tid --reverse lines)" 'read;get;native;script;6 1'
	same "$(ccname --fold --root none --annotate lines)" 'script_[j];native;get_[i];read_[k] 1'
	same "$(ccname -q --fold --root none <<<'SAMPLE 1 - 5 6 period=2')" '[unknown] 2'
}

@test "inlined frames and source lines show in every layout, in any order of the lines" {
	tac >lines <<-E
		FRAME 1 - 5 5 sample=1 depth=0 ip=0x10 mode=user sym=inner dso=/app comm=c event=e inline=2 file=/src/a.h line=3
		FRAME 1 - 5 5 sample=1 depth=0 ip=0x10 mode=user sym=outer dso=/app comm=c event=e inline=1 file=/src/a.h line=9
		FRAME 1 - 5 5 sample=1 depth=0 ip=0x10 mode=user sym=f dso=/app comm=c event=e file=/src/a.c line=20
		FRAME 1 - 5 5 sample=1 depth=1 ip=0x20 mode=user sym=main dso=/app comm=c event=e file=/src/a.c line=30
	E
	same "$(ccname --fold lines)" 'c;main;f;outer;inner 1'
	same "$(ccname --fold --srcline lines)" 'c;main:a.c:30;f:a.c:20;outer:a.h:9;inner:a.h:3 1'
	same "$(ccname --report --no-children --sort srcline lines | tail -n 1)" '   100.00%  a.h:3'
	same "$(ccname --report --no-children --srcline -F sym,file,line lines)" $'inner\t/src/a.h\t3'
	same "$(ccname --callers f --srcline -F sym,line lines)" $'main\t30'
	same "$(ccname --script lines | sed -n '3,4s/^\s*//p')" $'10 outer+0x0 (inlined)\n10 f+0x0 (/app)'
	same "$(ccname --script --srcline lines | sed -n '4,7s/^\s*//p')" \
		$'10 outer+0x0\na.h:9 (inlined)\n10 f+0x0 (/app)\na.c:20'
	run -0 ccname --fold --srcline <<<'main;f 1'
	contains "$output" 'these frames were named already'
}

@test "names that are read back are demangled" {
	same "$(ccname -C <<<'FRAME - - - - sym=_ZN1a1fEi mine=1')" 'FRAME - - - - sym=a::f mine=1'
	same "$(printf 'x;_ZN1a1fEi 1\nx;_ZN1a1fEl_[k] 2\n' | ccname -S --fold)" 'x;a::f 3'
	same "$(ccname --demangle=full --callers 'a::f(int)' -F sym <<<'_Z1gv;_ZN1a1fEi 1')" 'g()'
}

@test "folded stacks are read as people save them" {
	printf '\357\273\277# py-spy\r\nmain (a.py:1);idle loop 5\r\n\r\n  main (a.py:1);a\\x3bb\t 2 \r\nmain (a.py:1);idle loop 3' >in
	same "$(ccname --fold in)" $'main (a.py:1);a\\x3bb 2\nmain (a.py:1);idle loop 8'
	same "$(ccname --report in)" '# Stacks: 3
# Total: 10
#
# Children      Self  Symbol
   100.00%     0.00%  main (a.py:1)
    80.00%    80.00%  idle loop
    20.00%    20.00%  a;b'
	same "$(ccname <<<'a;b_[k] 7')" 'FRAME - - - - sample=1 depth=0 mode=kernel level=k sym=b period=7
FRAME - - - - sample=1 depth=1 mode=unknown sym=a period=7'
	named clock --fold --annotate >folded
	grep -q '_\[k\]' folded
	ccname --fold --annotate folded | diff - folded
	same "$(ccname --from folded --fold <<<'label: 4')" 'label: 4'
}

@test "what is wrong with folded stacks is named, and the rest are read" {
	for weight in 1.5.0 -1 18446744073709551616 many; do
		run -1 --separate-stderr ccname --fold <<<$'a 1\nb '$weight$'\nc 2'
		same "$output" $'a 1\nc 2'
		contains "$stderr" "line 2: a folded stack ends in a blank and a number"
	done
	run -1 --separate-stderr ccname --fold < <(printf 'a;b 1\rc 2\r')
	same "$output" ''
	contains "$stderr" 'bare carriage return'
	run -0 ccname --fold <<<'a;b 1 2'
	contains "$output" 'ends in two numbers'
	needs iconv
	run -1 ccname --fold < <(echo 'main;work 1' | iconv -t UTF-16)
	contains "$output" UTF-16
}

@test "a sum that overflows is reported in every layout" {
	stacks '1 f main' '1 f main' | sed 's/period=1/period=9223372036854775808/' >lines
	printf 'f %s\n' 18446744073709551615 >most
	sed '3,$s/dso=.bin.app/dso=other/' lines >alike
	for command in '--fold lines' '--fold alike' '--report lines' '--callers f lines' '--report --base lines most' \
		'--fold --base lines most'; do
		# shellcheck disable=SC2086
		run -1 ccname $command
		contains "$output" 'overflows 64 bits'
		contains "$output" 18446744073709551615
	done
	same "$(ccname --fold --weight count lines)" 'app;main;f 2'
	run -0 ccname --fold most
	same "$output" 'f 18446744073709551615'
}

@test "an option that its layout would ignore is a usage error" {
	for options in '--base x' '--script --base x' '--callers f --base x' '--fold -n' '--fold --no-children' \
		'--report --reverse' '--root pid' '--callers f --sort sym' '--callers f --callees f' \
		'--script --weight total_lat' '--fold --weight comm'; do
		# shellcheck disable=SC2086
		run -2 ccname $options <<<'a 1'
	done
	run -2 ccname --report --sort cachline <<<'a 1'
	contains "$output" 'did you mean cacheline?'
	run -2 ccname --report --weight offcpu <<<'a 1'
	contains "$output" 'did you mean off-cpu?'
}

@test "each kind of sort key tells rows apart, and there may be 32 of the sample's" {
	printf '%s\n' 'FRAME 1 0 1 1 sample=1 depth=0 mode=kernel sym=f period=1 weight=17' \
		'FRAME 1 0 1 1 sample=1 depth=1 mode=user sym=f period=1 weight=17' \
		'FRAME 2 0 1 1 sample=2 depth=0 mode=user sym=f period=3 weight=25' >lines
	while IFS='|' read -r keys wanted; do
		same "$keys: $(ccname --report --sort "$keys" lines | awk '!/^#/ { $1 = $1; printf "%s;", $0 }')" "$keys: $wanted"
	done <<-E
		level|100.00% 75.00% .;25.00% 25.00% k;
		depth|100.00% 100.00% 0;25.00% 0.00% 1;
		weight/10,weight/10|75.00% 75.00% 20;25.00% 25.00% 10;
	E
	contains "$(ccname --report --sort weight/10,weight%10 --json lines)" '"weight":20,"weight%10":5'
	run -2 ccname --report --sort "$(seq -s , -f 'weight/%g' 33)" lines
	contains "$output" 'at most 32 keys of the sample'
	run -2 ccname -F "$(seq -s , -f 'arg_%g' 33)" lines
	contains "$output" 'at most 32 keys of the sample'
}

@test "--callers counts the first event that is no dummy, whichever is sampled first, and tells namesakes apart" {
	{
		printf 'ATTR - - - - index=%s\n' '0 event=dummy type=1 config=9' '1 event=cycles type=0' '2 event=other type=0'
		printf 'FRAME 1 0 1 1 sample=%s depth=0 sym=f event=%s\nFRAME 1 0 1 1 sample=%s depth=1 sym=g defined_at=%s\n' \
			1 dummy 1 d.c 2 cycles 2 a.c 3 other 3 o.c 4 cycles 4 b.c
	} >lines
	run -0 --separate-stderr ccname --callers f -F sym,defined_at,share lines
	same "$(xargs <<<"$output")" 'g a.c 50.00 g b.c 50.00'
	contains "$stderr" 'only cycles is counted; 2 samples of other events'
}

@test "SPE lines that repeat give the rows and the noise that their FRAME lines give" {
	for weight in {1..200} 5000; do
		printf 'SPE 1 0 1 1 event=e comm=c mode=user pc=0x%s op=%s total_lat=%s\n' 10 load "$weight" 10 store 7 20 load 50
	done | sed '1i MMAP2 0 - 1 1 mode=user addr=0x0 len=4096 path=/none prot=read,exec' >spe.lines
	ccname -q --weight total_lat --sort op spe.lines >frames
	# Of 36,557 cycles, the loads at 0x10 take 25,100 and the stores there 1,407.
	rows=$(ccname -q --report --weight total_lat --sort op,sym spe.lines)
	contains "$rows" '68.66%  load '
	same "$rows" "$(ccname -q --report --weight total_lat --sort op,sym frames)"
	rows=$(ccname -q --report --weight total_lat --sort comm,sym --base spe.lines spe.lines)
	contains "$rows" '72.51%  c '
	same "$rows" "$(ccname -q --report --weight total_lat --sort comm,sym --base frames frames)"
}
