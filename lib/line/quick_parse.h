/*
 * The hot path of reading lines: one pass over what is spelt just as the writer spells it. It stops before anything
 * else, which the general parser then reads or refuses. It is given a line in an input's buffer, or all that is
 * buffered, and finds the line's end by itself. It looks past the end of the text. Without it, the benchmark's
 * rows that read lines, such as `perfsplit | ccname --fold`, take two to three times as long.
 */
#ifndef LINE_QUICK_PARSE_H
#define LINE_QUICK_PARSE_H

#include "line/record.h"

/* What the last line of a kind had, which the next is expected to have too. Begin with `kind` and zeros. */
struct kind_history {
	const struct kind *kind;
	uint8_t skipped[FIELDS_MAX]; /* how many fields were absent from that one on */
	uint8_t word[FIELDS_MAX];
};

/* A part of a line: its kind and time, its three ids, or a field with its key. */
struct segment {
	uint32_t len;
	uint32_t match_len; /* the same text for this long means the same value; UINT32_MAX if the value did not last */
	uint8_t field;
};

/* Most of a line repeats the one before it, whose values are still in the record. */
struct last_line {
	const char *text; /* set it to NULL if the line has moved, or the record has changed */
	uint64_t present;
	struct segment head, ids, fields[FIELDS_MAX];
	size_t field_count;
};

/*
 * Fills the record from the five columns, and from fields for as long as they come in the table's order. Returns
 * where it stopped, or NULL if the columns are not usual ones of the history's kind.
 */
const char *quick_parse(struct kind_history *history, struct last_line *last, struct str text, struct record *r,
			char **store);

#endif
