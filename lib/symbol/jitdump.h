/*
 * The jit-PID.dump in which a runtime logs the code that it loads and moves, each with its time.
 * The format is that of tools/perf/Documentation/jitdump-specification.txt in Linux.
 */
#ifndef SYMBOL_JITDUMP_H
#define SYMBOL_JITDUMP_H

#include "base/input.h"
#include "base/table.h"
#include "symbol/symtab.h"

#define JITDUMP_HEADER_SIZE 40
#define JITDUMP_RECORD_HEADER_SIZE 16
/* A load or a move begins with pid, tid, and the address of a copy of the code. */
#define JITDUMP_UNUSED_FIELDS_SIZE 16
/* For a sample that has no time, or whose clock is not CLOCK_MONOTONIC. */
#define JITDUMP_ANY_TIME UINT64_MAX

/* Where in the file the records of a function are; 0 for one that it lacks. */
struct jitdump_records {
	uint64_t load, lines, unwinding;
};

/* All zeros is one of which nothing has been read. */
struct jitdump {
	const char *problem; /* why reading has stopped for good, at `read_to`; what came before still holds */
	uint64_t read_to;
	bool has_counter_times; /* in ticks of the CPU's counter, so that look-ups take no account of time */

	uint8_t header[JITDUMP_HEADER_SIZE];
	bool big;
	struct jitdump_records pending; /* those that have come for the next load */
	ARRAY(struct jitdump_code) codes;
	struct buffer names;
	struct table pages; /* from a page's number to the history of its code */
	size_t event_count;
};

struct jitdump_match {
	struct symbol_match symbol; /* the name lasts until the next read */
	struct extent times;	    /* in which the answer is the same, as far as the file has been read */
	struct jitdump_records records;
	bool is_ambiguous; /* there is no name because several functions were there, and time cannot tell */
};

/* Whether a mapped file's name is that of a jitdump. */
bool is_jitdump_path(struct str path);
/* Reads the whole records that have been added to a seekable input, or all again if it is another file by now. */
void jitdump_read(struct jitdump *dump, struct input *in);
/* The code that was at an address at a time, in nanoseconds of CLOCK_MONOTONIC. */
struct jitdump_match jitdump_find(const struct jitdump *dump, uint64_t address, uint64_t time);
void jitdump_free(struct jitdump *dump);

#endif
