#include "base/sort/sort.h"
#include "profile/names.h"
#include "profile/stack_sums.h"
#include "profile/weight.h"

static const char *suffix_of(const struct location *location)
{
	if (location->inline_depth)
		return "_[i]";
	if (location->mode == MODE_KERNEL || location->mode == MODE_GUEST_KERNEL)
		return "_[k]";
	return location->is_jit ? "_[j]" : "";
}

/* Before the weight, a name that ends in a blank and a number would look like a second weight. */
static struct str label_at_end(struct str label, struct arena *arena)
{
	size_t at = label.len;
	char *text;

	while (at && label.data[at - 1] && strchr("0123456789.eE+-", label.data[at - 1]))
		at--;
	if (!at || label.data[at - 1] != ' ' || !strpbrk(label.data + at, "0123456789"))
		return label;
	text = arena_alloc(arena, label.len + 2 * PUT_MAX);
	return str_between(text, put_bytes(PUT_LITERAL(put_bytes(text, label.data, at - 1), "\\x20"), label.data + at,
					   label.len - at));
}

/* Each location as it stands in a line, twice: last, and then before a semicolon. Lines sort as these do. */
static struct str *make_labels(const struct view_options *options, struct arena *arena)
{
	struct locations *locations = options->locations;
	struct str *labels = mem_resize(NULL, locations->list.count, 2 * sizeof *labels);
	struct buffer name = { 0 }, label = { 0 };

	for (size_t i = 0; i < locations->list.count; i++, name.len = 0) {
		const struct location *location = locations->list.items[i];
		char *start, *to;
		size_t len;

		add_frame_name(&name, locations, location, options->shows_source_lines);
		if (options->annotates)
			buffer_add(&name, suffix_of(location), strlen(suffix_of(location)));
		start = buffer_room(&label, ESCAPED_MAX(name.len) + 1);
		to = PUT_LITERAL(escape(start, buffer_str(&name), ESCAPE_FRAME), ";");
		len = (size_t)(to - start);
		labels[2 * i + 1] = (struct str){ memcpy(arena_alloc(arena, len + PUT_MAX), start, len), len };
		labels[2 * i] = label_at_end((struct str){ labels[2 * i + 1].data, len - 1 }, arena);
	}
	free(name.data);
	free(label.data);
	return labels;
}

static void write_line(const struct view_options *options, const struct str *labels, const char *from, const char *end,
		       const uint64_t *weights)
{
	char *to = output_room(options->out, KIB + 4 * PUT_MAX);
	size_t room = KIB; /* for labels; that for the weights comes on top */

	while (from < end) {
		size_t location = take_number(&from);
		struct str label = labels[2 * location + (from < end)];

		if (UNLIKELY(label.len > room)) {
			output_commit(options->out, to);
			room = label.len + KIB;
			to = output_room(options->out, room + 4 * PUT_MAX);
		}
		room -= label.len;
		/* Most are short, and every label has room for that. */
		memcpy(to, label.data, PUT_MAX);
		to = label.len > PUT_MAX ? put_bytes(to, label.data, label.len) : to + label.len;
	}
	*to++ = ' ';
	if (options->events[RUN_BASE])
		to = PUT_LITERAL(put_weight(to, weights[RUN_BASE], options), " ");
	output_commit(options->out, PUT_LITERAL(put_weight(to, weights[RUN_NOW], options), "\n"));
}

/* Stacks that read the same are neighbours, and make one line. */
static void write_lines(const struct stack_sums *fold, const struct str *labels, const struct keyed *stacks,
			size_t count)
{
	const struct tally *tally = &fold->stacks.tally;
	uint64_t weights[RUN_COUNT] = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct str key = tally_key(tally, stacks[i].item);
		const char *from = key.data;

		if (i + STACKS_AHEAD < count)
			__builtin_prefetch(tally_counters(tally, stacks[i + STACKS_AHEAD].item));
		weight_add(&weights[take_number(&from) % RUN_COUNT],
			   tally_counters(tally, stacks[i].item)[STACK_WEIGHT], fold->options->diag);
		if (i + 1 == count || stacks[i + 1].key) {
			write_line(fold->options, labels, from, key.data + key.len, weights);
			memset(weights, 0, sizeof weights);
		}
	}
}

/* Puts in place of the stacks those that are left when each small branch is merged into its caller. */
static struct keyed *merge_small_branches(struct stack_sums *fold, struct keyed *stacks, size_t *count,
					  const uint32_t *ranks)
{
	const struct view_options *options = fold->options;
	uint64_t totals[RUN_COUNT];
	branch_list branches = stack_sums_branches(fold, stacks, *count, ranks, totals);
	ARRAY(struct frame) path = { 0 };

	free(stacks);
	stack_table_free(&fold->stacks);
	fold->stacks = (struct stack_table){ .diag = options->diag, .is_leaf_first = true };
	FOR_EACH (branch, branches.items, branches.count) {
		path.count = branch->depth;
		*ARRAY_ADD(&path) = (struct frame){ .location = options->locations->list.items[branch->location] };
		for (enum run_id run = 0; run < RUN_COUNT; run++) {
			struct sample rest = { .weight = branch->weights[run] - branch->in_branches[run] };

			if (branch->weights[run] > branch->in_branches[run])
				stack_table_add(&fold->stacks, run, NULL,
						&(struct stack){ &rest, path.items, path.count, NULL });
		}
	}
	free(path.items);
	free(branches.items);
	return stack_table_list(&fold->stacks, (uint32_t[]){ RUN_NOW, RUN_BASE }, count);
}

static void fold_finish(void *context)
{
	struct stack_sums *fold = context;
	const struct view_options *options = fold->options;
	struct arena arena = { 0 };
	struct str *labels = make_labels(options, &arena);
	size_t label_count = 2 * options->locations->list.count, count;
	uint32_t *ranks = rank_texts(labels, label_count);
	struct keyed *stacks = stack_sums_list(fold, "folded", &count);

	if (options->percent_limit > 0)
		stacks = merge_small_branches(fold, stacks, &count, ranks);
	stack_table_sort(&fold->stacks, stacks, count, ranks, label_count);
	write_lines(fold, labels, stacks, count);
	free(stacks);
	free(ranks);
	free(labels);
	arena_free(&arena);
	stack_sums_free(fold);
}

struct stack_sink fold_start(const struct view_options *options)
{
	return stack_sums_start(options, fold_finish);
}
