#include "line/filter.h"

#include "base/buffer.h"
#include "base/parse.h"

static bool parse_time_bound(struct str text, uint64_t *time, bool *is_relative)
{
	text = str_trim(text);
	*is_relative = str_starts(text, "+");
	return !text.len || parse_time(str_from(text, *is_relative), time);
}

static bool parse_time_range(struct filter *filter, struct str text, struct range *range)
{
	bool has_comma = memchr(text.data, ',', text.len);
	struct str from = str_split(&text, ',');

	*range = (struct range){ 0, NO_TIME - 1 };
	return has_comma && parse_time_bound(from, &range->first, &filter->is_from_relative) &&
	       parse_time_bound(text, &range->last, &filter->is_to_relative);
}

static bool parse_id_range(struct str text, struct range *range)
{
	struct str rest = text, first = str_split(&rest, '-');

	return parse_unsigned(str_trim(first), &range->first) &&
	       parse_unsigned(str_trim(first.len < text.len ? rest : first), &range->last);
}

void filter_set(struct filter *filter, enum column column, const char *text)
{
	struct condition *f = &filter->columns[column];
	struct str list;

	if (!text)
		return;
	filter->active = filter->has_columns = true;
	*f = (struct condition){ .option = column_names[column], .text = text, .seen = { UINT64_MAX, 0 } };
	list = str_of(text);
	do {
		struct range *range = ARRAY_ADD(&f->ranges);

		if (column == COLUMN_TIME && !parse_time_range(filter, str_split(&list, '\0'), range))
			diag_usage(
				"--time takes FROM,TO in seconds, either of which may be empty or count from the start, as in +1,+2.5; not '%s'",
				text);
		if (column != COLUMN_TIME && !parse_id_range(str_split(&list, ','), range))
			diag_usage("--%s takes numbers and ranges such as 0,2-5, not '%s'", column_names[column], text);
		if (range->first > range->last &&
		    (column != COLUMN_TIME || filter->is_from_relative == filter->is_to_relative))
			diag_usage("--%s %s ends before it begins", column_names[column], text);
	} while (list.len);
}

void filter_set_where(struct filter *filter, const char *text, const struct kind_set *kinds)
{
	struct where_error error;

	if (!text)
		return;
	filter->active = true;
	error = where_compile(&filter->where, text, kinds);
	if (error.at)
		diag_usage("--where: %s%s, at character %td: %.*s HERE--> %s", error.message,
			   hint_text(&filter->where.hint, ""), error.at - text + 1, (int)(error.at - text), text,
			   error.at);
}

struct condition *filter_add(struct filter *filter, unsigned field, const char *option, const char *text)
{
	struct condition *condition;

	if (!text)
		return NULL;
	filter->active = true;
	condition = ARRAY_ADD(&filter->fields);
	*condition = (struct condition){ .option = option, .text = text, .field = field, .if_absent = UINT64_MAX };
	return condition;
}

size_t condition_take_word(const struct condition *condition, struct str *list, const struct word *words, size_t count)
{
	struct str name = str_trim(str_split(list, ','));
	size_t found = word_find(name, words, count);
	struct buffer known = { 0 };

	if (found < count)
		return found;
	for (size_t i = 0; i < count; i++) {
		buffer_add(&known, " ", words[i].len > 0);
		buffer_add(&known, words[i].text, words[i].len);
	}
	diag_usage("--%s has no '%.*s'; the names are:%.*s", condition->option, STR_ARGS(name), (int)known.len,
		   known.data);
}

void filter_add_words(struct filter *filter, unsigned field, const char *option, const char *text)
{
	const struct field *table = &filter->subject->fields[field];
	struct condition *condition = filter_add(filter, field, option, text);
	struct str list;

	if (!condition)
		return;
	list = str_of(text);
	do {
		size_t word = condition_take_word(condition, &list, table->words, table->word_count);

		if (table->type == TYPE_FLAGS)
			condition->bits |= BIT(word);
		else
			*ARRAY_ADD(&condition->ranges) = (struct range){ word, word };
	} while (list.len);
	condition->if_absent = condition->bits ? 0 : UINT64_MAX;
}

