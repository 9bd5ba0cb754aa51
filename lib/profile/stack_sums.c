#include "profile/stack_sums.h"

#include "base/sort/sort.h"
#include "profile/weight.h"

static uint32_t tag_of(size_t family, enum run_id run)
{
	return (uint32_t)(family * RUN_COUNT + run);
}

/* The frame that stands for the thread or process, or NULL. No line is empty. */
NEVER_INLINE const struct location *find_root(struct stack_sums *sums, const struct stack *stack)
{
	const struct sample *sample = stack->sample;
	struct locations *locations = sums->options->locations;
	enum root root = sample->is_folded ? ROOT_NONE : sums->options->root;
	int64_t id = root == ROOT_PID ? sample->pid : sample->tid;
	const struct interned *name = NULL;
	char room[2 * PUT_MAX];

	if (root == ROOT_NONE && stack->count)
		return NULL;
	if (root == ROOT_COMM)
		name = sample->comm ? sample->comm : locations_name(locations, sample_comm(sample, room));
	else if (root != ROOT_NONE && id >= 0)
		name = locations_name(locations, str_between(room, put_signed(room, id)));
	if (!sums->last_root || sums->last_root->sym != name)
		sums->last_root = locations_intern(locations, &(struct location){ .sym = name });
	return sums->last_root;
}

static inline const struct location *root_of(struct stack_sums *sums, const struct stack *stack)
{
	const struct sample *sample = stack->sample;
	bool is_as_before = sums->options->root == ROOT_COMM && sample->comm && sums->last_root &&
			    sums->last_root->sym == sample->comm && !sample->is_folded;

	return is_as_before ? sums->last_root : find_root(sums, stack);
}

static void take_stack(void *context, const struct stack *stack)
{
	struct stack_sums *sums = context;
	const struct sampled_event *event = stack->sample->event;
	enum run_id run = sums->options->run;

	if (event_choice_keeps(&sums->choices[run], stack->sample))
		stack_table_add(&sums->stacks, tag_of(event->family, run), root_of(sums, stack), stack);
}

struct stack_sink stack_sums_start(const struct view_options *options, void (*finish)(void *context))
{
	struct stack_sums *sums = mem_zeroed(1, sizeof *sums);
	struct location cut = { .sym = locations_name(options->locations, str_of(CUT_NAME)) };

	sums->options = options;
	sums->stacks = (struct stack_table){ .diag = options->diag,
					     .is_leaf_first = options->is_leaf_first,
					     .cut = locations_intern(options->locations, &cut) };
	return (struct stack_sink){ .take = take_stack, .context = sums, .finish = finish };
}

struct keyed *stack_sums_list(struct stack_sums *sums, const char *verb, size_t *count)
{
	const struct view_options *options = sums->options;
	uint32_t tags[RUN_COUNT];

	for (enum run_id run = 0; run < RUN_COUNT; run++)
		tags[run] = tag_of(event_choice_finish(&sums->choices[run], options->events[run], verb, options->diag),
				   run);
	warn_if_unlike(sums->choices[RUN_BASE].chosen, sums->choices[RUN_NOW].chosen, options->diag);
	return stack_table_list(&sums->stacks, tags, count);
}

/* A branch whose own have not been sought yet. */
struct bud {
	struct branch branch;
	struct keyed *stacks;
	size_t count;
};

typedef ARRAY(struct bud) bud_list;

/* Gives each stack the rank of its next location as its key, or 0 at its end, and that location as `repeats`. */
static void sort_by_next(const struct tally *tally, struct keyed *stacks, size_t count, const uint32_t *ranks)
{
	bool is_sorted = true;

	for (size_t i = 0; i < count; i++) {
		struct str key = tally_key(tally, stacks[i].item);
		uint64_t *position = &tally_counters(tally, stacks[i].item)[STACK_POSITION];
		const char *from = key.data + *position;

		if (i + STACKS_AHEAD < count)
			__builtin_prefetch(tally_counters(tally, stacks[i + STACKS_AHEAD].item));
		stacks[i].key =
			*position < key.len ? ranks[2 * (size_t)(stacks[i].repeats = (uint32_t)take_number(&from))] : 0;
		*position = (uint64_t)(from - key.data);
		is_sorted &= !i || stacks[i - 1].key <= stacks[i].key;
	}
	if (!is_sorted)
		sort_keyed(stacks, count);
}

