/* The header of a line table, and the paths of its files. */
#include "dwarf/lines.h"

#define PATH_PART_MAX (4 * KIB)

enum { LNCT_PATH = 1, LNCT_DIRECTORY_INDEX };

/* A unit names hundreds of headers and has code from few, so an item is decoded again when it is wanted. */
struct path_item {
	size_t offset; /* from the start of the header */
	const struct interned *path;
};

struct path_list {
	struct cursor columns; /* pairs of a content type and a form */
	struct path_item *items;
	size_t count;
};

struct line_table {
	const struct dwarf_unit *unit;
	struct dwarf_format format;
	struct cursor header; /* with the program after it */
	bool is_indexed;
	struct path_list directories, files;
	struct line_program program;
};

/* The fixed layouts before version 5, in its terms: a string; then numbers for directory, time and size. */
static const uint8_t old_directory_columns[] = { LNCT_PATH, 0x08 };
static const uint8_t old_file_columns[] = { LNCT_PATH, 0x08, LNCT_DIRECTORY_INDEX, 0x0f, 3, 0x0f, 4, 0x0f };

static struct dwarf_value read_item(const struct line_table *table, const struct path_list *list, struct cursor *c,
				    uint64_t *directory)
{
	struct dwarf_value name = { 0 };

	*directory = 0;
	for (struct cursor columns = list->columns; columns.left;) {
		uint64_t content = cursor_uleb(&columns);
		struct dwarf_value value = form_read(c, cursor_uleb(&columns), table->format);

		if (content == LNCT_PATH)
			name = value;
		else if (content == LNCT_DIRECTORY_INDEX)
			*directory = value.number;
	}
	return name;
}

static struct cursor read_columns(struct cursor *c)
{
	unsigned count = cursor_u8(c);
	struct cursor columns = *c;

	for (unsigned i = 0; i < 2 * count; i++)
		cursor_uleb(c);
	return cursor_part(&columns, (size_t)(c->pos - columns.pos));
}

static void read_list(struct line_table *table, struct path_list *list, struct cursor *c, struct cursor old_columns)
{
	struct dwarf_reader *reader = table->unit->file->reader;
	bool is_counted = table->format.version == 5;
	ARRAY(struct path_item) items = { 0 };
	size_t count;
	uint64_t directory;

	list->columns = is_counted ? read_columns(c) : old_columns;
	count = is_counted ? cursor_count(c, cursor_uleb(c), 1) : SIZE_MAX;
	while (items.count < count && c->left && (is_counted || *c->pos) &&
	       dwarf_spend(reader, list->columns.left + 1) && dwarf_has_room(reader, items.count)) {
		*ARRAY_ADD(&items) = (struct path_item){ (size_t)(c->pos - table->header.pos), NULL };
		read_item(table, list, c, &directory);
	}
	if (is_counted ? items.count < count : cursor_u8(c))
		cursor_fail(c);
	list->count = c->failed ? 0 : items.count;
	list->items = DWARF_KEEP(reader, &items);
}

static bool read_header(struct line_table *table, struct cursor bytes, size_t offset_size)
{
	struct line_program *program = &table->program;
	unsigned version = cursor_u16(&bytes);
	uint64_t header_size;
	struct cursor c;

	if (version < 2 || version > 5)
		return false;
	table->format =
		(struct dwarf_format){ (uint8_t)version, table->unit->format.address_size, (uint8_t)offset_size };
	cursor_skip(&bytes, version == 5 ? 2 : 0); /* address_size, segment_selector_size */
	header_size = cursor_uint(&bytes, offset_size);
	table->header = bytes;
	c = cursor_part(&bytes, header_size);
	program->instruction_size = cursor_u8(&c);
	cursor_skip(&c, version >= 4 ? 2 : 1); /* maximum_operations_per_instruction, default_is_stmt */
	program->line_base = (int8_t)cursor_u8(&c);
	program->line_range = cursor_u8(&c);
	program->opcode_base = cursor_u8(&c);
	if (!program->line_range)
		return false;
	program->operand_counts = cursor_bytes(&c, program->opcode_base - UINT64_C(1));
	read_list(table, &table->directories, &c,
		  cursor_over(old_directory_columns, sizeof old_directory_columns, false));
	read_list(table, &table->files, &c, cursor_over(old_file_columns, sizeof old_file_columns, false));
	if (!c.failed)
		program->opcodes = bytes;
	return !c.failed;
}

