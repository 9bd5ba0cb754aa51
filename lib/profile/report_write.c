/* The report's rows in order, as tables for people or as records. */
#include "base/sort.h"
#include "profile/report.h"
#include "stack/kinds.h"

#define COLUMN_WIDTH_MAX 60 /* a longer name pushes only its own row out of line */
#define PERCENT_WIDTH 8

static const char *const headings[SORT_KEY_COUNT] = {
	"Command", "Pid", "Tid", "CPU", "Shared Object", "Level", "Symbol"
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
	return (struct row){ report->profile.groups.items[key.group], report->labels.list.items[key.label], key.address,
			     counters[ROW_CHILDREN], counters[ROW_SELF] };
}

static struct span written(const char *start, const char *end)
{
	return (struct span){ start, (size_t)(end - start) };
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
		return row->label->sym ? row->label->sym->text : written(room, put_address(room, row->address));
	default:
		return id < 0 ? span_of("-") : written(room, put_signed(room, id));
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

struct named {
	struct span text;
	size_t number;
};

static int compare_names(const void *first, const void *second)
{
	const struct named *a = first, *b = second;
	int order = memcmp(a->text.data, b->text.data, size_min(a->text.len, b->text.len));

	return order ? order : (a->text.len > b->text.len) - (a->text.len < b->text.len);
}

/* Each name's rank in the order of bytes, from 1, by its number. */
static uint32_t *rank_names(const struct intern *set)
{
	struct named *names = mem_resize(NULL, set->table.count, sizeof *names);
	uint32_t *ranks = mem_resize(NULL, set->table.count, sizeof *ranks);
	size_t count = 0;

	for (size_t i = 0; i < set->table.size; i++) {
		const struct interned *name = set->table.slots[i].value;

		if (name)
			names[count++] = (struct named){ name->text, name->number };
	}
	qsort(names, count, sizeof *names, compare_names);
	for (size_t i = 0; i < count; i++)
		ranks[names[i].number] = (uint32_t)i + 1;
	free(names);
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
	uint32_t *ranks = rank_names(&report->profile.locations->names);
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
	r.cpu = report->profile.uses[BY_CPU] ? row->group->cpu : NO_ID;
	r.pid = report->profile.uses[BY_PID] ? row->group->pid : NO_ID;
	r.tid = report->profile.uses[BY_TID] ? row->group->tid : NO_ID;
	record_set(&r, REPORT_CHILDREN, percent(row->children, total));
	record_set(&r, REPORT_SELF, percent(row->self, total));
	if (row->group->comm)
		record_set_span(&r, REPORT_COMM, row->group->comm->text);
	if (row->label->dso)
		record_set_span(&r, REPORT_DSO, row->label->dso->text);
	if (row->label->mode)
		record_set(&r, REPORT_LEVEL, row->label->mode);
	if (report->profile.uses[BY_SYM])
		record_set_span(&r, REPORT_SYM, cell(row, BY_SYM, sym));
	if (event->name.len)
		record_set_span(&r, REPORT_EVENT, event->name);
	record_set(&r, REPORT_CHILDREN_PERIOD, row->children);
	record_set(&r, REPORT_SELF_PERIOD, row->self);
	if (event->attr != NO_ATTR)
		record_set(&r, REPORT_ATTR, event->attr);
	writer_put(writer, &r);
}

/* Two blanks, the text, and blanks up to the width. Returns the characters in the text. */
static size_t write_cell(struct output *out, struct span prefix, struct span text, size_t width)
{
	char *start = PUT_LITERAL(output_room(out, PUT_MAX + ESCAPED_MAX(text.len) + width), "  ");
	char *to = escape(put_bytes(start, prefix.data, prefix.len), text, ESCAPE_PROSE);
	size_t characters = 0;

	for (const char *c = start; c < to; c++)
		characters += (*c & 0xc0) != 0x80;
	for (size_t i = characters; i < width; i++)
		*to++ = ' ';
	output_commit(out, to);
	return characters;
}

static size_t write_key(struct output *out, const struct row *row, enum sort_key key, size_t width)
{
	char room[2 * PUT_MAX], level[] = "[?] ";

	level[1] = cell(row, BY_LEVEL, room).data[0];
	return write_cell(out, span_of(key == BY_SYM ? level : ""), cell(row, key, room), width);
}

static void write_percent(struct output *out, uint64_t part, uint64_t total)
{
	char room[2 * PUT_MAX], *to = PUT_LITERAL(output_room(out, PUT_MAX), "  ");
	struct span text = written(room, put_hundredths(room, percent(part, total)));

	memset(to, ' ', PERCENT_WIDTH);
	output_commit(out, PUT_LITERAL(put_bytes(to + PERCENT_WIDTH - 1 - text.len, text.data, text.len), "%"));
}

/* The last column is not padded. */
static void measure(const struct report *report, const struct keyed *rows, size_t count, size_t *widths)
{
	struct output scratch;

	output_init(&scratch, -1, "");
	for (size_t column = 0; column + 1 < report->key_count; column++) {
		widths[column] = strlen(headings[report->keys[column]]);
		for (size_t i = 0; i < count; i++, scratch.buffer.len = 0) {
			struct row row = row_at(report, rows[i].item);
			size_t width = write_key(&scratch, &row, report->keys[column], 0);

			if (width > widths[column] && width <= COLUMN_WIDTH_MAX)
				widths[column] = width;
		}
	}
	output_finish(&scratch);
}

static void write_table(const struct report *report, const struct keyed *rows, size_t count, struct output *out)
{
	const struct sampled_event *event = row_at(report, rows[0].item).group->event;
	const struct event_total *total = &report->totals.items[event->number];
	size_t widths[SORT_KEY_COUNT] = { 0 };

	measure(report, rows, count, widths);
	output_printf(out, "# Samples: %" PRIu64 " of event '", total->samples);
	output_escaped(out, event->name, ESCAPE_PROSE);
	output_printf(out, "'\n# Event count: %" PRIu64 "\n#\n# Children      Self", total->period);
	for (size_t column = 0; column < report->key_count; column++)
		write_cell(out, span_of(""), span_of(headings[report->keys[column]]), widths[column]);
	output_bytes(out, "\n", 1);
	for (size_t i = 0; i < count; i++) {
		struct row row = row_at(report, rows[i].item);

		write_percent(out, row.children, total->period);
		write_percent(out, row.self, total->period);
		for (size_t column = 0; column < report->key_count; column++)
			write_key(out, &row, report->keys[column], widths[column]);
		output_bytes(out, "\n", 1);
	}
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
