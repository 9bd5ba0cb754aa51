/* A unit's part of .debug_line: the header, with the names of the files, before the program. */
#ifndef DWARF_LINE_TABLE_H
#define DWARF_LINE_TABLE_H

#include "dwarf/line_program.h"

/* Never NULL: a table that is missing or damaged knows nothing. */
struct line_table *line_table_of(const struct dwarf_unit *unit);
/* The same for its paths and its program alone, which is less work. */
struct line_table *line_table_header_of(const struct dwarf_unit *unit);
/* It has no opcodes if the header is missing or damaged. */
const struct line_program *line_table_program(const struct line_table *table);
/* The path of a file by its number; empty if there is none. */
struct str line_table_path(struct line_table *table, uint32_t number);

#endif
