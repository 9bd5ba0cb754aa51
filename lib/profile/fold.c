/* A stack is kept as the numbers of its labels, root first, each in seven-bit groups: a byte or two a frame. */
#include "profile/fold.h"

#include "base/sort.h"

#define NUMBER_MAX_LEN 5
#define READ_AHEAD 8

static char *put_label(char *to, uint32_t label)
{
	for (; label >= 0x80; label >>= 7)
		*to++ = (char)(label | 0x80);
	*to++ = (char)label;
	return to;
}

static uint32_t take_label(const char **from)
{
	uint32_t label = 0;

	for (unsigned shift = 0;; shift += 7) {
		uint8_t byte = (uint8_t) * (*from)++;

		label |= (byte & 0x7fU) << shift;
		if (byte < 0x80)
			return label;
	}
}

static uint32_t label_of(struct fold *fold, struct span name, bool adds_brackets)
{
	char *start = buffer_room(&fold->text, ESCAPED_MAX(name.len) + 2), *end;
	const struct interned *entry;

	*start = '[';
	end = escape(start + adds_brackets, name, ESCAPE_FRAME);
	*end = ']';
	entry = intern_add(&fold->label_set, (struct span){ start, (size_t)(end - start) + adds_brackets });
	if (entry->number == fold->labels.count)
		*ARRAY_ADD(&fold->labels) = entry->text;
	return (uint32_t)entry->number + 1;
}

/* Frames without a name are called after their object, as by stackcollapse-perf.pl. */
static uint32_t location_label(struct fold *fold, const struct location *location)
{
	struct span dso = location->dso ? location->dso->text : span_of("[unknown]");

	if (location->sym)
		return label_of(fold, location->sym->text, false);
	return span_starts(dso, "[") ? label_of(fold, dso, false) : label_of(fold, base_name(dso), true);
}

static uint32_t comm_label(struct fold *fold, const struct sample *sample)
{
	char unnamed[2 * PUT_MAX];

	if (!sample->comm || sample->comm != fold->last_comm) {
		fold->last_comm = sample->comm;
		fold->last_comm_label = label_of(fold, sample_comm(sample, unnamed), false);
	}
	return fold->last_comm_label;
}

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

static void count_waiting(struct fold *fold)
{
	struct span keys[TALLY_BATCH] = { 0 };
	uint32_t entries[TALLY_BATCH];

	for (size_t i = 0, start = 0; i < fold->waiting; start = fold->key_ends[i++])
		keys[i] = (struct span){ fold->keys.data + start, fold->key_ends[i] - start };
	tally_find_batch(&fold->stacks, keys, fold->waiting, entries);
	for (size_t i = 0; i < fold->waiting; i++)
		*tally_counters(&fold->stacks, entries[i]) += fold->weights[i];
	fold->waiting = fold->keys.len = 0;
}

void fold_add(void *context, const struct stack *stack)
{
	struct fold *fold = context;
	const struct sample *sample = stack->sample;
	char *to;

	if (!fold->chosen) {
		fold->chosen = choose_event(fold, sample->event);
		fold->stacks.width = 1;
	}
	if (sample->event != fold->chosen) {
		if (!fold->left_out++)
			fold->other = sample->event;
		return;
	}
	to = put_label(buffer_room(&fold->keys, NUMBER_MAX_LEN * (stack->count + 1)), comm_label(fold, sample));
	for (size_t i = stack->count; i--;) {
		struct location *location = stack->frames[i].location;

		if (UNLIKELY(!location->label))
			location->label = location_label(fold, location);
		to = put_label(to, location->label);
	}
	buffer_commit(&fold->keys, to);
	fold->key_ends[fold->waiting] = fold->keys.len;
	fold->weights[fold->waiting] = fold->counts_samples ? 1 : sample->period;
	if (++fold->waiting == TALLY_BATCH)
		count_waiting(fold);
}

/* A label as it stands in a line: last, or before a semicolon. Stacks sort as their tokens do, one by one. */
struct token {
	struct span text;
	uint32_t number; /* twice the label, and 1 more if it is not last */
};

static int byte_of(const struct token *token, size_t i)
{
	return i < token->text.len ? (uint8_t)token->text.data[i] : token->number & 1 ? ';' : -1;
}

static int compare_tokens(const void *first, const void *second)
{
	const struct token *a = first, *b = second;
	size_t len = size_min(a->text.len, b->text.len);
	int order = memcmp(a->text.data, b->text.data, len);

	return order ? order : byte_of(a, len) - byte_of(b, len);
}

