/* Tables for people, a cell at a time from left to right. A row ends after its last column. */
#ifndef LINE_TABLE_PRINTER_H
#define LINE_TABLE_PRINTER_H

#include "base/output.h"

struct table_column {
	const char *heading;
	size_t width; /* in characters; a longer cell pushes only its own row out of line */
	bool is_left_aligned;
};

struct table_printer {
	struct output *out;
	const struct table_column *columns;
	size_t count;
	size_t indent, gap;	       /* blanks before the first column, and between columns */
	size_t next;		       /* the column to be filled; 0 at first */
	struct table_column *measured; /* the columns again, if printing widens them; else NULL */
	size_t width_max;
};

/* From now on each column is widened to its heading, and to each cell of up to `width_max` characters. */
void table_measure(struct table_printer *table, struct table_column *columns, size_t width_max);
/* `mark` takes the place of the indent. */
void table_print_heading(struct table_printer *table, const char *mark);
/* Escapes the text, and returns the characters that it took. */
size_t table_print_text(struct table_printer *table, struct str text);
void table_print_number(struct table_printer *table, uint64_t number);
/* With three decimals. */
void table_print_microseconds(struct table_printer *table, uint64_t nanoseconds);
/* In hundredths, and with a percent sign. */
void table_print_percent(struct table_printer *table, uint64_t hundredths);
/* As a percentage, or "-" if the whole is 0. Integers, so that every machine rounds alike. */
void table_print_share(struct table_printer *table, uint64_t part, uint64_t whole);

#endif