static bool holds(struct condition *c, uint64_t number)
{
	bool matches = !c->ranges.count && (number & c->bits) == c->bits;

	for (size_t i = 0; !matches && i < c->ranges.count; i++)
		matches = number >= c->ranges.items[i].first && number <= c->ranges.items[i].last;
	c->matched |= matches;
	return matches;
}

static bool column_matches(struct condition *c, enum kind_role role, bool known, uint64_t value)
{
	if (!c->text)
		return true;
	if (!known) {
		c->matched |= role == ROLE_STREAM;
		return role == ROLE_STREAM;
	}
	c->seen.first = value < c->seen.first ? value : c->seen.first;
	c->seen.last = value > c->seen.last ? value : c->seen.last;
	return holds(c, value);
}

static void count_from(uint64_t start, uint64_t *bound, bool *is_relative)
{
	if (*is_relative)
		*bound = *bound < NO_TIME - start ? start + *bound : NO_TIME - 1;
	*is_relative = false;
}

void filter_set_start(struct filter *filter, uint64_t time)
{
	struct range *range = filter->columns[COLUMN_TIME].ranges.items;

	count_from(time, &range->first, &filter->is_from_relative);
	count_from(time, &range->last, &filter->is_to_relative);
}

/* Every condition is tried, so that a warning blames only one that matches nothing by itself. */
bool filter_matches(struct filter *filter, enum kind_role role, uint64_t time, int64_t cpu, int64_t pid, int64_t tid)
{
	struct condition *times = &filter->columns[COLUMN_TIME];
	bool has_time = time != NO_TIME && role != ROLE_STREAM, matches;

	if (UNLIKELY(filter_awaits_start(filter)) && has_time)
		filter_set_start(filter, time);
	filter->saw_tid |= tid >= 0;
	matches = column_matches(times, role, has_time, time);
	matches &= column_matches(&filter->columns[COLUMN_CPU], role, cpu >= 0, (uint64_t)cpu);
	matches &= column_matches(&filter->columns[COLUMN_PID], role, pid >= 0, (uint64_t)pid);
	matches &= column_matches(&filter->columns[COLUMN_TID], role, tid >= 0, (uint64_t)tid);
	return matches;
}

bool filter_matches_record(struct filter *filter, const struct record *r)
{
	bool matches = !filter->has_columns || filter_matches(filter, r->kind->role, r->time, r->cpu, r->pid, r->tid);

	for (size_t i = 0; r->kind == filter->subject && i < filter->fields.count; i++) {
		struct condition *c = &filter->fields.items[i];

		matches &= holds(c, c->number ? *c->number : record_number(r, c->field, c->if_absent));
	}
	if (filter->where.text && !filter->defers_where)
		matches &= where_holds(&filter->where, r, NULL);
	return matches;
}

static void warn_unmatched(const struct filter *filter, const struct condition *c, struct diag *diag)
{
	bool saw_values = c->seen.first <= c->seen.last;
	char first[PUT_MAX], last[PUT_MAX];

	if (c == &filter->columns[COLUMN_TIME] && saw_values) {
		*put_time(first, c->seen.first) = *put_time(last, c->seen.last) = '\0';
		diag_warn(diag,
			  "--time %s matched nothing: the data runs from %s to %s, and +FROM,+TO count from its start",
			  c->text, first, last);
	} else if (c == &filter->columns[COLUMN_PID] && !saw_values && filter->saw_tid) {
		diag_warn(diag, "--pid %s matched nothing: the input knows threads but not their processes; use --tid",
			  c->text);
	} else {
		diag_warn(diag, "--%s %s matched nothing", c->option, c->text);
	}
}

void filter_finish(struct filter *filter, struct diag *diag)
{
	for (size_t i = 0; i < COLUMN_COUNT + filter->fields.count; i++) {
		struct condition *c = i < COLUMN_COUNT ? &filter->columns[i] : &filter->fields.items[i - COLUMN_COUNT];

		if (c->text && !c->matched)
			warn_unmatched(filter, c, diag);
		free(c->ranges.items);
	}
	free(filter->fields.items);
	where_finish(&filter->where, diag);
}
