#include "symbol/kernel.h"

#include <errno.h>

#include "base/file.h"
#include "symbol/found_file.h"
#include "symbol/text_file.h"

#define KERNEL_SIZE_MAX (256 * MIB)

static void forget_symbols(struct kernel_symbols *kernel)
{
	kallsyms_table_free(&kernel->list);
	*kernel = (struct kernel_symbols){ .has_searched = kernel->has_searched,
					   .failure = kernel->failure,
					   .path = kernel->path };
}

void kernel_end_recording(struct kernel_symbols *kernel, const struct symbol_search *search)
{
	struct kallsyms_table *dropped = kernel->list.path ? search->last_kallsyms : &kernel->list;

	kallsyms_table_free(dropped);
	*dropped = kernel->list;
}

void kernel_note_symbol(struct kernel_symbols *kernel, const struct symbol_search *search, const struct kallsym *from)
{
	if (search->kallsyms || kernel->source != KALLSYMS_FROM_RECORDING)
		return;
	kallsyms_table_add(&kernel->list, from, search->names_data);
	if (!kernel->is_usable &&
	    (kernel->list.core.symbols.count == 1 || str_equal(from->name, search->kernel.reference)))
		kernel->is_checked = false;
}

static bool reuse_last(struct kernel_symbols *kernel, const struct symbol_search *search, const char *path)
{
	struct kallsyms_table *last = search->last_kallsyms;

	if (!last->path || strcmp(last->path, path))
		return false;
	kernel->list = *last;
	*last = (struct kallsyms_table){ 0 };
	return true;
}

/* False, with errno set, if it cannot be opened. */
static bool read_path(struct kernel_symbols *kernel, const struct symbol_search *search, const char *path)
{
	struct input in;
	int fd;

	kallsyms_table_free(&kernel->list);
	if (reuse_last(kernel, search, path))
		return true;
	if ((fd = file_open_regular(path, NULL)) < 0)
		return false;
	kallsyms_table_free(search->last_kallsyms);
	input_from_fd(&in, fd, path, search->diag);
	in.owns_fd = in.hides_progress = true;
	kallsyms_table_read(&kernel->list, &in, path, search->names_data);
	input_close(&in);
	return true;
}

bool kernel_fits_map(const struct recorded_kernel *recorded, uint64_t text_end, uint64_t data_end, uint64_t shift)
{
	uint64_t end = recorded->map.end - shift;

	/* Where perf knew neither end, the map runs on to the first module or to the end of memory. */
	if (!text_end || recorded->ends_at_module || recorded->map.end - recorded->reference_address > KERNEL_SIZE_MAX)
		return true;
	/* A kallsyms that was cut down to its functions cannot show the end of the data, far past the text. */
	if (!data_end && end > text_end && end - text_end > (recorded->map.end - recorded->reference_address) / 8)
		return true;
	return end == text_end || end == data_end || end == text_end + -text_end % KERNEL_PAGE;
}

void recorded_kernel_note_map(struct recorded_kernel *kernel, struct str path, struct extent map, uint64_t pgoff,
			      const struct build_id *id)
{
	kernel->is_mapped = true;
	kernel->map = map;
	kernel->reference = str_from(path, strlen(KERNEL_NAME));
	kernel->reference_address = pgoff;
	if (id->len)
		kernel->id = *id;
	/* `perf inject --mmap2-buildids` drops both. */
	if (id->len && !kernel->reference.len && !pgoff) {
		kernel->reference = str_of("_text");
		kernel->reference_address = map.start;
	}
}

void recorded_kernel_note_module(struct recorded_kernel *kernel, struct extent map)
{
	kernel->ends_at_module |= map.start - kernel->map.end < KERNEL_PAGE;
}

const char *kernel_find_shift(const struct recorded_kernel *recorded, uint64_t reference, uint64_t text_end,
			      uint64_t data_end, uint64_t *shift)
{
	*shift = recorded->reference_address - reference;
	if (*shift % KERNEL_PAGE)
		return "the kallsyms is of another kernel";
	return kernel_fits_map(recorded, text_end, data_end, *shift)
		       ? NULL
		       : "the kallsyms is of another build, as its text does not end where the recorded map does";
}

