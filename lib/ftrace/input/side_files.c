#include "ftrace/input/side_files.h"

#include <dirent.h>
#include <sys/stat.h>

#include "symbol/text_file.h"
#include "tracefmt/metadata.h"

#define CONSTANTS_SIZE_MAX (64 * MIB)
#define CPU_DATA_SIZE_MAX MIB
/* Fewer may all be those of modules. */
#define TELLING_STRINGS 16

/* The addresses in a kallsyms that tell whether it fits a recording; 0 where it lacks one. */
struct landmarks {
	uint64_t reference, text_end, data_end, constants_start, constants_end;
	bool has_lines, has_addresses;
};

static struct landmarks find_landmarks(struct str text, struct str reference)
{
	struct landmarks found = { 0 };
	const struct {
		struct str name;
		uint64_t *address;
	} sought[] = { { reference, &found.reference },
		       { str_of("_etext"), &found.text_end },
		       { str_of("_edata"), &found.data_end },
		       { str_of("__start_rodata"), &found.constants_start },
		       { str_of("__end_rodata"), &found.constants_end } };

	while (text.len) {
		struct kallsym symbol;

		if (!kallsyms_parse_line(str_split(&text, '\n'), &symbol))
			continue;
		found.has_lines = true;
		found.has_addresses |= symbol.address;
		for (size_t i = 0; i < COUNT_OF(sought) && !symbol.module.len; i++)
			if (!*sought[i].address && str_equal(symbol.name, sought[i].name))
				*sought[i].address = symbol.address;
	}
	return found;
}

/* The strings of printk_formats lie among the kernel's constants, which follow its text. */
static bool holds_some_string(const struct traced_kernel *kernel, const struct landmarks *marks)
{
	struct extent constants = { marks->constants_start, marks->constants_end };

	if (!constants.start || !constants.end)
		constants = extent_of(kernel->long_size == 8 ? marks->text_end : 0, CONSTANTS_SIZE_MAX);
	for (size_t i = 0; i < kernel->strings.size; i++)
		if (kernel->strings.slots[i].value && extent_holds(constants, kernel->strings.slots[i].key))
			return true;
	return !constants.start || kernel->strings.count < TELLING_STRINGS;
}

/* NULL if it fits. */
static const char *place_symbols(struct ftrace_recording *recording, struct str text, uint64_t *shift)
{
	const struct recorded_kernel *place = &recording->place;
	struct landmarks marks;

	if (recording->load_own_symbols)
		recording->load_own_symbols(recording->own_symbols_context);
	marks = find_landmarks(text, place->reference);
	if (!marks.has_addresses)
		return marks.has_lines ? "it has no symbol with an address; kptr_restrict may hide them"
		       : text.len      ? "it has no line of the form of /proc/kallsyms"
				       : "it is empty";
	if (marks.reference && place->reference_address)
		return kernel_find_shift(place, marks.reference, marks.text_end, marks.data_end, shift);
	if (marks.text_end && place->reference_address > marks.text_end)
		return "it is of another boot or kernel, as the recording's functions do not lie in it";
	return holds_some_string(&recording->catalog.kernel, &marks)
		       ? NULL
		       : "it is of another boot or kernel, as the recording's strings do not lie in it";
}

struct shifter {
	const struct sink *next;
	uint64_t shift;
};

/* Each boot loads the modules elsewhere, and small values are offsets into each CPU's own data. */
static void shift_symbol(void *context, const struct record *symbol)
{
	const struct shifter *shifter = context;
	uint64_t address = record_number(symbol, KALLSYMS_ADDR, 0);
	struct record moved = *symbol;

	record_set(&moved, KALLSYMS_ADDR, address + (address < CPU_DATA_SIZE_MAX ? 0 : shifter->shift));
	if (!record_has(symbol, KALLSYMS_MODULE))
		sink_put(shifter->next, &moved);
}

