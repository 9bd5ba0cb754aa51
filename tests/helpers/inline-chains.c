/*
 * Prints the chain of inlined functions at each hexadecimal address of standard input, a frame to a line:
 * address, depth from the innermost, function, file and line, separated by tabs.
 *   inline-chains [--no-functions | --no-lines] FILE [OTHER]...
 * The other files are the candidates for whatever the debug information refers to; so are a .dwo's own path and name.
 */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/file.h"
#include "dwarf/dwarf.h"

struct others {
	char **paths;
	size_t count;
};

static char *candidate(void *context, const struct dwarf_link *link, size_t n)
{
	const struct others *others = context;

	if (n < others->count)
		return mem_printf("%s", others->paths[n]);
	return n == others->count && *link->name ? mem_printf("%s", link->name) : NULL;
}

static void print_text(struct span text)
{
	fwrite(text.len ? text.data : "-", 1, text.len ? text.len : 1, stdout);
	putchar('\t');
}

static void print_chains(struct dwarf *dwarf)
{
	clearerr(stdin);
	for (char line[64]; fgets(line, sizeof line, stdin);) {
		uint64_t address = strtoull(line, NULL, 16);
		const struct dwarf_frame *chain;
		size_t count = dwarf_find(dwarf, address, &chain);

		for (size_t i = 0; i < count; i++) {
			printf("0x%" PRIx64 "\t%zu\t", address, i);
			print_text(chain[i].function);
			print_text(chain[i].file);
			printf("%" PRIu32 "\n", chain[i].line);
		}
	}
}

int main(int argc, char **argv)
{
	struct others others;
	struct dwarf_options options = { true, true, candidate, &others };
	struct diag diag;
	struct elf elf;
	uint64_t size;
	int fd, at = 1;

	diag_init(&diag, "inline-chains");
	if (at < argc && argv[at][0] == '-') {
		options.wants_functions = strcmp(argv[at], "--no-functions");
		options.wants_lines = strcmp(argv[at++], "--no-lines");
	}
	fd = at < argc ? file_open_regular(argv[at], &size) : -1;
	if (fd < 0)
		diag_usage("which file?");
	others = (struct others){ argv + at + 1, (size_t)(argc - at - 1) };
	if (elf_open(&elf, fd, size) && dwarf_is_in(&elf)) {
		struct dwarf *dwarf = dwarf_open(&elf, &options);

		print_chains(dwarf);
		if (dwarf_problem(dwarf))
			diag_damage(&diag, NO_OFFSET, "%s", dwarf_problem(dwarf));
		dwarf_close(dwarf);
	} else {
		diag_damage(&diag, NO_OFFSET, "no debug information");
	}
	elf_close(&elf);
	close(fd);
	return diag_finish(&diag);
}
