/*
 * Prints the chain of inlined functions at each hexadecimal address of standard input, a frame to a line:
 * address, depth from the innermost, function, file and line, separated by tabs.
 *   inline-chains [--sweep | --sample] [--no-functions] [--no-lines] FILE [OTHER]...
 * With --sweep the addresses are those of the code's first 2 KiB, and with --sample a few of them. The other files are
 * the candidates for whatever the debug information refers to.
 */
#include <stdio.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/file.h"
#include "dwarf/dwarf.h"

#define SWEEP_MAX (2 * KIB)
#define SAMPLE_STEP 13

struct others {
	char **paths;
	size_t count;
};

static char *candidate(void *context, const struct dwarf_link *link, size_t n)
{
	const struct others *others = context;

	(void)link;
	return n < others->count ? mem_printf("%s", others->paths[n]) : NULL;
}

static void print_text(struct str text)
{
	fwrite(text.len ? text.data : "-", 1, text.len ? text.len : 1, stdout);
	putchar('\t');
}

static void print_chain(struct dwarf *dwarf, uint64_t address)
{
	const struct dwarf_frame *chain;
	size_t count = dwarf_find(dwarf, address, &chain);

	for (size_t i = 0; i < count; i++) {
		printf("0x%" PRIx64 "\t%zu\t", address, i);
		print_text(chain[i].function ? chain[i].function->name : str_of(""));
		print_text(chain[i].file);
		printf("%" PRIu32 "\n", chain[i].line);
	}
}

static void sweep(struct dwarf *dwarf, const struct elf *elf, size_t step)
{
	size_t left = SWEEP_MAX;

	for (size_t i = 0; i < elf->sections.count; i++) {
		const struct elf_section *section = &elf->sections.items[i];

		for (uint64_t at = 0; (section->flags & ELF_SECTION_IS_CODE) && at < section->size && left;
		     at++, left--)
			if (at % step == 0)
				print_chain(dwarf, section->address + at);
	}
}

static void print_chains(struct elf *elf, const struct dwarf_options *options, size_t step, struct diag *diag)
{
	struct dwarf *dwarf = dwarf_open(elf, options);

	if (step)
		sweep(dwarf, elf, step);
	for (char line[64]; !step && fgets(line, sizeof line, stdin);)
		print_chain(dwarf, strtoull(line, NULL, 16));
	if (dwarf_problem(dwarf))
		diag_damage(diag, NO_OFFSET, "%s", dwarf_problem(dwarf));
	dwarf_close(dwarf);
}

int main(int argc, char **argv)
{
	struct others others;
	struct dwarf_options options = { .wants_functions = true,
					 .wants_lines = true,
					 .candidate = candidate,
					 .context = &others,
					 .wants_scopes = true };
	size_t step = 0;
	struct diag diag;
	struct elf elf;
	uint64_t size;
	int fd, at = 1;

	diag_init(&diag, "inline-chains");
	for (; at < argc && argv[at][0] == '-'; at++) {
		if (!strcmp(argv[at], "--sweep"))
			step = 1;
		if (!strcmp(argv[at], "--sample"))
			step = SAMPLE_STEP;
		options.wants_functions &= strcmp(argv[at], "--no-functions") != 0;
		options.wants_lines &= strcmp(argv[at], "--no-lines") != 0;
	}
	options.wants_definitions = options.wants_lines;
	fd = at < argc ? file_open_regular(argv[at], &size) : -1;
	if (fd < 0)
		diag_usage("which file?");
	others = (struct others){ argv + at + 1, (size_t)(argc - at - 1) };
	if (elf_open(&elf, fd, size) && dwarf_is_in(&elf))
		print_chains(&elf, &options, step, &diag);
	else
		diag_damage(&diag, NO_OFFSET, "no debug information");
	elf_close(&elf);
	close(fd);
	return diag_finish(&diag);
}
