#include "line/name_filter.h"

#include <fnmatch.h>

#include "base/escape.h"

/* The length of the first name. As in perf, a comma between a pair of slashes belongs to it: cpu/event=1,umask=2/. */
static size_t first_name_length(struct str list)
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
	struct str list = str_of(text ? text : "");

	*filter = (struct name_filter){ .option = option, .text = text };
	while (list.len) {
		struct str name = { list.data, first_name_length(list) };
		char *pattern = arena_alloc(&filter->verdicts.arena, name.len + 1);

		unescape(pattern, name);
		*ARRAY_ADD(&filter->patterns) = (struct name_pattern){ .text = pattern };
		list = str_from(list, size_min(name.len + 1, list.len));
	}
	if (text && !*text)
		diag_usage("--%s needs a name", option);
}

void name_filter_init_events(struct name_filter *filter, const char *text)
{
	name_filter_init(filter, "event", text);
	filter->names_events = filter->keeps_others = true;
	for (size_t i = 0; i < filter->patterns.count; i++) {
		struct name_pattern *pattern = &filter->patterns.items[i];

		pattern->leaves_out = pattern->text[0] == '!';
		pattern->text += pattern->leaves_out;
		filter->keeps_others &= pattern->leaves_out;
	}
}

static bool fits(const char *pattern, const char *name)
{
	return !strcmp(pattern, name) || !fnmatch(pattern, name, FNM_NOESCAPE);
}

static bool fits_joined(const char *pattern, struct str first, const char *joint, struct str second, const char *end)
{
	char *name = mem_printf("%.*s%s%.*s%s", (int)first.len, first.data, joint, (int)second.len, second.data, end);
	bool matches = fits(pattern, name);

	free(name);
	return matches;
}

static bool fits_part(const char *pattern, struct str part)
{
	return fits_joined(pattern, part, "", str_of(""), "");
}

/* Takes ":u" and the like from the end of the name, and returns the letters. */
static struct str take_modifiers(struct str *name)
{
	size_t len = name->len;
	struct str letters;

	while (len && memchr(EVENT_MODIFIERS, name->data[len - 1], sizeof EVENT_MODIFIERS - 1))
		len--;
	if (len < 2 || name->data[len - 1] != ':')
		return str_of("");
	letters = str_from(*name, len);
	name->len = len - 1;
	return letters;
}

/* NAME or SYSTEM:NAME, with its own modifiers or else those given. */
static bool fits_plain_event(const char *pattern, struct str event, struct str modifiers)
{
	struct str own = take_modifiers(&event), bare = event, system = str_split(&bare, ':');

	modifiers = own.len ? own : modifiers;
	return fits_part(pattern, event) || (modifiers.len && fits_joined(pattern, event, ":", modifiers, "")) ||
	       (bare.len && (str_is(system, pattern) || fits_part(pattern, bare)));
}

/*
 * cpu_core/cycles,period=9/u is also cycles, cycles:u and cpu_core/cycles/. A PMU or a tracepoint's system must be
 * spelt out, as a pattern would keep more than it seems to.
 */
static bool fits_event(const char *pattern, struct str name)
{
	struct str modifiers = name, head = str_split(&modifiers, '/'), terms = str_split(&modifiers, '/');
	struct str first = str_split(&terms, ','), bare = first;

	if (fits_part(pattern, name) || fits_part(pattern, (struct str){ name.data, name.len - modifiers.len }))
		return true;
	if (head.len == name.len || (size_t)(first.data + first.len - name.data) == name.len)
		return fits_plain_event(pattern, name, str_of(""));
	/* Only terms lie between the slashes: cycles/period=9/ or arm_spe/ts_enable=1/. */
	if (!first.len || memchr(first.data, '=', first.len))
		return fits_plain_event(pattern, head, modifiers);
	take_modifiers(&bare);
	return str_is(head, pattern) || fits_plain_event(pattern, first, modifiers) ||
	       fits_joined(pattern, head, "/", bare, "/");
}

/* The pattern that decides about the name, or NULL. One that leaves it out wins. */
static const struct name_pattern *verdict_of(struct name_filter *filter, struct str name)
{
	size_t known = filter->verdicts.table.count;
	struct interned *verdict = filter->last;

	if (verdict && str_equal_short(verdict->text, name))
		return verdict->value;
	verdict = filter->last = intern_add(&filter->verdicts, name);
	for (size_t i = 0; verdict->number == known && i < filter->patterns.count; i++) {
		struct name_pattern *pattern = &filter->patterns.items[i];

		if (filter->names_events ? !fits_event(pattern->text, verdict->text)
					 : !fits(pattern->text, verdict->text.data))
			continue;
		pattern->matched = true;
		if (!verdict->value || pattern->leaves_out)
			verdict->value = pattern;
	}
	return verdict->value;
}

enum name_verdict name_filter_match(struct name_filter *filter, const struct str *names, size_t count)
{
	enum name_verdict verdict = NAME_UNMATCHED;

	for (size_t i = 0; filter->text && i < count; i++) {
		const struct name_pattern *pattern = verdict_of(filter, names[i]);

		if (pattern && verdict != NAME_LEFT_OUT)
			verdict = pattern->leaves_out ? NAME_LEFT_OUT : NAME_WANTED;
	}
	return verdict;
}

bool name_filter_keeps_any(struct name_filter *filter, const struct str *names, size_t count)
{
	return name_filter_keeps_verdict(filter, name_filter_match(filter, names, count));
}

bool name_filter_is_settled(const struct name_filter *filter)
{
	FOR_EACH (pattern, filter->patterns.items, filter->patterns.count)
		if (!pattern->matched)
			return false;
	return true;
}

void name_filter_finish(struct name_filter *filter, struct diag *diag)
{
	for (size_t i = 0; i < filter->patterns.count; i++)
		if (!filter->patterns.items[i].matched)
			diag_warn(diag, "--%s %s%s matched nothing", filter->option,
				  filter->patterns.items[i].leaves_out ? "!" : "", filter->patterns.items[i].text);
	free(filter->patterns.items);
	intern_free(&filter->verdicts);
}
