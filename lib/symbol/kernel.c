#include "symbol/kernel.h"

#include <errno.h>

#include "base/file.h"
#include "symbol/found_file.h"
#include "symbol/text_file.h"

#define KERNEL_SIZE_MAX (256 * MIB)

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

bool kernel_is_entry_stub(struct symbol_match symbol)
{
	for (size_t i = 0; i < COUNT_OF(entry_stubs) && symbol.name.len; i++)
		if (*entry_stubs[i] == *symbol.name.data && str_starts(symbol.name, entry_stubs[i]))
			return true;
	return symbol.tag == TAG_ENTRY_STUB;
}

static struct symtab *table_of(struct kernel_symbols *kernel, struct str name)
{
	struct interned *entry;

	if (!name.len)
		return &kernel->core;
	entry = intern_add(&kernel->modules_by_name, name);
	if (!entry->value) {
		struct kernel_module *module = arena_alloc(&kernel->modules_by_name.arena, sizeof *module);

		module->name = entry->text;
		*ARRAY_ADD(&kernel->modules) = entry->value = module;
	}
	return &((struct kernel_module *)entry->value)->symbols;
}

static void add_symbol(struct kernel_symbols *kernel, const struct kallsym *from)
{
	struct symtab *table = table_of(kernel, from->module);
	/* Data only shows where code ends, as do these two. */
	bool is_code = ((from->type | ' ') == 't' || (from->type | ' ') == 'w') && !str_is(from->name, "_etext") &&
		       !str_is(from->name, "_einittext");
	const struct symbol *last = table->symbols.count ? &table->symbols.items[table->symbols.count - 1] : NULL;
	bool is_alias_of_stub = last && last->extent.start == from->address &&
				kernel_is_entry_stub((struct symbol_match){ .name = str_of(symtab_name(table, last)),
									    .tag = last->tag });

	kernel->line_count++;
	if (!is_code && !from->module.len && (str_is(from->name, "_etext") || str_is(from->name, "_edata")))
		*(str_is(from->name, "_etext") ? &kernel->text_end : &kernel->data_end) = from->address;
	table->aliases = ALIAS_LAST;
	/* Without privilege every address reads as 0. Names with $ are the assembler's marks. */
	if (from->address && !str_starts(from->name, "$") && table->names.len <= SYMBOL_FILE_LIMIT)
		symtab_add(table, extent_of(from->address, 0), is_code ? from->name : str_of(""))->tag =
			is_alias_of_stub ? TAG_ENTRY_STUB : 0;
}

void kernel_free(struct kernel_symbols *kernel)
{
	for (size_t i = 0; i < kernel->modules.count; i++)
		symtab_free(&kernel->modules.items[i]->symbols);
	free(kernel->modules.items);
	intern_free(&kernel->modules_by_name);
	symtab_free(&kernel->core);
	*kernel = (struct kernel_symbols){ .has_searched = kernel->has_searched,
					   .failure = kernel->failure,
					   .path = kernel->path };
}

void kernel_note_symbol(struct kernel_symbols *kernel, const struct symbol_search *search, const struct kallsym *from)
{
	if (search->kallsyms || kernel->source != KALLSYMS_FROM_RECORDING)
		return;
	add_symbol(kernel, from);
	if (!kernel->is_usable && (kernel->core.symbols.count == 1 || str_equal(from->name, search->kernel.reference)))
		kernel->is_checked = false;
}

/* Returns whether a symbol lies where the kernel's map ended, had the kernel not moved. */
static bool read_symbols(struct kernel_symbols *kernel, const struct symbol_search *search, struct input *in)
{
	bool has_end = false;
	struct kallsym symbol;
	struct str line;

	kernel->is_utf16 = !text_file_start(in);
	for (struct text_file file = { .in = in }; !kernel->is_utf16 && text_file_line(&file, &line);) {
		if (!kallsyms_parse_line(line, &symbol))
			continue;
		add_symbol(kernel, &symbol);
		has_end |= symbol.address == search->kernel.map.end && str_starts(symbol.name, "_e");
	}
	return has_end;
}

/* False, with errno set, if it cannot be opened. */
static bool read_path(struct kernel_symbols *kernel, const struct symbol_search *search, const char *path,
		      bool *has_end)
{
	int fd = file_open_regular(path, NULL);
	struct input in;

	if (fd < 0)
		return false;
	input_from_fd(&in, fd, path, search->diag);
	in.owns_fd = in.hides_progress = true;
	*has_end = read_symbols(kernel, search, &in);
	input_close(&in);
	return true;
}

