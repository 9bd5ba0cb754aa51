#include "line/filter.h"

#include <fnmatch.h>

#include "base/escape.h"
#include "base/parse.h"

static bool parse_time_range(struct span text, struct range *range)
{
	bool has_comma = memchr(text.data, ',', text.len);
	struct span from = span_trim(span_split(&text, ',')), to = span_trim(text);

	*range = (struct range){ 0, NO_TIME - 1 };
	return has_comma && (!from.len || parse_time(from, &range->first)) && (!to.len || parse_time(to, &range->last));
}

static bool parse_id_range(struct span text, struct range *range)
{
	struct span rest = text, first = span_split(&rest, '-');

	return parse_unsigned(span_trim(first), &range->first) &&
	       parse_unsigned(span_trim(first.len < text.len ? rest : first), &range->last);
}

void filter_set(struct filter *filter, enum column column, const char *text)
{
	struct column_filter *f = &filter->columns[column];
	struct span list;

	if (!text)
		return;
	filter->active = true;
	f->text = text;
	list = span_of(text);
	do {
		struct range *range = ARRAY_ADD(&f->ranges);

		if (column == COLUMN_TIME && !parse_time_range(span_split(&list, '\0'), range))
			diag_usage("--time takes FROM,TO in seconds, either of which may be empty, not '%s'", text);
		if (column != COLUMN_TIME && !parse_id_range(span_split(&list, ','), range))
			diag_usage("--%s takes numbers and ranges such as 0,2-5, not '%s'", column_names[column], text);
		if (range->first > range->last)
			diag_usage("--%s %s ends before it begins", column_names[column], text);
	} while (list.len);
}

static bool column_matches(struct column_filter *f, enum kind_role role, bool known, uint64_t value)
{
	bool matches = !f->text || (!known && role == ROLE_STREAM);

	for (size_t i = 0; known && !matches && i < f->ranges.count; i++)
		matches = value >= f->ranges.items[i].first && value <= f->ranges.items[i].last;
	f->matched |= matches;
	return matches;
}

bool filter_matches(struct filter *filter, enum kind_role role, uint64_t time, int64_t cpu, int64_t pid, int64_t tid)
{
	/* Every column is tried, so that a warning blames only a filter that matches nothing by itself. */
	bool matches =
		column_matches(&filter->columns[COLUMN_TIME], role, time != NO_TIME && role != ROLE_STREAM, time);

	matches &= column_matches(&filter->columns[COLUMN_CPU], role, cpu >= 0, (uint64_t)cpu);
	matches &= column_matches(&filter->columns[COLUMN_PID], role, pid >= 0, (uint64_t)pid);
	matches &= column_matches(&filter->columns[COLUMN_TID], role, tid >= 0, (uint64_t)tid);
	return matches;
}

void filter_finish(struct filter *filter, struct diag *diag)
{
	for (size_t i = 0; i < COLUMN_COUNT; i++) {
		struct column_filter *f = &filter->columns[i];

		if (f->text && !f->matched)
			diag_warn(diag, "--%s %s matched nothing", column_names[i], f->text);
		free(f->ranges.items);
	}
}

/* The length of the first name. As in perf, a comma between a pair of slashes belongs to it: cpu/event=1,umask=2/. */
static size_t first_name_length(struct span list)
{
	size_t len = 0;

	for (; len < list.len && list.data[len] != ','; len++) {
		const char *rest = list.data + len + 1;
		const char *closer = list.data[len] == '/' ? memchr(rest, '/', list.len - len - 1) : NULL;

		if (closer && memchr(rest, '=', (size_t)(closer - rest)))
			len = (size_t)(closer - list.data);
	}
	return len;
}

void name_filter_init(struct name_filter *filter, const char *option, const char *text)
{
	struct span list = span_of(text ? text : "");

	*filter = (struct name_filter){ .option = option, .text = text };
	while (list.len) {
		struct span name = { list.data, first_name_length(list) };
		char *pattern = arena_alloc(&filter->verdicts.arena, name.len + 1);

		unescape(pattern, name);
		*ARRAY_ADD(&filter->patterns) = (struct name_pattern){ pattern, false };
		list = span_from(list, size_min(name.len + 1, list.len));
	}
	if (text && !*text)
		diag_usage("--%s needs a name", option);
}

bool name_filter_matches(struct name_filter *filter, struct span name)
{
	size_t known = filter->verdicts.table.count;
	struct interned *verdict = intern_add(&filter->verdicts, name);

	for (size_t i = 0; verdict->number == known && i < filter->patterns.count; i++) {
		struct name_pattern *pattern = &filter->patterns.items[i];
		/* An event may be named without its system. */
		const char *colon = strcmp(filter->option, "event") ? NULL : strchr(verdict->text.data, ':');

		if (span_is(name, pattern->text) || (colon && !strcmp(colon + 1, pattern->text)) ||
		    !fnmatch(pattern->text, verdict->text.data, FNM_NOESCAPE)) {
			pattern->matched = true;
			verdict->value = pattern;
		}
	}
	return verdict->value;
}

void name_filter_finish(struct name_filter *filter, struct diag *diag)
{
	for (size_t i = 0; i < filter->patterns.count; i++)
		if (!filter->patterns.items[i].matched)
			diag_warn(diag, "--%s %s matched nothing", filter->option, filter->patterns.items[i].text);
	free(filter->patterns.items);
	intern_free(&filter->verdicts);
}
