/*
 * The program that gives the file and line of each address (DWARF 5, section 6.2). Its rows are not stored: it is run
 * once to note where it can be resumed, and a look-up runs a short stretch again.
 */
#ifndef DWARF_LINE_PROGRAM_H
#define DWARF_LINE_PROGRAM_H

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

#endif