bool kernel_fits_map(const struct recorded_kernel *recorded, uint64_t text_end, uint64_t data_end, uint64_t shift)
{
	uint64_t end = recorded->map.end - shift;

	/* Where perf knew neither end, the map runs on to the first module or to the end of memory. */
	if (!text_end || recorded->ends_at_module || recorded->map.end - recorded->reference_address > KERNEL_SIZE_MAX)
		return true;
	return end == text_end || end == data_end || end == text_end + -text_end % KERNEL_PAGE;
}

/* NULL if the symbols fit the recording. */
static const char *relocate(struct kernel_symbols *kernel, const struct recorded_kernel *recorded)
{
	const struct symtab *core = &kernel->core;

	if (kernel->is_utf16)
		return "the kallsyms " UTF16_ADVICE;
	if (!kernel->line_count)
		return "the kallsyms has no lines of the form ADDRESS TYPE NAME";
	if (!core->symbols.count)
		return "its kallsyms holds no addresses, as when it is read without privilege";
	if (!recorded->reference_address || !recorded->reference.len)
		return NULL;
	for (size_t i = 0; i < core->symbols.count; i++) {
		const char *name = symtab_name(core, &core->symbols.items[i]);

		if (str_is(recorded->reference, name)) {
			kernel->shift = recorded->reference_address - core->symbols.items[i].extent.start;
			if (kernel->shift % KERNEL_PAGE)
				return "the kallsyms is of another kernel";
			return kernel->source != KALLSYMS_FROM_USER || kernel_fits_map(recorded, kernel->text_end,
										       kernel->data_end, kernel->shift)
				       ? NULL
				       : "the kallsyms is of another build, as its text does not end where the recorded map does";
		}
	}
	return "the kallsyms lacks the symbol, _text or _stext, by which it could be relocated";
}

static const char *read_live(struct kernel_symbols *kernel, const struct symbol_search *search)
{
	const char *failure = search_kernel_doubt(search);
	bool has_end = false;

	if (failure)
		return failure;
	kernel->path = KALLSYMS_PATH;
	if (!read_path(kernel, search, KALLSYMS_PATH, &has_end))
		return open_failure(errno);
	kernel->source = KALLSYMS_FROM_PROC;
	failure = relocate(kernel, &search->kernel);
	/* A rebuilt kernel keeps its release, so without a build id it must not have moved or grown. */
	if (!failure && !search->kernel.id.len && (kernel->shift || !has_end))
		return "the recording has no build id for it, and is of another boot";
	return failure;
}

/* Frees the path, which may be NULL. */
static bool read_copy(struct kernel_symbols *kernel, const struct symbol_search *search, char *path)
{
	bool has_end, fits = path && read_path(kernel, search, path, &has_end) && !relocate(kernel, &search->kernel);

	free(path);
	if (!fits)
		kernel_free(kernel);
	return fits;
}

/* Copies come first, as the kernel is slow to list its symbols. */
static const char *read_unasked(struct kernel_symbols *kernel, const struct symbol_search *search)
{
	struct path_parts parts = { .path = KERNEL_NAME, .found = search->recording, .id = &search->kernel.id };

	kernel->has_searched = true;
	/* `perf record --kcore` makes a directory. */
	if (read_copy(kernel, search, search_path(search, "{found}/kcore_dir/kallsyms", &parts))) {
		kernel->source = KALLSYMS_FROM_USER;
		return NULL;
	}
	if (!search->kernel.reference_address)
		return "the recording does not say where the kernel lay";
	if (!read_copy(kernel, search, search_path(search, "{cache}/kallsyms", &parts)) &&
	    !read_copy(kernel, search, search_path(search, "{archive}/kallsyms", &parts)))
		return read_live(kernel, search);
	kernel->source = KALLSYMS_FROM_CACHE;
	return NULL;
}

static void check(struct kernel_symbols *kernel, const struct symbol_search *search)
{
	bool is_searching = false;
	const char *failure;

	if (search->kallsyms && kernel->source != KALLSYMS_FROM_USER) {
		struct input in;

		side_file_lend(search->kallsyms, &in);
		read_symbols(kernel, search, &in);
		input_close(&in);
		kernel->source = KALLSYMS_FROM_USER;
		kernel->path = search->kallsyms->path;
	}
	if (search->kallsyms || kernel->core.symbols.count)
		failure = relocate(kernel, &search->kernel);
	else if ((is_searching = search->kernel.is_mapped && !kernel->has_searched))
		failure = read_unasked(kernel, search);
	else
		return;
	kernel->failure = failure;
	if (failure && is_searching)
		kernel_free(kernel);
	kernel->is_usable = !failure;
}

