#include "symbol/kernel.h"

#include <unistd.h>

#include "base/file.h"

#define PAGE 4096 /* the smallest there is; kernels and modules move by whole ones */

static struct symtab *table_of(struct kernel_symbols *kernel, struct span module)
{
	struct interned *entry;

	if (!module.len)
		return &kernel->core;
	entry = intern_add(&kernel->modules, module);
	if (!entry->value)
		entry->value = arena_alloc(&kernel->modules.arena, sizeof(struct symtab));
	return entry->value;
}

void kernel_add_symbol(struct kernel_symbols *kernel, const struct kallsym *from)
{
	struct symtab *table = table_of(kernel, from->module);
	/* Data only shows where code ends, as do these two. */
	bool is_code = from->type && strchr("TtWw", from->type) && !span_is(from->name, "_etext") &&
		       !span_is(from->name, "_einittext");

	table->aliases = ALIAS_LAST;
	/* Without privilege every address reads as 0. Names with $ are the assembler's marks. */
	if (from->address && !span_starts(from->name, "$") && table->names.len <= SYMBOL_FILE_LIMIT)
		symtab_add(table, extent_of(from->address, 0), is_code ? from->name : span_of(""));
}

void kernel_free(struct kernel_symbols *kernel)
{
	for (size_t i = 0; i < kernel->modules.table.size; i++) {
		const struct interned *entry = kernel->modules.table.slots[i].value;

		if (entry)
			symtab_free(entry->value);
	}
	intern_free(&kernel->modules);
	symtab_free(&kernel->core);
}

/* Returns whether a symbol lies where the kernel's map ended, had the kernel not moved. */
static bool read_symbols(struct kernel_symbols *kernel, struct input *in)
{
	bool has_end = false;
	struct kallsym symbol;
	struct span line;

	while (input_line(in, &line)) {
		if (!kallsyms_parse_line(line, &symbol))
			continue;
		kernel_add_symbol(kernel, &symbol);
		has_end |= symbol.address == kernel->map_end && span_starts(symbol.name, "_e");
	}
	return has_end;
}

/* As read_symbols(). A file that cannot be opened leaves the table empty. */
static bool read_path(struct kernel_symbols *kernel, const char *path, struct diag *diag)
{
	int fd = file_open_regular(path, NULL);
	struct input in;
	bool has_end;

	if (fd < 0)
		return false;
	input_from_fd(&in, fd, path, diag);
	in.hides_progress = true;
	has_end = read_symbols(kernel, &in);
	input_close(&in);
	close(fd);
	return has_end;
}

static const char *relocate(struct kernel_symbols *kernel)
{
	const struct symtab *core = &kernel->core;

	if (!core->symbols.count)
		return "its kallsyms holds no addresses, as when it is read without privilege";
	if (!kernel->reference_address || !kernel->reference.len)
		return NULL;
	for (size_t i = 0; i < core->symbols.count; i++) {
		if (span_is(kernel->reference, symtab_name(core, &core->symbols.items[i]))) {
			kernel->shift = kernel->reference_address - core->symbols.items[i].extent.start;
			return kernel->shift % PAGE ? "the kallsyms is of another kernel" : NULL;
		}
	}
	return "the kallsyms lacks the symbol, _text or _stext, by which it could be relocated";
}

static const char *read_live(struct kernel_symbols *kernel, const struct symbol_search *search)
{
	const char *failure;
	bool has_end;

	if (!search_is_running_kernel(search))
		return "the recording is not of the kernel that runs here";
	kernel->source = SOURCE_LIVE;
	has_end = read_path(kernel, "/proc/kallsyms", search->diag);
	failure = relocate(kernel);
	/* A rebuilt kernel keeps its release, so without a build id it must not have moved or grown. */
	if (!failure && !search->kernel_id.len && (kernel->shift || !has_end))
		return "the recording has no build id for it, and is of another boot";
	return failure;
}

