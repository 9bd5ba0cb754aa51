#include "profile/row_table.h"

#include "profile/names.h"

#define AS_NAMES SIZE_MAX
#define ENDING_MAX 512
#define COLUMN_WIDTH_MAX 60 /* a longer name pushes only its own row out of line */

/* The parts of a row that are no sort key, or that one key has besides its first. */
enum { BY_ADDRESS = SORT_KEYS_MAX, BY_LINE, BY_DEFINED_AT };

struct row_table {
	struct rows *rows;
	struct intern files, definitions; /* from each ending of a path to that path, or to the set if several end so */
	struct buffer cell;
};

struct ranked_cell {
	struct cell cell;
	size_t entry;
};

static int compare_cells(const void *left, const void *right)
{
	return cell_compare(&((const struct ranked_cell *)left)->cell, &((const struct ranked_cell *)right)->cell);
}

/* Ranks a set's names, or its tuples by the cell at `index`. The ranks go by their numbers, and equals share one. */
static uint32_t *rank_entries(const struct intern *set, size_t index)
{
	struct ranked_cell *cells = mem_resize(NULL, set->table.count, sizeof *cells);
	uint32_t *ranks = mem_resize(NULL, set->table.count, sizeof *ranks), count = 0;

	FOR_EACH (slot, set->table.slots, set->table.size) {
		const struct interned *entry = slot->value;

		if (!entry)
			continue;
		cells[count].cell = index == AS_NAMES ? (struct cell){ &plain_fields[TYPE_TEXT],
								       { entry->text.len, entry->text.data } }
						      : tuple_cell(entry->text, index);
		cells[count++].entry = entry->number;
	}
	qsort(cells, count, sizeof *cells, compare_cells);
	for (uint32_t i = 0; i < count; i++)
		ranks[cells[i].entry] = i && !compare_cells(&cells[i - 1], &cells[i]) ? ranks[cells[i - 1].entry] : i;
	free(cells);
	return ranks;
}

static uint64_t rank_of(const struct row *row, unsigned by, const uint32_t *ranks)
{
	const struct group_key *group = &row->group->key;
	const struct interned *name;

	/* clang-format off */
	switch (by) {
	case BY_PID:		return (uint64_t)group->pid;
	case BY_TID:		return (uint64_t)group->tid;
	case BY_CPU:		return (uint64_t)group->cpu;
	case BY_LEVEL:		return row->label->mode;
	case BY_LINE:		return row->label->line;
	case BY_ADDRESS:	return row->address;
	case BY_COMM:		name = group->comm; break;
	case BY_DSO:		name = row->label->dso; break;
	case BY_SYM:		name = row->label->sym; break;
	case BY_DEFINED_AT:	name = row->label->defined_at; break;
	case BY_SRCLINE:	name = row->label->file; break;
	default:		return ranks[group->values->number];
	}
	/* clang-format on */
	return name ? ranks[name->number] : UINT64_MAX;
}

static void sort_by(struct row_list list, unsigned by, const uint32_t *ranks)
{
	for (size_t i = 0; i < list.count; i++) {
		struct row row = row_at(list.rows, list.items[i].item);

		list.items[i].key = rank_of(&row, by, ranks);
	}
	sort_keyed(list.items, list.count);
}

void rows_sort_by_keys(struct row_list list)
{
	const struct sort_keys *keys = list.rows->keys;
	uint32_t *ranks = rank_entries(&list.rows->locations->names, AS_NAMES), *value_ranks;

	if (list.rows->has_namesakes)
		sort_by(list, BY_DEFINED_AT, ranks);
	sort_by(list, BY_DSO, ranks);
	sort_by(list, BY_LEVEL, ranks);
	sort_by(list, BY_ADDRESS, ranks);
	for (size_t i = keys->count; i--;) {
		if (keys->order[i] == BY_SRCLINE)
			sort_by(list, BY_LINE, ranks);
		value_ranks = keys->order[i] < BY_VALUE_KEY
				      ? NULL
				      : rank_entries(&list.rows->locations->tuples, keys->order[i] - BY_VALUE_KEY);
		sort_by(list, keys->order[i], value_ranks ? value_ranks : ranks);
		free(value_ranks);
	}
	free(ranks);
}

void rows_sort_by_counter(struct row_list list, unsigned counter, bool is_descending)
{
	for (size_t i = 0; i < list.count; i++) {
		uint64_t count = tally_counters(&list.rows->tally, list.items[i].item)[counter];

		list.items[i].key = is_descending ? ~count : count;
	}
	sort_keyed(list.items, list.count);
}

struct str row_symbol(const struct row *row, char *room)
{
	return row->label->sym ? row->label->sym->text : str_between(room, put_address(room, row->address));
}

const struct interned *row_comm(const struct row *row, const struct sort_keys *keys)
{
	return !keys->uses[BY_COMM] && (keys->uses[BY_TID] || keys->uses[BY_PID]) ? row->group->last_comm
										  : row->group->key.comm;
}

/* The ending with one more of the path's parts. */
static struct str longer_ending(struct str path, struct str ending)
{
	size_t start = path.len - ending.len;

	for (start -= start != 0; start && path.data[start - 1] != '/';)
		start--;
	return str_from(path, start);
}

