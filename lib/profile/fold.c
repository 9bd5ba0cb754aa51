#include "profile/fold.h"

#include "base/sort.h"
#include "profile/rank.h"

#define READ_AHEAD 8

/* The choice does not depend on which event has a sample first, so that all shards of a recording agree. */
static const struct sampled_event *choose_event(struct fold *fold, const struct sampled_event *first_seen)
{
	const struct sampled_event *first = NULL;

	for (size_t i = 0; first_seen->is_declared && i < fold->events->list.count; i++) {
		const struct sampled_event *event = fold->events->list.items[i];

		if (!event->is_declared || event->is_dummy || !name_filter_keeps(fold->event_filter, event->name))
			continue;
		if (event->is_picked)
			return event;
		first = first ? first : event;
	}
	return first ? first : first_seen;
}

void fold_add(void *context, const struct stack *stack)
{
	struct fold *fold = context;
	const struct sample *sample = stack->sample;
	struct locations *locations = fold->locations;
	char unnamed[2 * PUT_MAX];

	if (!fold->chosen)
		fold->chosen = choose_event(fold, sample->event);
	if (sample->event != fold->chosen) {
		if (!fold->left_out++)
			fold->other = sample->event;
		return;
	}
	if (!fold->root || fold->root->sym != sample->comm)
		fold->root = locations_intern(
			locations, (struct location){ .sym = locations_name(locations, sample_comm(sample, unnamed)) });
	stack_table_add(&fold->stacks, fold->root, stack, fold->counts_samples ? 1 : sample->period);
}

/*
 * Each location as it stands in a line, twice: last, and then before a semicolon. Lines sort as these do, one by one.
 * Frames without a name are called after their object, as by stackcollapse-perf.pl.
 */
static struct span *make_labels(const struct locations *locations, struct arena *arena)
{
	struct span *labels = mem_resize(NULL, locations->list.count, 2 * sizeof *labels);
	struct buffer text = { 0 };

	for (size_t i = 0; i < locations->list.count; i++) {
		const struct interned *sym = locations->list.items[i]->sym, *dso = locations->list.items[i]->dso;
		struct span name = sym ? sym->text : dso ? dso->text : span_of("[unknown]");
		char *start = buffer_room(&text, ESCAPED_MAX(name.len) + 3), *to;

		if (sym || span_starts(name, "["))
			to = escape(start, name, ESCAPE_FRAME);
		else
			to = PUT_LITERAL(escape(PUT_LITERAL(start, "["), base_name(name), ESCAPE_FRAME), "]");
		labels[2 * i] = labels[2 * i + 1] = arena_copy(arena, span_between(start, PUT_LITERAL(to, ";")));
		labels[2 * i].len--;
	}
	free(text.data);
	return labels;
}

/* Stacks that agree as far as they have been read, and are yet to be sorted. */
struct run {
	struct keyed *stacks;
	size_t count;
};

/* The ranks of as many of the stack's unread frames as fit in a number. At the end, the position is 0 again. */
static uint64_t pack_ranks(const struct tally *tally, uint32_t entry, const uint32_t *ranks, unsigned rank_bits)
{
	struct span key = tally_key(tally, entry);
	uint64_t *position = &tally_counters(tally, entry)[STACK_POSITION], packed = 0;
	const char *from = key.data + *position, *end = key.data + key.len;

	for (unsigned left = 64; left >= rank_bits && from < end;) {
		size_t location = take_location(&from);

		left -= rank_bits;
		packed |= (uint64_t)ranks[2 * location + (from < end)] << left;
	}
	*position = from < end ? (uint64_t)(from - key.data) : 0;
	return packed;
}

/* Leaves a key of 0 on each stack that reads the same as the one before it. */
static void sort_stacks(const struct tally *tally, struct keyed *stacks, const struct span *labels, size_t label_count)
{
	uint32_t *ranks = rank_texts(labels, label_count);
	unsigned rank_bits = 64 - (unsigned)__builtin_clzll(label_count | 1);
	ARRAY(struct run) runs = { 0 };

	for (*ARRAY_ADD(&runs) = (struct run){ stacks, tally->count }; runs.count;) {
		struct run run = runs.items[--runs.count];

		for (struct keyed *s = run.stacks; s < run.stacks + run.count; s++)
			s->key = pack_ranks(tally, s->item, ranks, rank_bits);
		sort_keyed(run.stacks, run.count);
		for (size_t i = 0, next; i < run.count; i = next) {
			for (next = i + 1; next < run.count && run.stacks[next].key == run.stacks[i].key; next++)
				run.stacks[next].key = 0;
			if (next - i > 1 && tally_counters(tally, run.stacks[i].item)[STACK_POSITION])
				*ARRAY_ADD(&runs) = (struct run){ run.stacks + i, next - i };
		}
	}
	free(runs.items);
	free(ranks);
}

static void write_line(struct output *out, const struct span *labels, struct span key, uint64_t weight)
{
	for (const char *from = key.data, *end = from + key.len; from < end;) {
		struct span label = labels[2 * take_location(&from) + 1];
		char *to = put_bytes(output_room(out, label.len + PUT_MAX + 1), label.data, label.len);

		if (from == end)
			to = PUT_LITERAL(put_unsigned(PUT_LITERAL(to - 1, " "), weight), "\n");
		output_commit(out, to);
	}
}

void fold_finish(struct fold *fold, struct output *out, struct diag *diag)
{
	const struct tally *tally = &fold->stacks.tally;
	struct arena arena = { 0 };
	struct span *labels = make_labels(fold->locations, &arena);
	struct keyed *stacks = stack_table_list(&fold->stacks);
	uint64_t weight = 0;

	sort_stacks(tally, stacks, labels, 2 * fold->locations->list.count);
	for (size_t i = 0; i < tally->count; i++) {
		if (i + READ_AHEAD < tally->count)
			__builtin_prefetch(tally_counters(tally, stacks[i + READ_AHEAD].item));
		weight = tally_counters(tally, stacks[i].item)[STACK_WEIGHT] + (stacks[i].key ? 0 : weight);
		if (i + 1 == tally->count || stacks[i + 1].key)
			write_line(out, labels, tally_key(tally, stacks[i].item), weight);
	}
	if (fold->left_out)
		diag_warn(diag,
			  "only %.*s is folded; %" PRIu64 " samples of other events, such as %.*s, are left out; "
			  "--event picks one",
			  SPAN_ARGS(fold->chosen->name), fold->left_out, SPAN_ARGS(fold->other->name));
	free(stacks);
	free(labels);
	arena_free(&arena);
	stack_table_free(&fold->stacks);
}
