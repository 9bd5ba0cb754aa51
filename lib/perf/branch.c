/* The branch stack of a sample. */
#include "perf/decode.h"

enum { MISPREDICTED, PREDICTED, IN_TX, ABORT, CYCLES, TYPE, SPECULATION, NEW_TYPE, PRIVILEGE, PART_COUNT };
enum { TYPE_IS_NEW = 15 };

/* clang-format off */
#define W WORD
/* The bit fields of an entry's flags, and a word for each value that deserves one. */
static const struct part {
	unsigned hi, lo;
	struct word words[16];
} parts[PART_COUNT] = {
	[MISPREDICTED] = { 0, 0, { [1] = W("mispred") } },
	[PREDICTED] = { 1, 1, { [1] = W("predicted") } },
	[IN_TX] = { 2, 2, { [1] = W("in_tx") } },
	[ABORT] = { 3, 3, { [1] = W("abort") } },
	[CYCLES] = { .hi = 19, .lo = 4 },
	[TYPE] = { 23, 20, { [1] = W("cond"), W("uncond"), W("ind"), W("call"), W("ind_call"), W("ret"), W("syscall"),
			     W("sysret"), W("cond_call"), W("cond_ret"), W("eret"), W("irq"), W("serror"),
			     W("no_tx") } },
	[SPECULATION] = { 25, 24, { [1] = W("spec_wrong_path"), W("non_spec_correct_path"), W("spec_correct_path") } },
	[NEW_TYPE] = { 29, 26, { W("fault_algn"), W("fault_data"), W("fault_inst"), W("arch_1"), W("arch_2"),
				 W("arch_3"), W("arch_4"), W("arch_5") } },
	[PRIVILEGE] = { 32, 30, { [1] = W("user"), W("kernel"), W("hv") } },
};
#undef W
/* clang-format on */

static uint64_t part_of(uint64_t flags, size_t part)
{
	return bits_of(flags, parts[part].hi, parts[part].lo);
}

/* A big-endian compiler allocates bit fields from the top of the word. */
static uint64_t mirror_flags(uint64_t word)
{
	uint64_t flags = 0;

	for (size_t i = 0; i < PART_COUNT; i++)
		flags |= bits_of(word, 63 - parts[i].lo, 63 - parts[i].hi) << parts[i].lo;
	return flags;
}

/* The entry's words joined by '+', or "-" if it has none; then a comma. */
static char *put_words(char *start, uint64_t flags)
{
	char *to = start;

	for (size_t i = 0; i < PART_COUNT; i++) {
		const struct word *word = &parts[i].words[part_of(flags, i) & 15];

		if (word->len && (i != NEW_TYPE || part_of(flags, TYPE) == TYPE_IS_NEW))
			to = PUT_LITERAL(put_word(to, word), "+");
	}
	if (to == start)
		return PUT_LITERAL(to, "-,");
	to[-1] = ',';
	return to;
}

static void explain_flags(struct perf_recording *rec, struct record *r)
{
	size_t count = record_count(r, SAMPLE_BRANCH_FLAGS);
	uint64_t *flags = (void *)rec->lists[SAMPLE_BRANCH_FLAGS].data;
	uint64_t *cycles = list_room(rec, r, SAMPLE_BRANCH_CYCLES, count), any_cycles = 0;
	struct buffer *words = &rec->lists[SAMPLE_BRANCH_WORDS];

	for (size_t i = 0; i < count; i++) {
		flags[i] = rec->big ? mirror_flags(flags[i]) : flags[i];
		any_cycles |= cycles[i] = part_of(flags[i], CYCLES);
	}
	/* Hardware that does not count cycles leaves them all 0. */
	if (!any_cycles)
		r->present &= ~BIT(SAMPLE_BRANCH_CYCLES);
	if (rec->options->unused_fields & BIT(SAMPLE_BRANCH_WORDS))
		return;
	words->len = 0;
	for (size_t i = 0; i < count; i++)
		buffer_commit(words, put_words(buffer_room(words, PART_COUNT * PUT_MAX), flags[i]));
	record_set_data(r, SAMPLE_BRANCH_WORDS, words->data, words->len - 1);
}

void branches_decode(struct perf_recording *rec, const struct attr *attr, struct cursor *c, struct record *r)
{
	uint64_t count = cursor_u64(c);

	if (attr->branch_sample_type & BRANCH_HW_INDEX)
		record_set(r, SAMPLE_BRANCH_INDEX, cursor_u64(c));
	list_take_columns(rec, r, SAMPLE_BRANCH_FROM, 3, c, count);
	if (record_has(r, SAMPLE_BRANCH_FLAGS))
		explain_flags(rec, r);
	if (attr->has_branch_counters)
		list_take(rec, r, SAMPLE_BRANCH_COUNTERS, c, count);
}
