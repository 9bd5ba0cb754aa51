/* The flit-mode encoding of a TLP header. pttdec(1) says what the layout rests on. */
#include "hwtrace/ptt/tlp.h"

#define TRAILER_ECRC 1

static struct tlp_form form_of(uint32_t dw0)
{
	return (flit_forms[dw0 >> 24].name ? flit_forms : tlp_forms)[dw0 >> 24];
}

static size_t base_size(uint32_t dw0)
{
	return dw0 >> 29 & FMT_LONG_HEADER ? 4 : 3;
}

size_t flit_header_size(uint32_t dw0)
{
	/* OHC-A, B and C have a bit and a word each. OHC-E has 0, 1, 2 or 4 words. */
	size_t ohc = (size_t)__builtin_popcountll(bits_of(dw0, 18, 16)) + (size_t)(BIT(bits_of(dw0, 20, 19)) / 2);

	return form_of(dw0).shape == SHAPE_UNKNOWN ? 0 : base_size(dw0) + ohc;
}

/* In these three, `ohc_a` is NULL if the header has none, or the log left it out. */
static void describe_request(const uint32_t *dw, const uint32_t *ohc_a, enum shape shape, struct record *r)
{
	bool is_long = shape == SHAPE_MEMORY64, is_memory = is_long || shape == SHAPE_MEMORY32;

	if (shape == SHAPE_CONFIG) {
		set_bits(r, TLP_TARGET, dw[2], 31, 16);
		record_set(r, TLP_REGISTER, dw[2] & 0xffc);
	} else {
		record_set(r, TLP_ADDRESS, (is_long ? (uint64_t)dw[2] << 32 : 0) | (dw[2 + is_long] & ~3U));
	}
	if (is_memory)
		set_bits(r, TLP_AT, dw[2 + is_long], 1, 0);
	if (!ohc_a)
		return;
	set_bits(r, TLP_FIRST_BE, *ohc_a, 3, 0);
	set_bits(r, TLP_LAST_BE, *ohc_a, 7, 4);
	if (is_memory && bits_of(*ohc_a, 30, 30))
		set_bits(r, TLP_PASID, *ohc_a, 27, 8);
}

static void describe_completion(const uint32_t *dw, const uint32_t *ohc_a, bool is_uio, struct record *r)
{
	/* A header without OHC-A stands for one with zeros there. */
	bool is_whole = ohc_a || !bits_of(dw[0], 16, 16);
	uint32_t more = ohc_a ? *ohc_a : 0;

	set_bits(r, TLP_COMPLETER, dw[1], 31, 16);
	if (is_whole)
		set_bits(r, TLP_STATUS, more, 2, 0);
	/* No source shows that a UIO completion has the next two. */
	if (is_uio)
		return;
	record_set(r, TLP_BYTE_COUNT, ((dw[2] - 1) & 0xfff) + 1);
	if (is_whole)
		record_set(r, TLP_LOWER_ADDRESS,
			   bits_of(dw[1], 14, 14) << 6 | bits_of(dw[2], 15, 12) << 2 | bits_of(more, 4, 3));
}

static void describe_message(const uint32_t *dw, const uint32_t *ohc_a, struct record *r)
{
	tlp_describe_message(dw, dw[0] >> 24, r);
	if (ohc_a && bits_of(*ohc_a, 14, 14))
		record_set(r, TLP_PASID,
			   bits_of(*ohc_a, 11, 8) << 16 | bits_of(*ohc_a, 23, 16) << 8 | bits_of(*ohc_a, 7, 0));
}

void flit_describe(const struct tlp_header *header, struct tlp_store *store, struct record *r)
{
	const uint32_t *dw = header->words;
	struct tlp_form form = form_of(dw[0]);
	size_t count = header->word_count, base = base_size(dw[0]), size = flit_header_size(dw[0]);
	const uint32_t *ohc_a = bits_of(dw[0], 16, 16) && count > base ? &dw[base] : NULL;

	/* The tracepoint pads a header with zeros. */
	while (count > size && count > HEADER_WORDS && !dw[count - 1])
		count--;
	tlp_describe_words(dw, count, store, r);
	record_set(r, TLP_FLIT, 1);
	record_set(r, TLP_NAME, form.name);
	record_set(r, TLP_GROUP, form.group);
	set_bits(r, TLP_FMT, dw[0], 31, 29);
	set_bits(r, TLP_TYPE, dw[0], 28, 24);
	if (form.shape == SHAPE_UNKNOWN)
		return;
	record_set(r, TLP_CLASS, form.class);
	if (form.shape < SHAPE_COMPLETION || dw[0] >> 29 & FMT_PAYLOAD)
		record_set(r, TLP_LENGTH, ((dw[0] - 1) & 0x3ff) + 1);
	set_bits(r, TLP_TC, dw[0], 23, 21);
	set_bits(r, TLP_ATTR, dw[0], 12, 10);
	record_set(r, TLP_TD, bits_of(dw[0], 15, 13) == TRAILER_ECRC);
	set_bits(r, TLP_EP, dw[1], 15, 15);
	set_bits(r, TLP_REQUESTER, dw[form.shape == SHAPE_COMPLETION ? 2 : 1], 31, 16);
	if (form.shape == SHAPE_MESSAGE) {
		describe_message(dw, ohc_a, r);
		return;
	}
	set_bits(r, TLP_TAG, dw[1], 13, 0);
	if (form.shape == SHAPE_COMPLETION)
		describe_completion(dw, ohc_a, form.name >= NAME_UIO_MRD, r);
	else
		describe_request(dw, ohc_a, form.shape, r);
}
