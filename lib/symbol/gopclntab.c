#include "symbol/gopclntab.h"

#include "dwarf/encoding.h"

/* Of one function's table of values. */
#define PC_VALUES_LIMIT (4 * MIB)
#define FRAME_SIZE_LIMIT (1024 * MIB)
/* How many words into the runtime's moduledata the start of the code is. */
#define MODULE_TEXT_WORD 22

static const struct {
	uint32_t magic;
	unsigned version;
} versions[] = { { 0xfffffffb, 2 }, { 0xfffffffa, 16 }, { 0xfffffff0, 18 }, { 0xfffffff1, 20 } };

/* The 32-bit fields that follow a function's address. Most are offsets into the table's other parts. */
enum field { NAME, ARGUMENTS_SIZE, DEFER_RETURN, PC_SP, PC_FILE, PC_LINE, PC_DATA_COUNT, FIRST_FILE };

struct function {
	struct extent extent; /* up to the next one */
	struct cursor fields;
};

static struct str string_at(struct cursor c, uint64_t offset)
{
	cursor_skip(&c, offset);
	return cursor_string(&c);
}

/* In a position-independent program, lld leaves the value of a pointer only in its relocation. */
static uint64_t pointer_at(const struct elf *elf, uint64_t address)
{
	const struct elf_section *section = elf_section_named(elf, ".rela.dyn");
	uint64_t value = number_at(elf_bytes_at(elf, address), 0, elf->word);

	if (value || !section)
		return value;
	for (struct cursor c = elf_part(elf, section->offset, section->size); c.left;) {
		struct cursor relocation = cursor_part(&c, 3 * elf->word);

		if (number_at(relocation, 0, elf->word) == address)
			return number_at(relocation, 2, elf->word);
	}
	return 0;
}

/* It is not the start of .text if C code was linked in. Go 1.26 moved it out of the table's header. */
static uint64_t text_start(const struct elf *elf, uint64_t header_field)
{
	const struct elf_section *module = elf_section_named(elf, ".go.module");

	return pointer_at(elf, module ? module->address + MODULE_TEXT_WORD * elf->word : header_field);
}

/* Before 1.16, all offsets count from the start of the table, and the entries end with that of the list of files. */
static void find_old_parts(struct gopclntab *table, struct cursor whole, struct cursor after_count)
{
	struct cursor end = from_offset(after_count, (2 * (uint64_t)table->function_count + 1) * table->entry_size);

	table->entries = after_count;
	table->functions = table->names = table->files = table->pc_values = whole;
	table->file_indexes = from_offset(whole, cursor_u32(&end));
}

static void find_parts(struct gopclntab *table, struct cursor whole, struct cursor offsets, size_t word)
{
	table->names = from_offset(whole, cursor_uint(&offsets, word));
	table->file_indexes = from_offset(whole, cursor_uint(&offsets, word));
	table->files = from_offset(whole, cursor_uint(&offsets, word));
	table->pc_values = from_offset(whole, cursor_uint(&offsets, word));
	table->entries = table->functions = from_offset(whole, cursor_uint(&offsets, word));
}

/* An entry is a function's address and the offset of its description. A last address ends the last function. */
static uint64_t entry_address(const struct gopclntab *table, size_t index)
{
	return number_at(table->entries, 2 * (uint64_t)index, table->entry_size);
}

static struct cursor description(const struct gopclntab *table, size_t index)
{
	return from_offset(table->functions, number_at(table->entries, 2 * (uint64_t)index + 1, table->entry_size));
}

/* Each description repeats its function's address, which tells a table from other data that starts like one. */
static bool is_sound(const struct gopclntab *table)
{
	size_t last = table->function_count - 1;

	return table->function_count &&
	       !from_offset(table->entries, (2 * (uint64_t)last + 3) * table->entry_size).failed &&
	       entry_address(table, 0) < entry_address(table, last + 1) && !description(table, last).failed &&
	       number_at(description(table, last), 0, table->entry_size) == entry_address(table, last);
}

static bool open_at(struct gopclntab *table, const struct elf *elf, struct cursor whole)
{
	struct cursor c = whole;
	uint32_t magic = cursor_u32(&c);
	uint16_t zeros = cursor_u16(&c);

	*table = (struct gopclntab){ .instruction_size = cursor_u8(&c) };
	for (size_t i = 0; i < COUNT_OF(versions); i++)
		if (versions[i].magic == magic)
			table->version = versions[i].version;
	if (!table->version || zeros || !table->instruction_size || cursor_u8(&c) != elf->word)
		return false;
	table->entry_size = table->version < 18 ? elf->word : 4;
	table->function_count = size_min(cursor_uint(&c, elf->word), whole.left);
	if (table->version < 16)
		find_old_parts(table, whole, c);
	else /* past the number of files and, from 1.18, the start of the code */
		find_parts(table, whole, from_offset(c, (table->version < 18 ? 1 : 2) * elf->word), elf->word);
	return is_sound(table);
}