static void add_endings(struct intern *endings, const struct interned *path)
{
	for (struct str ending = { 0 }; path && ending.len < size_min(path->text.len, ENDING_MAX);) {
		struct interned *entry = intern_add(endings, ending = longer_ending(path->text, ending));

		if (entry->value == path)
			return;
		entry->value = entry->value ? (void *)endings : (void *)path;
	}
}

/* As much of the path, from its end, as tells it from the others. */
static struct str short_path_of(const struct intern *endings, const struct interned *path)
{
	struct str ending = { 0 };

	do
		ending = longer_ending(path->text, ending);
	while (ending.len < size_min(path->text.len, ENDING_MAX) && intern_find(endings, ending)->value != path);
	return ending;
}

static void add_remark(struct buffer *cell, struct str remark)
{
	buffer_add(cell, " (", strlen(" ("));
	buffer_add(cell, remark.data, remark.len);
	buffer_add(cell, ")", strlen(")"));
}

static struct str cell_of(struct row_table *table, const struct row *row, unsigned key, char *room)
{
	const struct group_key *group = &row->group->key;
	const struct location *label = row->label;
	struct str level = label->mode ? word_str(&level_words[label->mode]) : str_of("?"), text;
	int64_t id = key == BY_PID ? group->pid : key == BY_TID ? group->tid : group->cpu;
	struct cell value;

	table->cell.len = 0;
	switch (key) {
	case BY_PID:
	case BY_TID:
	case BY_CPU:
		return id < 0 ? str_of("-") : str_between(room, put_signed(room, id));
	case BY_COMM:
		return row_comm(row, table->rows->keys) ? row_comm(row, table->rows->keys)->text : str_of("-");
	case BY_DSO:
		return label->dso ? label->dso->text : str_of("[unknown]");
	case BY_LEVEL:
		return level;
	case BY_SYM:
		if (!table->rows->keys->has_only_names)
			buffer_add(&table->cell, (char[]){ '[', level.data[0], ']', ' ' }, 4);
		text = row_symbol(row, room);
		buffer_add(&table->cell, text.data, text.len);
		if (rows_defined_at(table->rows, label))
			add_remark(&table->cell, short_path_of(&table->definitions, label->defined_at));
		if (!row->counters[ROW_IS_REAL])
			add_remark(&table->cell, str_of("inlined"));
		return buffer_str(&table->cell);
	case BY_SRCLINE:
		if (!label->file)
			return str_of("[unknown]");
		add_source_line(&table->cell, short_path_of(&table->files, label->file), label->line);
		return buffer_str(&table->cell);
	default:
		value = tuple_cell(group->values->text, key - BY_VALUE_KEY);
		cell_add_text(&table->cell, &value);
		return buffer_str(&table->cell);
	}
}

static size_t width_of(struct row_table *table, struct row_list list, unsigned key)
{
	struct output scratch = { .fd = -1 };
	struct table_printer ruler = { .out = &scratch, .columns = &(struct table_column){ 0 }, .count = 1 };
	size_t widest = sort_key_heading(table->rows->keys, key).len;
	char room[2 * PUT_MAX];

	for (size_t i = 0; i < list.count; i++, scratch.buffer.len = 0) {
		struct row row = row_at(list.rows, list.items[i].item);
		size_t width = table_print_text(&ruler, cell_of(table, &row, key, room));

		widest = width > widest && width <= COLUMN_WIDTH_MAX ? width : widest;
	}
	output_finish(&scratch);
	return widest;
}

void row_table_write(struct output *out, struct row_list list, const struct figure_columns *figures)
{
	const struct sort_keys *keys = list.rows->keys;
	struct table_column columns[FIGURE_COLUMNS_MAX + SORT_KEYS_MAX + 1];
	struct table_printer printer = {
		.out = out, .columns = columns, .count = figures->count, .indent = 2, .gap = 2
	};
	struct row_table table = { .rows = list.rows };
	struct arena headings = { 0 };
	unsigned shown[SORT_KEYS_MAX + 1];
	size_t shown_count = 0;
	char room[2 * PUT_MAX];

	for (size_t i = 0; i < list.count; i++) {
		const struct location *label = row_at(list.rows, list.items[i].item).label;

		add_endings(&table.files, label->file);
		add_endings(&table.definitions, rows_defined_at(list.rows, label));
	}
	for (size_t i = 0; i < keys->count; i++) {
		shown[shown_count++] = keys->order[i];
		if (keys->order[i] == (keys->uses[BY_TID] ? BY_TID : BY_PID) && !keys->uses[BY_COMM])
			shown[shown_count++] = BY_COMM;
	}
	memcpy(columns, figures->columns, sizeof figures->columns);
	for (size_t i = 0; i < shown_count; i++)
		columns[printer.count++] =
			(struct table_column){ arena_copy(&headings, sort_key_heading(keys, shown[i])).data,
					       i + 1 < shown_count ? width_of(&table, list, shown[i]) : 0, true };
	table_print_heading(&printer, "# ");
	for (size_t i = 0; i < list.count; i++) {
		struct row row = row_at(list.rows, list.items[i].item);

		figures->print(figures->context, &printer, &row);
		FOR_EACH (key, shown, shown_count)
			table_print_text(&printer, cell_of(&table, &row, *key, room));
	}
	intern_free(&table.files);
	intern_free(&table.definitions);
	arena_free(&headings);
	free(table.cell.data);
}
