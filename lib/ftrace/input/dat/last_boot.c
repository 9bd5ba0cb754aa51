/* A buffer that outlived a reboot has the addresses of that boot, while the file's symbols are of the next. */
#include "base/parse.h"
#include "ftrace/input/dat/file.h"

#define MODULE_ADDRESS_COLUMN 5 /* of /proc/modules, from 0 */

/* By name, where each module lies now. */
static void read_modules(struct dat_file *file, struct intern *modules)
{
	struct dat_section section;
	struct str line;

	if (dat_section_open(file, file->modules_offset, DAT_OPTION_MODULES, &section))
		while (input_line(&section.in, &line)) {
			struct str name = str_word(&line), word;
			uint64_t *address = arena_alloc(&modules->arena, sizeof *address);

			for (int column = 1; column <= MODULE_ADDRESS_COLUMN; column++)
				word = str_word(&line);
			if (parse_hex(word, address))
				intern_add(modules, name)->value = address;
		}
	dat_section_close(&section);
}

/* `trace-cmd extract` may have saved the instance as the top buffer. */
static struct str instance_named(const struct dat_file *file, struct str name)
{
	for (size_t i = 0; i < file->instances.count; i++)
		if (str_equal(file->instances.items[i]->buffer.instance, name))
			return name;
	return str_of("");
}

/* Where the kernel or that module lies now; 0 if that is not known. */
static uint64_t present_address(struct dat_file *file, struct str name, const struct intern *modules)
{
	const struct interned *module = intern_find(modules, name);
	uint64_t text;

	if (!str_is(name, "[kernel]"))
		return module ? *(const uint64_t *)module->value : 0;
	text = traced_kernel_text_start(&file->recording->catalog.kernel);
	if (!text)
		diag_warn(file->in->diag,
			  "a buffer is of an earlier boot, and without the symbol _text it gets no names");
	return text;
}

/* "INSTANCE:" and lines of an address and a name. Those of the present boot say "# Current". */
static void relocate_instance(struct dat_file *file, struct str text, const struct intern *modules)
{
	struct str instance = instance_named(file, str_split(&text, ':'));
	uint64_t from, to;
	struct record r;

	while (text.len) {
		struct str line = str_split(&text, '\n');

		if (!parse_hex(str_word(&line), &from))
			continue;
		to = present_address(file, str_word(&line), modules);
		record_start(&r, &ftrace_sideband_kinds[KIND_RELOCATION]);
		if (instance.len)
			record_set_str(&r, RELOCATION_INSTANCE, instance);
		record_set(&r, RELOCATION_FROM, from);
		if (to)
			record_set(&r, RELOCATION_TO, to);
		sink_put(&file->recording->metadata, &r);
	}
}

void dat_relocate(struct dat_file *file)
{
	struct intern modules = { 0 };

	if (file->last_boots.count && file->modules_offset)
		read_modules(file, &modules);
	for (size_t i = 0; i < file->last_boots.count; i++)
		relocate_instance(file, file->last_boots.items[i], &modules);
	intern_free(&modules);
}
