#include "profile/fold.h"

#include "base/sort.h"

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
	struct locations *locations = fold->profile.locations;
	char unnamed[2 * PUT_MAX];

	if (!fold->chosen)
		fold->chosen = choose_event(fold, sample->event);
	if (sample->event != fold->chosen) {
		if (!fold->left_out++)
			fold->other = sample->event;
		return;
	}
	if (!fold->root.location || fold->root.location->sym != sample->comm)
		fold->root.location = locations_find(
			locations, NULL, locations_name(locations, sample_comm(sample, unnamed)), MODE_UNKNOWN);
	profile_add(&fold->profile, stack, &fold->root);
}

/* Frames without a name are called after their object, as by stackcollapse-perf.pl. */
static struct span label_of(const struct location *location, struct arena *arena)
{
	struct span name = location->sym   ? location->sym->text
			   : location->dso ? location->dso->text
					   : span_of("unknown");
	bool adds_brackets = !location->sym && !span_starts(name, "[");
	char *start = mem_resize(NULL, ESCAPED_MAX(name.len) + 2, 1), *end;

	*start = '[';
	end = escape(start + adds_brackets, adds_brackets ? base_name(name) : name, ESCAPE_FRAME);
	*end = ']';
	name = arena_copy(arena, (struct span){ start, (size_t)(end - start) + adds_brackets });
	free(start);
	return name;
}

/* A label as it stands in a line: last, or before a semicolon. Stacks sort as their tokens do, one by one. */
struct token {
	struct span text;
	uint32_t number; /* twice the location's, and 1 more if it is not last */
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

/* Each token's rank, from 1, by its number. Locations that read the same share their ranks. */
static uint32_t *rank_tokens(const struct span *labels, size_t count)
{
	struct token *tokens = mem_resize(NULL, count, sizeof *tokens);
	uint32_t *ranks = mem_resize(NULL, count, sizeof *ranks), rank = 0;

	for (size_t i = 0; i < count; i++)
		tokens[i] = (struct token){ labels[i / 2], (uint32_t)i };
	qsort(tokens, count, sizeof *tokens, compare_tokens);
	for (size_t i = 0; i < count; i++)
		ranks[tokens[i].number] = rank += !i || compare_tokens(&tokens[i - 1], &tokens[i]);
	free(tokens);
	return ranks;
}

/* A stack of the profile, and how many bytes of its frames the sort has yet to look at. */
struct line {
	uint32_t entry, unread;
};

/* Lines that agree as far as they have been read. */
struct run {
	struct keyed *order;
	size_t count;
};

/* The ranks of as many of the next frames as fit in a number. */
static uint64_t pack_ranks(const struct profile *profile, struct line *line, const uint32_t *ranks, unsigned rank_bits)
{
	struct span key = tally_key(&profile->stacks, line->entry);
	const char *end = key.data + key.len, *from = end - line->unread;
	uint64_t packed = 0;

	for (unsigned left = 64; left >= rank_bits && from < end;) {
		size_t location = (size_t)take_varint(&from);

		left -= rank_bits;
		packed |= (uint64_t)ranks[2 * location + (from < end)] << left;
	}
	line->unread = (uint32_t)(end - from);
	return packed;
}

/* Leaves a key of 0 on each line that reads the same as the one before it. */
static void sort_lines(const struct profile *profile, const struct span *labels, struct line *lines, struct run all)
{
	size_t token_count = 2 * profile->locations->list.count;
	uint32_t *ranks = rank_tokens(labels, token_count);
	unsigned rank_bits = 64 - (unsigned)__builtin_clzll(token_count | 1);
	ARRAY(struct run) runs = { 0 };

	for (*ARRAY_ADD(&runs) = all; runs.count;) {
		struct run run = runs.items[--runs.count];

		for (size_t i = 0; i < run.count; i++)
			run.order[i].key = pack_ranks(profile, &lines[run.order[i].item], ranks, rank_bits);
		sort_keyed(run.order, run.count);
		for (size_t i = 0, next; i < run.count; i = next) {
			for (next = i + 1; next < run.count && run.order[next].key == run.order[i].key; next++)
				run.order[next].key = 0;
			if (next - i > 1 && lines[run.order[i].item].unread)
				*ARRAY_ADD(&runs) = (struct run){ run.order + i, next - i };
		}
	}
	free(runs.items);
	free(ranks);
}

/* The profile's entries, in the order of their lines' bytes. */
static struct keyed *list_in_order(struct profile *profile, const struct span *labels)
{
	size_t count = profile->stacks.count;
	struct keyed *order = tally_list(&profile->stacks);
	struct line *lines = mem_resize(NULL, count, sizeof *lines);

	for (uint32_t i = 0; i < count; i++) {
		struct profile_stack stack = profile_stack_at(profile, order[i].item);

		lines[i] = (struct line){ order[i].item, (uint32_t)(stack.end - stack.next) };
		order[i].item = i;
	}
	sort_lines(profile, labels, lines, (struct run){ order, count });
	for (size_t i = 0; i < count; i++)
		order[i].item = lines[order[i].item].entry;
	free(lines);
	return order;
}

static void write_line(struct output *out, const struct span *labels, struct profile_stack stack, uint64_t weight)
{
	while (stack.next < stack.end) {
		struct span label = labels[take_varint(&stack.next)];
		char *to = put_bytes(output_room(out, label.len + 1), label.data, label.len);

		*to++ = stack.next < stack.end ? ';' : ' ';
		output_commit(out, to);
	}
	output_commit(out, PUT_LITERAL(put_unsigned(output_room(out, PUT_MAX), weight), "\n"));
}

void fold_finish(struct fold *fold, struct output *out, struct diag *diag)
{
	struct profile *profile = &fold->profile;
	struct span *labels = mem_resize(NULL, profile->locations->list.count, sizeof *labels);
	struct arena arena = { 0 };
	struct keyed *order;
	uint64_t weight = 0;

	profile_flush(profile);
	for (size_t i = 0; i < profile->locations->list.count; i++)
		labels[i] = label_of(profile->locations->list.items[i], &arena);
	order = list_in_order(profile, labels);
	for (size_t i = 0, count = profile->stacks.count; i < count; i++) {
		struct profile_stack stack = profile_stack_at(profile, order[i].item);

		if (i + READ_AHEAD < count)
			__builtin_prefetch(tally_counters(&profile->stacks, order[i + READ_AHEAD].item));
		weight = stack.weight + (order[i].key ? 0 : weight);
		if (i + 1 == count || order[i + 1].key)
			write_line(out, labels, stack, weight);
	}
	if (fold->left_out)
		diag_warn(diag,
			  "only %.*s is folded; %" PRIu64 " samples of other events, such as %.*s, are left out; "
			  "--event picks one",
			  SPAN_ARGS(fold->chosen->name), fold->left_out, SPAN_ARGS(fold->other->name));
	free(order);
	free(labels);
	arena_free(&arena);
	profile_free(profile);
}