static void weigh(const struct stack_sums *sums, struct bud *bud)
{
	const struct tally *tally = &sums->stacks.tally;

	for (size_t i = 0; i < bud->count; i++) {
		const char *tag = tally_key(tally, bud->stacks[i].item).data;

		if (i + STACKS_AHEAD < bud->count)
			__builtin_prefetch(tally_counters(tally, bud->stacks[i + STACKS_AHEAD].item));
		weight_add(&bud->branch.weights[*tag % RUN_COUNT != 0],
			   tally_counters(tally, bud->stacks[i].item)[STACK_WEIGHT], sums->options->diag);
	}
}

/* The last is taken first. Among equals, the stacks lie in the order of the names. */
static int compare_buds(const void *first, const void *second)
{
	const struct bud *a = first, *b = second;
	uint64_t left = a->branch.weights[RUN_NOW], right = b->branch.weights[RUN_NOW];

	return left != right ? (left > right) - (left < right) : (a->stacks < b->stacks) - (a->stacks > b->stacks);
}

static void grow(const struct stack_sums *sums, struct bud *parent, const uint32_t *ranks, const uint64_t *totals,
		 bud_list *buds)
{
	size_t first = buds->count;

	sort_by_next(&sums->stacks.tally, parent->stacks, parent->count, ranks);
	for (struct keyed *at = parent->stacks, *end = at + parent->count; at < end;) {
		struct bud bud = { .branch = { .location = at->repeats, .depth = parent->branch.depth + 1 },
				   .stacks = at };
		bool is_listed = !bud.branch.depth;

		while (at < end && at->key == bud.stacks->key)
			at++;
		bud.count = (size_t)(at - bud.stacks);
		if (bud.count == parent->count)
			memcpy(bud.branch.weights, parent->branch.weights, sizeof bud.branch.weights);
		else
			weigh(sums, &bud);
		for (enum run_id run = 0; run < RUN_COUNT; run++)
			is_listed |= percent_of(bud.branch.weights[run], totals[run]) >= sums->options->percent_limit;
		if (!bud.stacks->key)
			parent->branch.self = bud.branch.weights[RUN_NOW] + bud.branch.weights[RUN_BASE];
		if (!bud.stacks->key || !is_listed)
			continue;
		for (enum run_id run = 0; run < RUN_COUNT; run++)
			parent->branch.in_branches[run] += bud.branch.weights[run];
		*ARRAY_ADD(buds) = bud;
	}
	if (buds->count > first + 1)
		qsort(buds->items + first, buds->count - first, sizeof *buds->items, compare_buds);
}

branch_list stack_sums_branches(const struct stack_sums *sums, struct keyed *stacks, size_t count,
				const uint32_t *ranks, uint64_t totals[RUN_COUNT])
{
	struct bud bud = { .branch.depth = UINT32_MAX, .stacks = stacks, .count = count };
	branch_list branches = { 0 };
	bud_list buds = { 0 };

	weigh(sums, &bud);
	memcpy(totals, bud.branch.weights, sizeof bud.branch.weights);
	for (grow(sums, &bud, ranks, totals, &buds); buds.count; *ARRAY_ADD(&branches) = bud.branch) {
		bud = buds.items[--buds.count];
		grow(sums, &bud, ranks, totals, &buds);
	}
	free(buds.items);
	return branches;
}

void stack_sums_free(struct stack_sums *sums)
{
	stack_table_free(&sums->stacks);
	free(sums);
}
