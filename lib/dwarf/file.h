/* The files that one binary's debug information is spread over, their sections, and what they share. */
#ifndef DWARF_FILE_H
#define DWARF_FILE_H

#include "base/intern.h"
#include "dwarf/dwarf.h"

enum debug_section {
	DEBUG_INFO,
	DEBUG_ABBREV,
	DEBUG_STR,
	DEBUG_STR_OFFSETS,
	DEBUG_RNGLISTS,
	DEBUG_RANGES,
	DEBUG_ADDR,
	DEBUG_ARANGES,
	DEBUG_LINE,
	DEBUG_LINE_STR,
	DEBUG_CU_INDEX,
	DEBUG_SECTION_COUNT
};

struct dwarf_reader {
	struct dwarf_options options;
	struct extent code; /* from the lowest code section to the highest */
	uint64_t allowance; /* see dwarf_spend() */
	char *problem;
	size_t touched;	   /* see dwarf_touch() */
	uint64_t releases; /* how often the pages were given back */

	/* All that dwarf_reader_free() releases. */
	struct arena arena;
	struct intern paths, function_names;
	ARRAY(struct dwarf_file *) files;
	ARRAY(struct elf *) linked;
	ARRAY(struct interval_index) indexes;
};

/* A file that is looked for once. */
struct linked_file {
	bool is_sought;
	struct dwarf_file *file; /* NULL if it was not found */
};

struct dwarf_file {
	struct dwarf_reader *reader;
	struct elf *elf;
	const char *path; /* for messages; NULL for the binary's own debug information */
	bool is_split;
	struct cursor sections[DEBUG_SECTION_COUNT]; /* `pos` is NULL until one is read */
	struct linked_file supplement, package;

	struct table units, abbreviations, line_tables; /* by their offsets */
	ARRAY(uint64_t) unit_ends;			/* as far as they have been needed */
};

/* For reader.code. */
struct extent dwarf_code_of(const struct elf *elf);
struct dwarf_file *dwarf_file_new(struct dwarf_reader *reader, struct elf *elf);
void dwarf_reader_free(struct dwarf_reader *reader);

/* Moves the items of an ARRAY into the reader's arena, and returns them. */
#define DWARF_KEEP(reader, array) dwarf_keep(reader, (array)->items, (array)->count * sizeof *(array)->items)
void *dwarf_keep(struct dwarf_reader *reader, void *items, size_t size);

/* Makes one of several sections of that name the file's. `from` may be NULL. */
void dwarf_file_load(struct dwarf_file *file, enum debug_section section, const struct elf_section *from);
/* From an offset to the section's end. A section that is missing or unreadable is empty. */
struct cursor dwarf_section(struct dwarf_file *file, enum debug_section section, uint64_t offset);

/* Of these, only a reader's first is kept. */
void dwarf_complain(struct dwarf_reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);
void dwarf_damage(struct dwarf_file *file, enum debug_section section, uint64_t offset, const char *what);

/* Whether a list of `count` items may have another. If not, that is the complaint. */
bool dwarf_has_room(struct dwarf_reader *reader, size_t count);

/*
 * Lists and tables can be shared or can overlap, so a small file could ask for endless time and memory. Each byte of
 * a section allows a few steps of reading. False once they are used up.
 */
bool dwarf_spend(struct dwarf_reader *reader, uint64_t steps);

/*
 * Counts bytes of the mapped files as read. Now and then all their pages are given back, so that a kernel's hundreds of
 * megabytes are never resident at once.
 */
void dwarf_touch(struct dwarf_reader *reader, size_t size);

#endif
