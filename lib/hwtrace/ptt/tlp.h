/* The words of a PCIe TLP header, in its non-flit encoding, to the fields of a TLP record. */
#ifndef HWTRACE_PTT_TLP_H
#define HWTRACE_PTT_TLP_H

#include "hwtrace/ptt/layout.h"

struct tlp_header {
	uint32_t words[HEADER_WORDS];
	unsigned word_count; /* 3 if a log gave no more */
	bool is_packed;	     /* the first word is that of a 4DW entry */
	bool is_pattern1;
};

/* What a record points to. */
struct tlp_store {
	uint64_t wanted; /* fields; others may be left out */
	char words[HEADER_WORDS * 9 + PUT_MAX];
	char extra[10 * 16 + PUT_MAX];
};

/* Fmt and Type. A 4DW entry has only the low two bits of Fmt. */
static inline unsigned tlp_first_byte(const struct tlp_header *header)
{
	return header->words[0] >> (header->is_packed ? 25 : 24);
}

static inline unsigned tlp_raw_length(const struct tlp_header *header)
{
	return header->words[0] >> (header->is_packed ? 11 : 0) & 0x3ff;
}

void tlp_describe(const struct tlp_header *header, struct tlp_store *store, struct record *record);
void tlp_describe_prefix(uint32_t prefix, struct record *record);
/* Whether it keeps the rules of PCIe that small integers, text and random bytes tend to break. */
bool tlp_is_plausible(const struct tlp_header *header);

#endif