/* The cache comes first, as the kernel is slow to list its symbols. */
static const char *read_unasked(struct kernel_symbols *kernel, const struct symbol_search *search)
{
	char *cached;

	if (!kernel->reference_address)
		return "the recording does not say where the kernel lay";
	cached = cache_path(&search->kernel_id, "kallsyms");
	kernel->source = SOURCE_CACHE;
	read_path(kernel, cached, search->diag);
	free(cached);
	if (!relocate(kernel))
		return NULL;
	kernel_free(kernel);
	return read_live(kernel, search);
}

static void load(struct kernel_symbols *kernel, const struct symbol_search *search)
{
	const char *failure = NULL;

	if (kernel->is_loaded)
		return;
	kernel->is_loaded = true;
	if (search->kallsyms) {
		kernel_free(kernel);
		read_symbols(kernel, search->kallsyms);
	}
	if (search->kallsyms || kernel->core.symbols.count)
		failure = relocate(kernel);
	else if (kernel->is_mapped)
		failure = read_unasked(kernel, search);
	if (failure) {
		kernel_free(kernel);
		diag_warn(search->diag,
			  "no symbols for " KERNEL_NAME ": %s; pass --kallsyms FILE with root's copy of /proc/kallsyms "
			  "from the recorded machine",
			  failure);
	}
}

struct span kernel_find(struct kernel_symbols *kernel, const struct symbol_search *search, uint64_t address,
			uint64_t *off)
{
	struct symbol_match match;

	load(kernel, search);
	address -= kernel->shift;
	match = symtab_find(&kernel->core, address);
	/* The last symbol is given the rest of its page and one more. */
	if (!match.name.len || (match.extent.end == UINT64_MAX && address / PAGE - match.extent.start / PAGE > 1))
		return span_of("");
	*off = address - match.extent.start;
	return match.name;
}

/* The cache keeps the first kallsyms that perf saw of a kernel, and a module may have been rebuilt since. */
static void prefer_live(struct kernel_symbols *kernel, const struct symbol_search *search)
{
	struct kernel_symbols live = *kernel;

	live.core = (struct symtab){ 0 };
	live.modules = (struct intern){ 0 };
	if (read_live(&live, search)) {
		kernel_free(&live);
		kernel->source = SOURCE_CACHE_ALONE;
		return;
	}
	kernel_free(kernel);
	*kernel = live;
}

static bool is_other_build(struct span name, const struct build_id *id)
{
	char *path = mem_printf("/sys/module/%.*s/notes/.note.gnu.build-id", SPAN_ARGS(name));
	struct build_id loaded = build_id_in_sysfs(path);

	free(path);
	return id->len && !build_id_equal(id, &loaded);
}

/* UINT64_MAX if there is none. */
static uint64_t first_function(const struct symtab *table)
{
	uint64_t first = UINT64_MAX;

	for (size_t i = 0; table && i < table->symbols.count; i++)
		if (*symtab_name(table, &table->symbols.items[i]) && table->symbols.items[i].extent.start < first)
			first = table->symbols.items[i].extent.start;
	return first;
}

const char *kernel_find_module(struct kernel_symbols *kernel, const struct symbol_search *search, struct span name,
			       const struct build_id *id, struct extent mapped, struct module_symbols *found)
{
	const struct interned *entry;
	uint64_t first, shift;

	load(kernel, search);
	if (!kernel->core.symbols.count)
		return "";
	if (kernel->source == SOURCE_CACHE)
		prefer_live(kernel, search);
	entry = intern_find(&kernel->modules, name);
	first = first_function(entry ? entry->value : NULL);
	if (!entry || first == UINT64_MAX)
		return "the kallsyms does not list it";
	if (kernel->source == SOURCE_LIVE && is_other_build(name, id))
		return "the module that is loaded now is another build";
	/* A module's code begins where it is mapped, though not always with a symbol. */
	shift = mapped.start - first;
	if (shift % PAGE || kernel->source == SOURCE_CACHE_ALONE) {
		if (kernel->shift || !extent_holds(mapped, first))
			return "the kallsyms has it at another place";
		shift = 0;
	}
	*found = (struct module_symbols){ entry->value, shift };
	return NULL;
}
