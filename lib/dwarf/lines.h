/*
 * A unit's part of .debug_line (DWARF 5, section 6.2): a header with the names of the files, and a program that gives
 * the file and line of each address. Its rows are not stored: it is run once to note where it can be resumed, and a
 * look-up runs a short stretch again.
 */
#ifndef DWARF_LINES_H
#define DWARF_LINES_H

#include "dwarf/ranges.h"

#define NO_FILE UINT32_MAX

struct source_line {
	uint32_t file, line;
};

struct line_program {
	struct cursor opcodes;
	struct str operand_counts; /* of the standard opcodes, from 1 */
	uint8_t instruction_size, opcode_base, line_range;
	int8_t line_base;

	/* The offsets of the files that it adds to its header's. The caller frees them. */
	ARRAY(uint32_t) defined_files;
	struct range_map by_address;
	const struct line_stretch *stretches;
};

/* Fills the last three members from the others. False on damage; what came before it can be found. */
bool line_program_index(struct line_program *program, struct dwarf_reader *reader);
bool line_program_find(const struct line_program *program, uint64_t address, struct source_line *found);
/* Takes the next sequence from `opcodes`, and gives its first row. False at their end. */
bool line_program_next_start(const struct line_program *program, struct cursor *opcodes, uint64_t *address,
			     struct source_line *source);

/* Never NULL: a table that is missing or damaged knows nothing. */
struct line_table *line_table_of(const struct dwarf_unit *unit);
/* The same for its paths and its program alone, which is less work. */
struct line_table *line_table_header_of(const struct dwarf_unit *unit);
/* It has no opcodes if the header is missing or damaged. */
const struct line_program *line_table_program(const struct line_table *table);
/* The path of a file by its number; empty if there is none. */
struct str line_table_path(struct line_table *table, uint32_t number);

#endif
