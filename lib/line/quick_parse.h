/*
 * The hot path of reading lines: one pass over what is spelt just as the writer spells it. It stops before anything
 * else, which the general parser then reads or refuses. The line must lie in an input's buffer, as it looks past the
 * end.
 */
#ifndef LINE_QUICK_PARSE_H
#define LINE_QUICK_PARSE_H

#include "line/record.h"

/* What the last line of a kind had, which the next is expected to have too. Begin with `kind` and zeros. */
struct line_habit {
	const struct kind *kind;
	uint8_t skipped[FIELDS_MAX]; /* how many fields were absent from that one on */
	uint8_t word[FIELDS_MAX];
};

/* Begins the record, and takes the five columns from the line. False if they are not usual ones of that kind. */
bool quick_parse_columns(const struct kind *kind, struct span *line, struct record *r);
/* Takes fields from the line for as long as they come in the table's order. Returns the index after the last. */
size_t quick_parse_fields(struct line_habit *habit, struct span *line, struct record *r, char **store);

#endif
