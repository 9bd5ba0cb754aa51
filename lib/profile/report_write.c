/* The report's rows in order, as tables for people or as records. */
#include "base/sort.h"
#include "line/table_printer.h"
#include "profile/rank.h"
#include "profile/report.h"
#include "stack/kinds.h"

#define COLUMN_WIDTH_MAX 60 /* a longer name pushes only its own row out of line */
#define PERCENT_WIDTH 8

static const char *const headings[SORT_KEY_COUNT] = {
	[BY_COMM] = "Command",	    [BY_PID] = "Pid",	  [BY_TID] = "Tid",    [BY_CPU] = "CPU",
	[BY_DSO] = "Shared Object", [BY_LEVEL] = "Level", [BY_SYM] = "Symbol",
};

struct row {
	const struct sample_group *group;
	const struct location *label;
	uint64_t address, children, self;
};

static struct row row_at(const struct report *report, uint32_t entry)
{
	const uint64_t *counters = tally_counters(&report->rows, entry);
	struct row_key key;

	memcpy(&key, tally_key(&report->rows, entry).data, sizeof key);
	return (struct row){ report->groups.items[key.group], report->labels.list.items[key.label], key.address,
			     counters[ROW_CHILDREN], counters[ROW_SELF] };
}

/* `room` has 2 * PUT_MAX bytes. */
static struct span cell(const struct row *row, enum sort_key key, char *room)
{
	const struct sample_group *group = row->group;
	int64_t id = key == BY_PID ? group->pid : key == BY_TID ? group->tid : group->cpu;

	switch (key) {
	case BY_COMM:
		return group->comm->text;
	case BY_DSO:
		return row->label->dso ? row->label->dso->text : span_of("[unknown]");
	case BY_LEVEL:
		return row->label->mode ? word_span(&level_words[row->label->mode]) : span_of("?");
	case BY_SYM:
		return row->label->sym ? row->label->sym->text : span_between(room, put_address(room, row->address));
	default:
		return id < 0 ? span_of("-") : span_between(room, put_signed(room, id));
	}
}

/* In hundredths, rounded as by printf(), which is slower than all the rest of a row. */
static uint64_t percent(uint64_t part, uint64_t total)
{
	double share = total && part <= total ? 100.0 * (double)part / (double)total : 0;
	uint64_t scaled = (uint64_t)(share * 0x1p57), low = (scaled & UINT32_MAX) * 100;
	uint64_t high = (scaled >> 32) * 100 + (low >> 32), hundredths = high >> 25, rest = high & (BIT(25) - 1);

	return hundredths + (rest > BIT(24) || (rest == BIT(24) && ((low & UINT32_MAX) || (hundredths & 1))));
}

/* By the names' numbers. */
static uint32_t *rank_names(const struct intern *set)
{
	struct span *texts = mem_resize(NULL, set->table.count, sizeof *texts);
	uint32_t *ranks;

	for (size_t i = 0; i < set->table.size; i++) {
		const struct interned *name = set->table.slots[i].value;

		if (name)
			texts[name->number] = name->text;
	}
	ranks = rank_texts(texts, set->table.count);
	free(texts);
	return ranks;
}

enum { BY_EVENT = SORT_KEY_COUNT, BY_CHILDREN, BY_SELF, BY_ADDRESS };

static uint64_t rank_of(const struct row *row, unsigned by, const uint32_t *ranks)
{
	const struct interned *name = by == BY_COMM  ? row->group->comm
				      : by == BY_DSO ? row->label->dso
						     : row->label->sym;
	const uint64_t numbers[] = {
		[BY_PID] = (uint64_t)row->group->pid,
		[BY_TID] = (uint64_t)row->group->tid,
		[BY_CPU] = (uint64_t)row->group->cpu,
		[BY_LEVEL] = row->label->mode,
		[BY_EVENT] = row->group->event->number,
		[BY_CHILDREN] = ~row->children,
		[BY_SELF] = row->self, /* a caller comes before the function that it spends its time in */
		[BY_ADDRESS] = row->address,
	};

	if (by == BY_COMM || by == BY_DSO || by == BY_SYM)
		return name ? ranks[name->number] : UINT64_MAX;
	return numbers[by];
}

/* The sort is stable, so the criteria are applied from the least to the most important. */
static void sort_rows(const struct report *report, struct keyed *rows)
{
	unsigned criteria[SORT_KEY_COUNT + 6] = { BY_EVENT, BY_CHILDREN, BY_SELF };
	uint32_t *ranks = rank_names(&report->locations->names);
	size_t count = 3;

	for (size_t i = 0; i < report->key_count; i++)
		criteria[count++] = report->keys[i];
	criteria[count++] = BY_ADDRESS;
	criteria[count++] = BY_LEVEL;
	criteria[count++] = BY_DSO;
	while (count--) {
		for (size_t i = 0; i < report->rows.count; i++) {
			struct row row = row_at(report, rows[i].item);

			rows[i].key = rank_of(&row, criteria[count], ranks);
		}
		sort_keyed(rows, report->rows.count);
	}
	free(ranks);
}

