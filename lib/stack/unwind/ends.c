#include "stack/unwind/ends.h"

#include "line/filter.h"

static const struct {
	const char *cause, *remedy;
} texts[STACK_END_COUNT] = {
	[END_DUMP_FULL] = { "at the end of the", NULL },
	[END_DUMP_PARTIAL] = { "where the kernel could not read the stack", NULL },
	[END_OTHER_STACK] = { "at a switch to another stack", NULL },
	[END_UNKNOWN_MACHINE] = { "for want of known registers", "see traceline-unwinding(7) for the machines" },
	[END_NO_MAP] = { "in code that has no map", "keep the MMAP and MMAP2 lines" },
	[END_NO_FILE] = { "at a missing binary", "pass --symfs DIR with the recorded files" },
	[END_NO_TABLE] = { "in code without unwind table or frame pointer",
			   "install its debug file, or build with -fasynchronous-unwind-tables" },
	[END_DAMAGED_TABLE] = { "at a damaged unwind table", NULL },
	[END_NO_CALLER] = { "where the unwind table leads to no caller", NULL },
	[END_RED_ZONE] = { "where the word that leads to the caller lies below the dump, in the red zone", NULL },
	[END_CHAIN_FULL] = { "at the kernel's limit on their depth", "raise the sysctl kernel.perf_event_max_stack" },
	[END_STRAY_CALLER] = { "at a caller that is in no executable map, after code without frame pointers",
			       "record with --call-graph dwarf, or build with -fno-omit-frame-pointer" },
};

NEVER_INLINE void count_in_other(struct stack_ends *ends, struct end_count *cause, const struct interned *object)
{
	uint64_t *count = table_get(&cause->by_object, object->number);

	if (!count)
		table_put(&cause->by_object, object->number, count = arena_alloc(&ends->counts, sizeof *count));
	if (++*count > (cause->culprit ? *cause->count_in_culprit : 0)) {
		cause->count_in_culprit = count;
		cause->culprit = object;
	}
}

void stack_ends_count(struct stack_ends *ends, enum stack_end end, const struct interned *object)
{
	struct end_count *cause = &ends->by_cause[end];

	cause->count++;
	if (object && object == cause->culprit)
		++*cause->count_in_culprit;
	else if (object)
		count_in_other(ends, cause, object);
}

static void describe(const struct stack_ends *ends, enum stack_end end, struct buffer *text)
{
	const struct end_count *counted = &ends->by_cause[end];
	size_t size = ends->dump_size;

	expression_add(text, "; ", "%" PRIu64 " %s", counted->count, texts[end].cause);
	if (end == END_DUMP_FULL && size >= NEARLY_LARGEST_DUMP)
		expression_add(text, " ", "largest dump that can be recorded");
	else if (end == END_DUMP_FULL)
		expression_add(text, " ", "%zu-byte dump (record with --call-graph dwarf,%zu)", size,
			       size_min(size < 2048 ? 8192 : 4 * size, LARGEST_DUMP));
	if (counted->culprit)
		expression_add(text, ", ", "%s%.*s", counted->by_object.count > 1 ? "most often " : "",
			       STR_ARGS(counted->culprit->text));
	if (texts[end].remedy)
		expression_add(text, " ", "(%s)", texts[end].remedy);
}

void stack_ends_finish(struct stack_ends *ends, const char *what, struct diag *diag)
{
	struct buffer text = { 0 };
	uint64_t short_count = 0;

	for (enum stack_end end = END_WHOLE + 1; end < STACK_END_COUNT; end++) {
		if (ends->by_cause[end].count)
			describe(ends, end, &text);
		short_count += ends->by_cause[end].count;
		table_free(&ends->by_cause[end].by_object);
	}
	if (short_count)
		diag_warn(diag, "%" PRIu64 " of %" PRIu64 " %s are cut short: %.*s", short_count,
			  short_count + ends->by_cause[END_WHOLE].count, what, (int)text.len, text.data);
	arena_free(&ends->counts);
	free(text.data);
}