/* Each token's place in the order, from 1, by its number. */
static uint32_t *rank_tokens(const struct fold *fold)
{
	size_t count = 2 * fold->labels.count;
	struct token *tokens = mem_resize(NULL, count, sizeof *tokens);
	uint32_t *ranks = mem_resize(NULL, count + 2, sizeof *ranks);

	for (size_t i = 0; i < count; i++)
		tokens[i] = (struct token){ fold->labels.items[i / 2], (uint32_t)i + 2 };
	qsort(tokens, count, sizeof *tokens, compare_tokens);
	for (size_t i = 0; i < count; i++)
		ranks[tokens[i].number] = (uint32_t)i + 1;
	free(tokens);
	return ranks;
}

/* Stacks that agree in their first `shared` bytes, and are yet to be sorted. */
struct run {
	struct keyed *stacks;
	size_t count, shared;
};

struct sorter {
	const struct tally *tally;
	uint32_t *ranks;
	unsigned rank_bits;
	ARRAY(struct run) runs;
};

/* The ranks of as many labels as fit in a number. Moves `at` past them. */
static uint64_t pack_ranks(const struct sorter *sorter, uint32_t entry, size_t *at)
{
	struct span key = tally_key(sorter->tally, entry);
	const char *from = key.data + *at, *end = key.data + key.len;
	uint64_t packed = 0;

	for (unsigned left = 64; left >= sorter->rank_bits && from < end;) {
		uint32_t label = take_label(&from);

		left -= sorter->rank_bits;
		packed |= (uint64_t)sorter->ranks[2 * (size_t)label + (from < end)] << left;
	}
	*at = (size_t)(from - key.data);
	return packed;
}

static void sort_run(struct sorter *sorter, struct run run)
{
	for (size_t i = 0; i < run.count; i++)
		run.stacks[i].key = pack_ranks(sorter, run.stacks[i].item, &(size_t){ run.shared });
	sort_keyed(run.stacks, run.count);
	for (size_t i = 0, next; i < run.count; i = next) {
		size_t shared = run.shared;

		for (next = i + 1; next < run.count && run.stacks[next].key == run.stacks[i].key;)
			next++;
		if (next - i == 1)
			continue;
		pack_ranks(sorter, run.stacks[i].item, &shared);
		*ARRAY_ADD(&sorter->runs) = (struct run){ run.stacks + i, next - i, shared };
	}
}

static void sort_stacks(const struct fold *fold, struct keyed *stacks)
{
	struct sorter sorter = { .tally = &fold->stacks, .ranks = rank_tokens(fold), .rank_bits = 1 };

	while (2 * (uint64_t)fold->labels.count >> sorter.rank_bits)
		sorter.rank_bits++;
	sort_run(&sorter, (struct run){ stacks, fold->stacks.count, 0 });
	while (sorter.runs.count)
		sort_run(&sorter, sorter.runs.items[--sorter.runs.count]);
	free(sorter.runs.items);
	free(sorter.ranks);
}

static void write_stack(const struct fold *fold, uint32_t entry, struct output *out)
{
	struct span key = tally_key(&fold->stacks, entry);

	for (const char *from = key.data, *end = from + key.len; from < end;) {
		struct span label = fold->labels.items[take_label(&from) - 1];
		char *to = put_bytes(output_room(out, label.len + 1), label.data, label.len);

		*to++ = from < end ? ';' : ' ';
		output_commit(out, to);
	}
	output_commit(
		out, PUT_LITERAL(put_unsigned(output_room(out, PUT_MAX), *tally_counters(&fold->stacks, entry)), "\n"));
}

void fold_finish(struct fold *fold, struct output *out, struct diag *diag)
{
	struct keyed *stacks;

	count_waiting(fold);
	stacks = tally_list(&fold->stacks);
	sort_stacks(fold, stacks);
	for (size_t i = 0; i < fold->stacks.count; i++) {
		if (i + READ_AHEAD < fold->stacks.count)
			__builtin_prefetch(tally_counters(&fold->stacks, stacks[i + READ_AHEAD].item));
		write_stack(fold, stacks[i].item, out);
	}
	if (fold->left_out)
		diag_warn(diag,
			  "only %.*s is folded; %" PRIu64 " samples of other events, such as %.*s, are left out; "
			  "--event picks one",
			  SPAN_ARGS(fold->chosen->name), fold->left_out, SPAN_ARGS(fold->other->name));
	free(stacks);
	tally_free(&fold->stacks);
	intern_free(&fold->label_set);
	free(fold->labels.items);
	free(fold->keys.data);
	free(fold->text.data);
}
