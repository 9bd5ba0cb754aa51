# shellcheck shell=bash disable=SC2154 # bench exports top
# flamegraph.awk on many distinct stacks, at two sizes: time should grow in proportion, and memory hardly.

# random_stacks COUNT: each has 20 to 40 frames, and shares only its first few with any other.
random_stacks() {
	awk -v count="$1" 'BEGIN {
		for (i = 0; i < count; i++) {
			stack = "app"
			for (depth = 20 + int(rand() * 21); depth; depth--)
				stack = stack ";function_" int(rand() * 50)
			print stack, 1 + int(rand() * 1000)
		}
	}'
}
export -f random_stacks

section 'Flame graphs'
for count in 20000 200000; do
	transient large "random_stacks $count"
	row "flamegraph.awk, $count stacks" "awk -f '$top/scripts/flamegraph.awk' large"
done