/* Sets the table's address. */
static bool search_section(struct gopclntab *table, const struct elf *elf, const struct elf_section *section,
			   uint64_t *address)
{
	struct cursor c = elf_part(elf, section->offset, section->size);

	for (*address = section->address; c.left >= elf->word; *address += elf->word, cursor_skip(&c, elf->word))
		if (load32(c.pos, c.big) >> 4 == UINT32_MAX >> 4 && open_at(table, elf, c))
			return true;
	return false;
}

/* An external linker merges the table of a position-independent program into the last of these. */
static const char *const homes[] = { ".gopclntab", ".data.rel.ro.gopclntab", ".data.rel.ro" };

bool elf_is_go(const struct elf *elf)
{
	return elf_section_named(elf, homes[0]) || elf_section_named(elf, ".go.buildinfo") ||
	       elf_section_named(elf, ".note.go.buildid");
}

bool gopclntab_open(struct gopclntab *table, const struct elf *elf)
{
	for (size_t i = 0; i < COUNT_OF(homes) && elf_is_go(elf); i++) {
		const struct elf_section *section = elf_section_named(elf, homes[i]);
		uint64_t address;

		if (!section || !search_section(table, elf, section, &address))
			continue;
		if (table->version < 18)
			return true;
		table->text = text_start(elf, address + 8 + 2 * elf->word);
		if (table->text)
			return true;
	}
	*table = (struct gopclntab){ 0 };
	return false;
}

static bool find_function(const struct gopclntab *table, uint64_t address, struct function *function)
{
	size_t low = 0;

	if (!table->function_count)
		return false;
	for (size_t left = table->function_count; left > 1; left -= left / 2)
		low += table->text + entry_address(table, low + left / 2) <= address ? left / 2 : 0;
	function->extent =
		(struct extent){ table->text + entry_address(table, low), table->text + entry_address(table, low + 1) };
	function->fields = from_offset(description(table, low), table->entry_size);
	return extent_holds(function->extent, address) && !function->fields.failed;
}

static uint32_t field_of(const struct function *function, enum field field)
{
	return (uint32_t)number_at(function->fields, field, 4);
}

struct pc_value {
	uint32_t value; /* UINT32_MAX if the address is not covered */
	uint64_t end;	/* of the run that holds the address, or else of the last */
};

/*
 * A function's values are runs of two varints: the change of the value, from -1 and with its sign in the lowest bit,
 * and a number of instructions. No change ends them, except in the first run.
 */
static struct pc_value pc_value(const struct gopclntab *table, const struct function *function, enum field field,
				uint64_t address)
{
	uint32_t offset = field_of(function, field), value = UINT32_MAX;
	struct cursor c = from_offset(table->pc_values, offset);
	uint64_t end = function->extent.start;

	c.left = offset ? size_min(c.left, PC_VALUES_LIMIT) : 0;
	for (bool is_first = true; c.left; is_first = false) {
		uint32_t change = (uint32_t)cursor_uleb(&c);

		if (!change && !is_first)
			break;
		value += change & 1 ? ~(change >> 1) : change >> 1;
		end += cursor_uleb(&c) * table->instruction_size;
		if (address < end)
			return (struct pc_value){ value, end };
	}
	return (struct pc_value){ UINT32_MAX, end };
}

struct symbol_match gopclntab_symbol(const struct gopclntab *table, uint64_t address)
{
	struct symbol_match none = { .name = str_of("") };
	struct function function;
	uint64_t end;

	if (!find_function(table, address, &function))
		return none;
	/* Padding or C code may follow. Only the runs tell where the function itself ends. */
	end = pc_value(table, &function, PC_SP, UINT64_MAX).end;
	if (end != function.extent.start && extent_holds(function.extent, end))
		function.extent.end = end;
	if (!extent_holds(function.extent, address))
		return none;
	return (struct symbol_match){ .name = string_at(table->names, field_of(&function, NAME)),
				      .extent = function.extent };
}

bool gopclntab_frame_size(const struct gopclntab *table, uint64_t address, uint32_t *size)
{
	struct function function;

	if (!find_function(table, address, &function))
		return false;
	*size = pc_value(table, &function, PC_SP, address).value;
	return *size <= FRAME_SIZE_LIMIT;
}

struct go_line gopclntab_line(const struct gopclntab *table, uint64_t address)
{
	struct go_line none = { .file = str_of("") };
	struct function function;
	uint64_t file;
	uint32_t line;

	if (!find_function(table, address, &function))
		return none;
	file = pc_value(table, &function, PC_FILE, address).value;
	line = pc_value(table, &function, PC_LINE, address).value;
	if (file == UINT32_MAX || line == UINT32_MAX)
		return none;
	/* From 1.16, each package numbers its own files. */
	file += table->version < 16 ? 0 : field_of(&function, FIRST_FILE);
	if (from_offset(table->file_indexes, 4 * (file + 1)).failed)
		return none;
	return (struct go_line){ string_at(table->files, number_at(table->file_indexes, file, 4)), line };
}
