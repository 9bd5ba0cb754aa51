#include "symbol/kallsyms.h"

#include "base/parse.h"
#include "base/simd.h"
#include "symbol/text_file.h"

enum { TAG_ENTRY_STUB = 1 }; /* for one that is shown by an alias */

/* How the names begin of the kernel's stubs for interrupts and exceptions. */
static const char *const entry_stubs[] = {
	/* x86, and before Linux 5.8 */
	"asm_exc_",
	"asm_sysvec_",
	"asm_common_interrupt",
	"asm_spurious_interrupt",
	"asm_fred_entrypoint_kernel",
	"ret_from_intr",
	"apic_timer_interrupt",
	"reschedule_interrupt",
	"call_function_",
	"page_fault",
	"async_page_fault",
	/* arm64, Arm, s390, RISC-V */
	"el1h_64_",
	"el1_irq",
	"el1_sync",
	"__irq_svc",
	"__dabt_svc",
	"ext_int_handler",
	"io_int_handler",
	"pgm_check_handler",
	"handle_exception",
	"ret_from_exception",
};

/* The length of the name that the text starts with. A kernel has 100,000 of them, so this goes 16 bytes at a time. */
static size_t name_length(struct str text)
{
	size_t len = 0, plain = 16;

	while (plain == 16 && len + 16 <= text.len)
		len += plain = simd_find_low(text.data + len);
	while (len < text.len && !is_blank(text.data[len]))
		len++;
	return len;
}

bool kallsyms_parse_line(struct str line, struct kallsym *symbol)
{
	struct str type, module;

	if (line.len > 19 && line.data[16] == ' ' && !is_blank(line.data[17]) && line.data[18] == ' ' &&
	    simd_unhex(line.data, &symbol->address)) {
		symbol->address = __builtin_bswap64(symbol->address);
		type = (struct str){ line.data + 17, 1 };
		line = str_from(line, 19);
	} else if (!parse_hex(str_word(&line), &symbol->address) || (type = str_word(&line)).len != 1) {
		return false;
	}
	symbol->type = type.data[0];
	line = str_trim(line);
	symbol->name = (struct str){ line.data, name_length(line) };
	line = str_from(line, symbol->name.len);
	module = str_word(&line);
	if (module.len >= 2 && module.data[0] == '[' && module.data[module.len - 1] == ']')
		symbol->module = (struct str){ module.data + 1, module.len - 2 };
	else
		symbol->module = (struct str){ "", 0 };
	return symbol->name.len;
}

bool kernel_is_entry_stub(struct symbol_match symbol)
{
	for (size_t i = 0; i < COUNT_OF(entry_stubs) && symbol.name.len; i++)
		if (*entry_stubs[i] == *symbol.name.data && str_starts(symbol.name, entry_stubs[i]))
			return true;
	return symbol.tag == TAG_ENTRY_STUB;
}

struct symtab *kallsyms_table_module(struct kallsyms_table *list, struct str name)
{
	struct interned *entry;

	if (!name.len)
		return &list->core;
	entry = intern_add(&list->modules_by_name, name);
	if (!entry->value) {
		struct kernel_module *module = arena_alloc(&list->modules_by_name.arena, sizeof *module);

		module->name = entry->text;
		*ARRAY_ADD(&list->modules) = entry->value = module;
	}
	return &((struct kernel_module *)entry->value)->symbols;
}

static bool is_mark(struct str name)
{
	return str_starts(name, "_") && !str_starts(name, "__");
}

static void note_mark(struct kallsyms_table *list, const struct kallsym *from)
{
	struct interned *mark = intern_add(&list->marks, from->name);

	if (!mark->value)
		mark->value = memcpy(arena_alloc(&list->marks.arena, sizeof from->address), &from->address,
				     sizeof from->address);
}

void kallsyms_table_add(struct kallsyms_table *list, const struct kallsym *from, bool keeps_data)
{
	struct symtab *table = kallsyms_table_module(list, from->module);
	/* Data only shows where code ends, as do these two. */
	bool is_code = ((from->type | ' ') == 't' || (from->type | ' ') == 'w') && !str_is(from->name, "_etext") &&
		       !str_is(from->name, "_einittext");
	const struct symbol *last = table->symbols.count ? &table->symbols.items[table->symbols.count - 1] : NULL;
	bool is_alias_of_stub = last && last->extent.start == from->address &&
				kernel_is_entry_stub((struct symbol_match){ .name = str_of(symtab_name(table, last)),
									    .tag = last->tag });

	list->line_count++;
	if (!from->module.len && is_mark(from->name))
		note_mark(list, from);
	table->aliases = ALIAS_LAST;
	/* Without privilege every address reads as 0. Names with $ are the assembler's marks. */
	if (!from->address || str_starts(from->name, "$") ||
	    table->names.len + list->data.names.len > SYMBOL_FILE_LIMIT)
		return;
	symtab_add(table, extent_of(from->address, 0), is_code ? from->name : str_of(""))->tag =
		is_alias_of_stub ? TAG_ENTRY_STUB : 0;
	list->data.aliases = ALIAS_FIRST;
	if (keeps_data && !from->module.len)
		symtab_add(&list->data, extent_of(from->address, 0),
			   strchr("bBdDrRvV", from->type) ? from->name : str_of(""));
}

void kallsyms_table_read(struct kallsyms_table *list, struct input *in, const char *path, bool keeps_data)
{
	struct kallsym symbol;
	struct str line;

	list->path = mem_printf("%s", path);
	list->is_utf16 = !text_file_start(in);
	for (struct text_file file = { .in = in }; !list->is_utf16 && text_file_line(&file, &line);)
		if (kallsyms_parse_line(line, &symbol))
			kallsyms_table_add(list, &symbol, keeps_data);
}

uint64_t kallsyms_table_address(const struct kallsyms_table *list, struct str name)
{
	const struct interned *mark = intern_find(&list->marks, name);

	if (is_mark(name))
		return mark ? *(const uint64_t *)mark->value : 0;
	FOR_EACH (symbol, list->core.symbols.items, list->core.symbols.count)
		if (str_is(name, symtab_name(&list->core, symbol)))
			return symbol->extent.start;
	return 0;
}

void kallsyms_table_free(struct kallsyms_table *list)
{
	for (size_t i = 0; i < list->modules.count; i++)
		symtab_free(&list->modules.items[i]->symbols);
	free(list->modules.items);
	intern_free(&list->modules_by_name);
	symtab_free(&list->core);
	symtab_free(&list->data);
	intern_free(&list->marks);
	free(list->path);
	*list = (struct kallsyms_table){ 0 };
}
