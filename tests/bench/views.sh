# shellcheck shell=bash disable=SC2016 # the inputs' commands are expanded when they run
# ccname's views, with its plain report as the peer: each may cost 1.3 times that, for each recording that it reads.

transient samples.folded 'ccname -q --fold samples.data'
transient spe.lines 'spedec -q --all spe.data'
input switches.data 'perf record -q -g -e context-switches -c 1 --switch-events -o recorded \
	perf bench sched pipe -l 100000 >&2; cat recorded; rm recorded'

# view OPTIONS [FILE]
view() {
	local file=${2:-samples.data}
	race "$1" 0.77 1 "ccname -q -F depth $file | grep -x 0" "ccname $1 <$file" "ccname --report <$file"
}

section "ccname's views, beside --report"
view '--report --no-children -n'
view '--report --sort tid,sym'
view '--report --sort vaddr'
view '--report --sort time/0.1,sym'
view '--report --focus step_3'
view '--report --hide step_3'
view '--report --prune step_3'
view '--report --no-recursion'
view --tree
view '--tree --reverse'
view '--fold --percent-limit 0.02'
view '--callers step_3'
view '--callees step_3'
view '--report --weight off-cpu' switches.data
view '--report --weight total_lat --sort sym,source_name' spe.lines
race '--report --base' 0.77 1 'perfsplit -q -F time samples.data' 'ccname --report --base samples.data <samples.data' \
	'ccname --report <samples.data; ccname --report <samples.data'

section 'Folded stacks, and other ways to choose samples'
row 'ccname --fold --reverse --annotate <samples.data'
row 'ccname --fold --base samples.data <samples.data'
row 'ccname --report <samples.folded'
row "ccname --report -w 'sym == step_3' <samples.data"
row 'ccname --report --sort cacheline,op,sym <spe.lines'
