#include "stack/unwind/ends.h"

#include "base/buffer.h"

static const struct {
	const char *cause, *remedy;
} texts[STACK_END_COUNT] = {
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

void stack_ends_count(struct stack_ends *ends, enum stack_end end, const struct interned *object)
{
	struct end_count *cause = &ends->by_cause[end];
	uint64_t *count;

	cause->count++;
	if (!object)
		return;
	count = table_get(&cause->by_object, object->number);
	if (!count)
		table_put(&cause->by_object, object->number, count = arena_alloc(&ends->counts, sizeof *count));
	if (++*count > cause->count_in_culprit) {
		cause->count_in_culprit = *count;
		cause->culprit = object;
	}
}

/* Frees the piece. */
static void append(struct buffer *text, char *piece)
{
	buffer_add(text, piece, strlen(piece));
	free(piece);
}

static char *describe_full_dump(size_t size)
{
	if (size >= NEARLY_LARGEST_DUMP)
		return mem_printf("at the end of the largest dump that can be recorded");
	return mem_printf("at the end of the %zu-byte dump (record with --call-graph dwarf,%zu)", size,
			  size_min(size < 2048 ? 8192 : 4 * size, LARGEST_DUMP));
}

static void describe(const struct end_count *counted, enum stack_end end, struct buffer *text)
{
	append(text, mem_printf("%s", texts[end].cause));
	if (counted->culprit)
		append(text, mem_printf(", %s%.*s", counted->by_object.count > 1 ? "most often " : "",
					STR_ARGS(counted->culprit->text)));
	if (texts[end].remedy)
		append(text, mem_printf(" (%s)", texts[end].remedy));
}

void stack_ends_warn(const struct stack_ends *ends, const char *what, struct diag *diag)
{
	struct buffer text = { 0 };
	uint64_t short_count = 0;

	for (enum stack_end end = END_WHOLE + 1; end < STACK_END_COUNT; end++) {
		const struct end_count *counted = &ends->by_cause[end];

		if (!counted->count)
			continue;
		append(&text, mem_printf("%s%" PRIu64 " ", short_count ? "; " : "", counted->count));
		if (end == END_DUMP_FULL)
			append(&text, describe_full_dump(ends->dump_size));
		else
			describe(counted, end, &text);
		short_count += counted->count;
	}
	if (short_count)
		diag_warn(diag, "%" PRIu64 " of %" PRIu64 " %s are cut short: %.*s", short_count,
			  short_count + ends->by_cause[END_WHOLE].count, what, (int)text.len, text.data);
	free(text.data);
}

void stack_ends_free(struct stack_ends *ends)
{
	for (size_t i = 0; i < STACK_END_COUNT; i++)
		table_free(&ends->by_cause[i].by_object);
	arena_free(&ends->counts);
}
