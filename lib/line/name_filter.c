#include "line/name_filter.h"

#include <fnmatch.h>

#include "base/escape.h"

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

	*filter = (struct name_filter){ .option = option, .text = text, .names_events = !strcmp(option, "event") };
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

void event_filter_init(struct name_filter *filter, const char *text)
{
	name_filter_init(filter, "event", text);
	filter->names_events = true;
}

bool name_filter_matches(struct name_filter *filter, struct span name)
{
	size_t known = filter->verdicts.table.count;
	struct interned *verdict = intern_add(&filter->verdicts, name);

	for (size_t i = 0; verdict->number == known && i < filter->patterns.count; i++) {
		struct name_pattern *pattern = &filter->patterns.items[i];
		const char *colon = filter->names_events ? strchr(verdict->text.data, ':') : NULL;

		if (span_is(name, pattern->text) || (colon && !strcmp(colon + 1, pattern->text)) ||
		    !fnmatch(pattern->text, verdict->text.data, FNM_NOESCAPE)) {
			pattern->matched = true;
			verdict->value = pattern;
		}
	}
	return verdict->value;
}

bool name_filter_keeps_any(struct name_filter *filter, const struct span *names, size_t count)
{
	bool keeps = false;

	for (size_t i = 0; i < count; i++)
		keeps |= name_filter_keeps(filter, names[i]);
	return keeps;
}

void name_filter_finish(struct name_filter *filter, struct diag *diag)
{
	for (size_t i = 0; i < filter->patterns.count; i++)
		if (!filter->patterns.items[i].matched)
			diag_warn(diag, "--%s %s matched nothing", filter->option, filter->patterns.items[i].text);
	free(filter->patterns.items);
	intern_free(&filter->verdicts);
}
