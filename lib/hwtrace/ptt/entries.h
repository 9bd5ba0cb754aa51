/* PTT streams to TLP records, or to perf's dump. An entry has four or eight little-endian words. */
#ifndef HWTRACE_PTT_ENTRIES_H
#define HWTRACE_PTT_ENTRIES_H

#include "base/output.h"
#include "hwtrace/ptt/tlp.h"
#include "hwtrace/streams.h"

enum { ENTRY_4DW = 16, ENTRY_8DW = 32 };
/* The words of an 8DW entry. */
enum { WORD_MARKER, WORD_PREFIX, WORD_DW0, WORD_RESERVED = 6, WORD_TIME };

#define PATTERN_UNSET (-1)

struct ptt_entry {
	const uint8_t *bytes;
	uint64_t offset; /* in its buffer */
	struct tlp_header header;
};

static inline uint32_t entry_word(const uint8_t *bytes, size_t word)
{
	return load32(bytes + 4 * word, false);
}

/* In dump.c: the entry's lines, as `perf report -D` prints them. */
void ptt_dump_entry(struct output *out, const struct ptt_entry *entry);

/* The context of ptt_entry_reader. */
struct ptt_reader {
	const struct hwtrace *trace;
	size_t forced_size;				    /* or 0 */
	int forced_pattern;				    /* or PATTERN_UNSET */
	struct output *dump;				    /* if not NULL, gets every entry, and no records are made */
	void (*take)(void *context, struct record *record); /* for TLP records, to which it may add */
	void *context;
	struct tlp_store store;

	bool is_interrupted; /* set where the trace breaks off, for the caller to clear */
	bool is_pattern1, recording_says_8dw;
	uint64_t index; /* of the next entry, among empty and damaged ones too */
	uint64_t empty_count;
};

extern const struct trace_format ptt_format;
extern const struct trace_decoder ptt_entry_reader;

/* Takes any record. */
void ptt_reader_note(struct ptt_reader *reader, const struct record *record);
/* Warns of empty entries. */
void ptt_reader_finish(const struct ptt_reader *reader);

#endif