static void read_symbols(struct ftrace_recording *recording, struct input *in)
{
	struct shifter shifter = { .next = &recording->metadata };
	struct buffer text = { 0 };
	const char *misfit = input_is_utf16(in) ? "it " UTF16_ADVICE : NULL;
	struct str line;

	for (struct text_file file = { .in = in }; !misfit && text_file_line(&file, &line);) {
		buffer_add(&text, line.data, line.len);
		buffer_add(&text, "\n", 1);
		misfit = text.len > KERNEL_SYMBOLS_LIMIT ? "it is past the limit of 256 MiB" : NULL;
	}
	misfit = misfit ? misfit : place_symbols(recording, buffer_str(&text), &shifter.shift);
	recording->only_places_kernel = false;
	if (misfit)
		diag_warn(in->diag, "--kallsyms %s is not used: %s", in->name, misfit);
	if (misfit && recording->load_own_symbols)
		recording->load_own_symbols(recording->own_symbols_context);
	if (!misfit)
		tracing_emit_table(PART_KALLSYMS, buffer_str(&text),
				   shifter.shift ? &(struct sink){ .take = shift_symbol, .context = &shifter }
						 : &recording->metadata);
	recording->only_places_kernel = true;
	free(text.data);
}

static void load_symbols(void *context)
{
	struct opened_recording *opened = context;
	struct input in;

	opened->files->kallsyms.has_several_readers = opened->files->has_several_readers;
	side_file_lend(&opened->files->kallsyms, &in);
	input_unpack(&in);
	read_symbols(&opened->recording, &in);
	input_close(&in);
}

static void read_btf(struct catalog *catalog, struct input *in, const char *name)
{
	in->hides_progress = true;
	input_unpack(in);
	btf_set_read(&catalog->btf, in, name, catalog->diag);
	input_close(in);
}

static mode_t mode_of(const char *path)
{
	struct stat status;

	return stat(path, &status) ? 0 : status.st_mode;
}

static void read_btf_directory(struct catalog *catalog, const char *directory)
{
	struct dirent **entries = NULL;
	int count = scandir(directory, &entries, NULL, alphasort);
	size_t before = catalog->btf.files.count;

	if (count < 0)
		diag_system(catalog->diag, "cannot list %s", directory);
	for (int i = 0; i < count; i++) {
		char *path = mem_printf("%s/%s", directory, entries[i]->d_name);
		struct input in;

		if (entries[i]->d_name[0] != '.' && S_ISREG(mode_of(path))) {
			if (input_open(&in, path, catalog->diag))
				read_btf(catalog, &in, path);
			else
				diag_system(catalog->diag, "cannot open %s", path);
		}
		free(path);
		free(entries[i]);
	}
	free(entries);
	if (catalog->btf.files.count == before)
		diag_warn(catalog->diag, "no BTF was read from the directory %s", directory);
}

static void load_btf(void *context)
{
	struct opened_recording *opened = context;
	struct catalog *catalog = &opened->recording.catalog;

	for (struct side_file *file = opened->files->btf; file->path; file++) {
		struct input in;

		file->has_several_readers = opened->files->has_several_readers;
		if (file->whole.fd < 0) {
			read_btf_directory(catalog, file->path);
		} else {
			side_file_lend(file, &in);
			read_btf(catalog, &in, file->whole.name);
		}
	}
}

void side_files_offer(struct side_files *files, struct opened_recording *opened)
{
	struct catalog *catalog = &opened->recording.catalog;

	opened->files = files;
	catalog->users_btf = (struct btf_offer){ load_btf, opened };
	if (!files->kallsyms.path)
		return;
	catalog->kernel.symbols.load = load_symbols;
	catalog->kernel.symbols.context = opened;
	catalog->keeps_symbols = opened->recording.only_places_kernel = true;
}

void side_files_open(struct side_files *files, const char *kallsyms, const struct options *options, size_t btf_option,
		     struct diag *diag)
{
	struct side_file *file = files->btf = mem_zeroed(options->occurrence_count + 1, sizeof *file);

	side_file_open(&files->kallsyms, kallsyms, diag);
	FOR_EACH (given, options->occurrences, options->occurrence_count) {
		if (given->option != btf_option)
			continue;
		side_file_open(file, S_ISDIR(mode_of(given->value)) ? NULL : given->value, diag);
		file++->path = given->value;
	}
}

void side_files_close(struct side_files *files)
{
	side_file_close(&files->kallsyms);
	for (struct side_file *file = files->btf; file->path; file++)
		side_file_close(file);
	free(files->btf);
}