static void read_table(struct line_table *table, struct dwarf_file *file, uint64_t offset)
{
	struct cursor rest = dwarf_section(file, DEBUG_LINE, offset), bytes;
	size_t offset_size;

	bytes = cursor_dwarf_unit(&rest, &offset_size);
	if (dwarf_spend(file->reader, bytes.left) && !read_header(table, bytes, offset_size))
		dwarf_damage(file, DEBUG_LINE, offset, "a line table's header is damaged");
}

struct line_table *line_table_header_of(const struct dwarf_unit *unit)
{
	uint64_t offset = unit->line_table.kind ? unit->line_table.number : UINT64_MAX;
	struct line_table *table = table_get(&unit->file->line_tables, offset);

	if (table)
		return table;
	table = arena_alloc(&unit->file->reader->arena, sizeof *table);
	table->unit = unit;
	table_put(&unit->file->line_tables, offset, table);
	if (unit->line_table.kind)
		read_table(table, unit->file, offset);
	return table;
}

/* Before version 5 a program can name more files, as those of `perf inject --jit` do. */
static void add_defined_files(struct line_table *table)
{
	const struct line_program *program = &table->program;
	struct path_list *files = &table->files;
	struct path_item *items;

	if (!program->defined_files.count || table->format.version == 5)
		return;
	items = arena_alloc(&table->unit->file->reader->arena,
			    (files->count + program->defined_files.count) * sizeof *items);
	for (size_t i = 0; i < files->count; i++)
		items[i] = files->items[i];
	files->items = items;
	for (size_t i = 0; i < program->defined_files.count; i++)
		items[files->count++].offset =
			(size_t)(program->opcodes.pos - table->header.pos) + program->defined_files.items[i];
}

struct line_table *line_table_of(const struct dwarf_unit *unit)
{
	struct line_table *table = line_table_header_of(unit);

	if (table->is_indexed)
		return table;
	table->is_indexed = true;
	if (!line_program_index(&table->program, unit->file->reader))
		dwarf_damage(unit->file, DEBUG_LINE, unit->line_table.number, "a line program is damaged or cut short");
	add_defined_files(table);
	free(table->program.defined_files.items);
	return table;
}

const struct line_program *line_table_program(const struct line_table *table)
{
	return &table->program;
}

/* Before version 5 the items count from 1. NULL if there is no such item. */
static struct path_item *item_numbered(const struct line_table *table, const struct path_list *list, uint64_t number)
{
	uint64_t index = number - (table->format.version < 5);

	return index < list->count ? &list->items[index] : NULL;
}

static struct str name_of(const struct line_table *table, const struct path_list *list, const struct path_item *item,
			  uint64_t *directory)
{
	struct cursor c = from_offset(table->header, item->offset);

	return value_string(table->unit, read_item(table, list, &c, directory));
}

/* An absolute part replaces what came before it. */
static void join(struct buffer *path, struct str part)
{
	if (str_starts(part, "/"))
		path->len = 0;
	else if (part.len && path->len && path->data[path->len - 1] != '/')
		buffer_add(path, "/", 1);
	buffer_add(path, part.data, size_min(part.len, PATH_PART_MAX));
}

static const struct interned *build_path(const struct line_table *table, const struct path_item *file)
{
	uint64_t number, unused;
	struct str name = name_of(table, &table->files, file, &number);
	const struct path_item *directory = item_numbered(table, &table->directories, number);
	struct buffer path = { 0 };
	const struct interned *kept;

	/* Directory 0, which version 5 spells out, is that of the compilation. */
	if (number || !directory)
		join(&path, value_string(table->unit, table->unit->directory));
	if (directory)
		join(&path, name_of(table, &table->directories, directory, &unused));
	join(&path, name);
	kept = intern_add(&table->unit->file->reader->paths, name.len ? buffer_str(&path) : name);
	free(path.data);
	return kept;
}

struct str line_table_path(struct line_table *table, uint32_t number)
{
	struct path_item *file = item_numbered(table, &table->files, number);

	if (!file) {
		if (number && number != NO_FILE)
			dwarf_damage(table->unit->file, DEBUG_LINE, table->unit->line_table.number,
				     "a file's number is not in the line table");
		return str_of("");
	}
	if (!file->path)
		file->path = build_path(table, file);
	return file->path->text;
}