static void write_record(const struct report *report, const struct row *row, struct writer *writer)
{
	const struct sampled_event *event = row->group->event;
	uint64_t total = report->totals.items[event->number].period;
	char sym[2 * PUT_MAX];
	struct record r;

	record_start(&r, &stack_kinds[KIND_REPORT]);
	r.cpu = report->uses[BY_CPU] ? row->group->cpu : NO_ID;
	r.pid = report->uses[BY_PID] ? row->group->pid : NO_ID;
	r.tid = report->uses[BY_TID] ? row->group->tid : NO_ID;
	record_set(&r, REPORT_CHILDREN, percent(row->children, total));
	record_set(&r, REPORT_SELF, percent(row->self, total));
	if (row->group->comm)
		record_set_span(&r, REPORT_COMM, row->group->comm->text);
	if (row->label->dso)
		record_set_span(&r, REPORT_DSO, row->label->dso->text);
	if (row->label->mode)
		record_set(&r, REPORT_LEVEL, row->label->mode);
	if (report->uses[BY_SYM])
		record_set_span(&r, REPORT_SYM, cell(row, BY_SYM, sym));
	if (event->name.len)
		record_set_span(&r, REPORT_EVENT, event->name);
	record_set(&r, REPORT_CHILDREN_PERIOD, row->children);
	record_set(&r, REPORT_SELF_PERIOD, row->self);
	if (event->attr != NO_ATTR)
		record_set(&r, REPORT_ATTR, event->attr);
	writer_put(writer, &r);
}

/* Returns the characters that it took. A symbol follows its level. */
static size_t print_key(struct table_printer *table, const struct row *row, enum sort_key key, struct buffer *text)
{
	char room[2 * PUT_MAX];
	struct span name;

	text->len = 0;
	if (key == BY_SYM)
		buffer_add(text, (char[]){ '[', cell(row, BY_LEVEL, room).data[0], ']', ' ' }, 4);
	name = cell(row, key, room);
	buffer_add(text, name.data, name.len);
	return table_print_text(table, buffer_span(text));
}

static size_t width_of(const struct report *report, const struct keyed *rows, size_t count, enum sort_key key)
{
	struct output scratch = { .fd = -1 };
	struct table_printer table = { .out = &scratch, .columns = &(struct table_column){ 0 }, .count = 1 };
	struct buffer text = { 0 };
	size_t widest = strlen(headings[key]);

	for (size_t i = 0; i < count; i++, scratch.buffer.len = 0) {
		struct row row = row_at(report, rows[i].item);
		size_t width = print_key(&table, &row, key, &text);

		widest = width > widest && width <= COLUMN_WIDTH_MAX ? width : widest;
	}
	output_finish(&scratch);
	free(text.data);
	return widest;
}

static void write_table(const struct report *report, const struct keyed *rows, size_t count, struct output *out)
{
	const struct sampled_event *event = row_at(report, rows[0].item).group->event;
	const struct event_total *total = &report->totals.items[event->number];
	struct table_column columns[2 + SORT_KEY_COUNT] = { { "Children", PERCENT_WIDTH, false },
							    { "Self", PERCENT_WIDTH, false } };
	struct table_printer table = { out, columns, 2 + report->key_count, .indent = 2, .gap = 2 };
	struct buffer text = { 0 };

	for (size_t i = 0; i < report->key_count; i++) {
		size_t width = i + 1 < report->key_count ? width_of(report, rows, count, report->keys[i]) : 0;

		columns[2 + i] = (struct table_column){ headings[report->keys[i]], width, true };
	}
	output_printf(out, "# Samples: %" PRIu64 " of event '", total->samples);
	output_escaped(out, event->name, ESCAPE_PROSE);
	output_printf(out, "'\n# Event count: %" PRIu64 "\n#\n", total->period);
	table_print_heading(&table, "# ");
	for (size_t i = 0; i < count; i++) {
		struct row row = row_at(report, rows[i].item);

		table_print_percent(&table, percent(row.children, total->period));
		table_print_percent(&table, percent(row.self, total->period));
		for (size_t column = 0; column < report->key_count; column++)
			print_key(&table, &row, report->keys[column], &text);
	}
	free(text.data);
}

void report_write(struct report *report, struct output *out, struct writer *writer)
{
	struct keyed *rows = tally_list(&report->rows);
	size_t count = report->rows.count;

	sort_rows(report, rows);
	for (size_t i = 0; writer && i < count; i++) {
		struct row row = row_at(report, rows[i].item);

		write_record(report, &row, writer);
	}
	/* The last key that they were sorted by is the event. */
	for (size_t first = 0, end = 0; !writer && first < count; first = end) {
		while (end < count && rows[end].key == rows[first].key)
			end++;
		output_bytes(out, "\n", first != 0);
		write_table(report, rows + first, end - first, out);
	}
	free(rows);
}
