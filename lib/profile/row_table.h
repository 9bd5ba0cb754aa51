/* Rows in order, and as a table for people: a layout's columns of figures, then a column for each sort key. */
#ifndef PROFILE_ROW_TABLE_H
#define PROFILE_ROW_TABLE_H

#include "base/sort/sort.h"
#include "line/table_printer.h"
#include "profile/rows.h"

#define FIGURE_COLUMNS_MAX 8

struct row_list {
	struct rows *rows;
	struct keyed *items; /* entries of the rows' tally */
	size_t count;
};

/* The sorts are stable, so a layout begins with this one, and then applies its own from the least important. */
void rows_sort_by_keys(struct row_list list);
void rows_sort_by_counter(struct row_list list, unsigned counter, bool is_descending);

/* A layout's own columns, and what prints a row's cells in them. */
struct figure_columns {
	struct table_column columns[FIGURE_COLUMNS_MAX];
	size_t count;
	void (*print)(const void *context, struct table_printer *printer, const struct row *row);
	const void *context;
};

void row_table_write(struct output *out, struct row_list list, const struct figure_columns *figures);

/* The symbol, or else the address. `room` has 2 * PUT_MAX bytes. */
struct str row_symbol(const struct row *row, char *room);
/* The thread's name if the rows are by that or by its tid, or the process's by its pid; else NULL. */
const struct interned *row_comm(const struct row *row, const struct sort_keys *keys);

#endif