static uint64_t mark_of(const struct kernel_symbols *kernel, const char *name)
{
	return kallsyms_table_address(&kernel->list, str_of(name));
}

static bool has_end_at(const struct kernel_symbols *kernel, uint64_t address)
{
	return address == mark_of(kernel, "_etext") || address == mark_of(kernel, "_edata") ||
	       address == mark_of(kernel, "_end");
}

/* NULL if the symbols fit the recording. */
static const char *relocate(struct kernel_symbols *kernel, const struct recorded_kernel *recorded)
{
	uint64_t reference = kallsyms_table_address(&kernel->list, recorded->reference);

	if (kernel->list.is_utf16)
		return "the kallsyms " UTF16_ADVICE;
	if (!kernel->list.line_count)
		return "the kallsyms has no lines of the form ADDRESS TYPE NAME";
	if (!kernel->list.core.symbols.count)
		return "its kallsyms holds no addresses, as when it is read without privilege";
	if (!recorded->reference_address || !recorded->reference.len)
		return NULL;
	if (!reference)
		return "the kallsyms lacks the symbol, _text or _stext, by which it could be relocated";
	/* What was found by its build id, or is the running kernel's, need not show that it is of the same build. */
	return kernel_find_shift(recorded, reference,
				 kernel->source == KALLSYMS_FROM_USER ? mark_of(kernel, "_etext") : 0,
				 mark_of(kernel, "_edata"), &kernel->shift);
}

static const char *read_live(struct kernel_symbols *kernel, const struct symbol_search *search)
{
	const char *failure = search_kernel_doubt(search);

	if (failure)
		return failure;
	kernel->path = KALLSYMS_PATH;
	if (!read_path(kernel, search, KALLSYMS_PATH))
		return open_failure(errno);
	kernel->source = KALLSYMS_FROM_PROC;
	failure = relocate(kernel, &search->kernel);
	/* A rebuilt kernel keeps its release, so without a build id it must not have moved or grown. */
	if (!failure && !search->kernel.id.len && (kernel->shift || !has_end_at(kernel, search->kernel.map.end)))
		return "the recording has no build id for it, and is of another boot";
	return failure;
}

/* Frees the path, which may be NULL. */
static bool read_copy(struct kernel_symbols *kernel, const struct symbol_search *search, char *path)
{
	bool fits = path && read_path(kernel, search, path) && !relocate(kernel, &search->kernel);

	free(path);
	if (!fits)
		forget_symbols(kernel);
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

		if (!reuse_last(kernel, search, search->kallsyms->path)) {
			side_file_lend(search->kallsyms, &in);
			kallsyms_table_read(&kernel->list, &in, search->kallsyms->path, search->names_data);
			input_close(&in);
		}
		kernel->source = KALLSYMS_FROM_USER;
		kernel->path = search->kallsyms->path;
	}
	if (search->kallsyms || kernel->list.core.symbols.count)
		failure = relocate(kernel, &search->kernel);
	else if ((is_searching = search->kernel.is_mapped && !kernel->has_searched))
		failure = read_unasked(kernel, search);
	else
		return;
	kernel->failure = failure;
	if (failure && is_searching)
		forget_symbols(kernel);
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
	struct symbol_match match = symtab_find(&kernel->list.core, address - kernel->shift);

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
		forget_symbols(&live);
		kernel->source = KALLSYMS_FROM_CACHE_ALONE;
	} else {
		forget_symbols(kernel);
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

	FOR_EACH (symbol, table->symbols.items, table->symbols.count)
		if (*symtab_name(table, symbol))
			first = u64_min(first, symbol->extent.start);
	return first;
}

const char *kernel_find_module(struct kernel_symbols *kernel, const struct symbol_search *search, struct str name,
			       const struct build_id *id, struct extent mapped, struct module_symbols *found)
{
	struct symtab *table;
	uint64_t first, shift;

	prefer_live(kernel, search);
	table = kallsyms_table_module(&kernel->list, name);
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
	for (size_t i = 0; i < kernel->list.modules.count; i++) {
		struct symbol_match found = symtab_find(&kernel->list.modules.items[i]->symbols, address);

		if (found.extent.start > best.extent.start) {
			nearest = kernel->list.modules.items[i];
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
