/* The words of a PCIe TLP header to the fields of a TLP record. */
#ifndef HWTRACE_PTT_TLP_H
#define HWTRACE_PTT_TLP_H

#include "hwtrace/ptt/layout.h"

struct tlp_header {
	uint32_t words[FLIT_WORDS_MAX]; /* only flit mode has more than HEADER_WORDS */
	unsigned word_count;		/* 3 if a log gave no more */
	bool is_packed;			/* the first word is that of a 4DW entry */
	bool is_pattern1;
};

/* What a record points to. */
struct tlp_store {
	uint64_t wanted; /* fields; others may be left out */
	char words[FLIT_WORDS_MAX * 9 + PUT_MAX];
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

ALWAYS_INLINE void set_bits(struct record *r, unsigned field, uint32_t word, unsigned hi, unsigned lo)
{
	record_set(r, field, bits_of(word, hi, lo));
}

ALWAYS_INLINE void tlp_describe_words(const uint32_t *words, size_t count, struct tlp_store *store, struct record *r)
{
	for (size_t i = 0; i < count; i++)
		*put_hex_digits(store->words + 9 * i, words[i], 8) = ',';
	record_set_data(r, TLP_WORDS, store->words, 9 * count - 1);
}

/* In tlp.c: the non-flit encoding. */
void tlp_describe(const struct tlp_header *header, struct tlp_store *store, struct record *record);
/* The routing, the code and the body, which flit mode has in the same places. */
void tlp_describe_message(const uint32_t *dw, unsigned first_byte, struct record *record);
void tlp_describe_prefix(uint32_t prefix, struct record *record);
/* Whether it keeps the rules of PCIe that small integers, text and random bytes tend to break. */
bool tlp_is_plausible(const struct tlp_header *header);

/* In flit.c. A size is in words, with the orthogonal header content (OHC) after the base; 0 for an unknown layout. */
size_t flit_header_size(uint32_t dw0);
/* The header holds at least the base. The fields of missing OHC words stay absent. */
void flit_describe(const struct tlp_header *header, struct tlp_store *store, struct record *record);

/* In derived.c: sets `violations`, if the header breaks a rule. */
void tlp_check_rules(struct record *record);
/* Sets those of the kind's fields on request that are in the mask. */
void tlp_derive(struct record *record, uint64_t wanted);

#endif
