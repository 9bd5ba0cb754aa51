/*
 * Looks up addresses with one of the readers of lib/symbol, and prints a line for each: the name and the distance
 * from its start, separated by tabs. What is unknown is a dash.
 *   look-up go FILE [QUERIES]        each query is an address; FILE:LINE is printed as well
 *   look-up jitdump FILE [QUERIES]   each query is an address and maybe a time; the file is read on before each
 */
#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "symbol/gopclntab.h"
#include "symbol/jitdump.h"

static void print_symbol(struct output *out, struct symbol_match symbol, uint64_t address)
{
	if (symbol.name.len)
		output_printf(out, "%.*s\t%" PRIu64, (int)symbol.name.len, symbol.name.data,
			      address - symbol.extent.start);
	else
		output_printf(out, "-\t-");
}

static bool next_query(struct input *queries, uint64_t *address, uint64_t *time)
{
	struct str line;

	if (!input_line(queries, &line) || !parse_hex(str_word(&line), address))
		return false;
	if (!parse_time(str_word(&line), time))
		*time = JITDUMP_ANY_TIME;
	return true;
}

static void look_up_go(const char *path, struct input *queries, struct output *out)
{
	struct buffer image = { 0 };
	struct gopclntab table;
	struct elf elf;

	if (!file_load(path, SYMBOL_FILE_LIMIT, &image))
		diag_fatal("cannot read %s", path);
	if (!elf_open_image(&elf, image)) {
		diag_damage(queries->diag, NO_OFFSET, "no ELF file");
		return;
	}
	if (!gopclntab_open(&table, &elf))
		diag_damage(queries->diag, NO_OFFSET, "no table");
	for (uint64_t address, time; next_query(queries, &address, &time);) {
		struct go_line place = gopclntab_line(&table, address);

		print_symbol(out, gopclntab_symbol(&table, address), address);
		if (place.file.len)
			output_printf(out, "\t%.*s:%" PRIu32 "\n", (int)place.file.len, place.file.data, place.line);
		else
			output_printf(out, "\t-\n");
	}
	elf_close(&elf);
}

static void look_up_jitdump(const char *path, struct input *queries, struct output *out)
{
	struct jitdump dump = { 0 };

	for (uint64_t address, time; next_query(queries, &address, &time);) {
		struct jitdump_match match;
		struct input in;

		if (!input_open(&in, path, queries->diag))
			diag_fatal("cannot read %s", path);
		jitdump_read(&dump, &in);
		input_close(&in);
		match = jitdump_find(&dump, address, time);
		if (time != JITDUMP_ANY_TIME && !extent_holds(match.times, time))
			abort();
		print_symbol(out, match.symbol, address);
		output_printf(out, "%s\n", match.is_ambiguous ? "\tambiguous" : "");
	}
	if (dump.problem)
		diag_damage(queries->diag, dump.read_to, "%s", dump.problem);
	jitdump_free(&dump);
}

int main(int argc, char **argv)
{
	struct input queries;
	struct output out;
	struct diag diag;

	diag_init(&diag, "look-up");
	if (argc < 3 || (strcmp(argv[1], "go") && strcmp(argv[1], "jitdump")))
		diag_usage("which reader, and which file?");
	if (argc == 3)
		input_from_fd(&queries, STDIN_FILENO, "standard input", &diag);
	else if (!input_open(&queries, argv[3], &diag))
		diag_fatal("cannot read %s", argv[3]);
	output_init(&out, STDOUT_FILENO, "the output");
	queries.flush_first = &out;
	(strcmp(argv[1], "go") ? look_up_jitdump : look_up_go)(argv[2], &queries, &out);
	output_finish(&out);
	input_close(&queries);
	return diag_finish(&diag);
}