bool kernel_load(struct kernel_symbols *kernel, const struct symbol_search *search)
{
	if (!kernel->is_checked)
		check(kernel, search);
	kernel->is_checked = true;
	return kernel->is_usable;
}

/* A function whose end is unknown is given the rest of its page and one more. */
static bool is_near(struct symbol_match match, uint64_t address)
{
	return address / KERNEL_PAGE - match.extent.start / KERNEL_PAGE <= 1;
}

struct symbol_match kernel_find(struct kernel_symbols *kernel, uint64_t address)
{
	struct symbol_match match = symtab_find(&kernel->core, address - kernel->shift);

	if (match.extent.end == UINT64_MAX && !is_near(match, address - kernel->shift))
		match.name = str_of("");
	return symbol_moved(match, kernel->shift);
}

/* The cache keeps the first kallsyms that perf saw of a kernel, and a module may have been rebuilt since. */
static void prefer_live(struct kernel_symbols *kernel, const struct symbol_search *search)
{
	struct kernel_symbols live = { .is_checked = true, .has_searched = true, .is_usable = true };

	if (kernel->source != KALLSYMS_FROM_CACHE)
		return;
	if (read_live(&live, search)) {
		kernel_free(&live);
		kernel->source = KALLSYMS_FROM_CACHE_ALONE;
	} else {
		kernel_free(kernel);
		*kernel = live;
	}
}

static bool is_other_build(struct str name, const struct build_id *id)
{
	char *path = mem_printf("/sys/module/%.*s/notes/.note.gnu.build-id", STR_ARGS(name));
	struct build_id loaded = build_id_in_sysfs(path);

	free(path);
	return id->len && !build_id_equal(id, &loaded);
}

/* UINT64_MAX if there is none. */
static uint64_t first_function(const struct symtab *table)
{
	uint64_t first = UINT64_MAX;

	for (size_t i = 0; i < table->symbols.count; i++)
		if (*symtab_name(table, &table->symbols.items[i]) && table->symbols.items[i].extent.start < first)
			first = table->symbols.items[i].extent.start;
	return first;
}

const char *kernel_find_module(struct kernel_symbols *kernel, const struct symbol_search *search, struct str name,
			       const struct build_id *id, struct extent mapped, struct module_symbols *found)
{
	struct symtab *table;
	uint64_t first, shift;

	prefer_live(kernel, search);
	table = table_of(kernel, name);
	first = first_function(table);
	if (first == UINT64_MAX)
		return "the kallsyms does not list it";
	if (kernel->source == KALLSYMS_FROM_PROC && is_other_build(name, id))
		return "the module that is loaded now is another build";
	/* A module's code begins where it is mapped, though not always with a symbol. */
	shift = mapped.start - first;
	if (shift % KERNEL_PAGE || kernel->source == KALLSYMS_FROM_CACHE_ALONE) {
		if (kernel->shift || !extent_holds(mapped, first))
			return "the kallsyms has it at another place";
		shift = 0;
	}
	*found = (struct module_symbols){ table, shift };
	return NULL;
}

const struct kernel_module *kernel_find_late_module(struct kernel_symbols *kernel, const struct symbol_search *search,
						    uint64_t address, struct symbol_match *match)
{
	struct kernel_module *nearest = NULL;
	struct symbol_match best = { .name = str_of("") };

	prefer_live(kernel, search);
	if (kernel->shift || kernel->source == KALLSYMS_FROM_CACHE_ALONE)
		return NULL;
	for (size_t i = 0; i < kernel->modules.count; i++) {
		struct symbol_match found = symtab_find(&kernel->modules.items[i]->symbols, address);

		if (found.extent.start > best.extent.start) {
			nearest = kernel->modules.items[i];
			best = found;
		}
	}
	/* BPF programs and trampolines come and go, and their KSYMBOL records tell when. */
	if (!nearest || !best.name.len || str_is(nearest->name, "bpf") || str_starts(nearest->name, "__builtin__"))
		return NULL;
	/* Past a module's last function may have lain another module, since unloaded. */
	if (!is_near(best, address) &&
	    (best.extent.end == UINT64_MAX || !symtab_find(&nearest->symbols, best.extent.end).name.len))
		return NULL;
	*match = best;
	return nearest;
}
