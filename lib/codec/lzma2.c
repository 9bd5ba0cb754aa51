#include "codec/lzma2.h"

#include "codec/codec.h"

#define DICTIONARY_CODE_MAX 40

/* A chunk's first byte. From CHUNK_LZMA on, each resets more than the last, and the low bits are part of the size. */
enum {
	CHUNK_END,
	CHUNK_STORED_NEW_DICTIONARY,
	CHUNK_STORED,
	CHUNK_LZMA = 0x80,
	CHUNK_NEW_STATE = 0xa0,
	CHUNK_NEW_PROPERTIES = 0xc0,
	CHUNK_NEW_DICTIONARY = 0xe0,
};

bool lzma2_start(struct lzma2 *z, unsigned properties)
{
	if (properties > DICTIONARY_CODE_MAX)
		return false;
	if (!z->lzma)
		z->lzma = lzma_new();
	z->dictionary_size = (uint64_t)(2 + (properties & 1)) << (11 + properties / 2);
	z->has_dictionary = false;
	return true;
}

/* Does the resets that a chunk asks for. False if it lacks one that it needs. */
static bool reset(struct lzma2 *z, unsigned control, unsigned properties)
{
	if (control == CHUNK_STORED_NEW_DICTIONARY || control >= CHUNK_NEW_DICTIONARY) {
		window_reset(&z->window, z->dictionary_size);
		z->position = 0;
		z->has_dictionary = true;
		z->has_properties = false;
	}
	if (control >= CHUNK_NEW_PROPERTIES)
		z->has_properties = lzma_set_properties(z->lzma, properties);
	if (control >= CHUNK_NEW_STATE)
		lzma_reset_state(z->lzma);
	return z->has_dictionary && (control <= CHUNK_STORED || z->has_properties);
}

enum lzma2_status lzma2_next(struct lzma2 *z, struct input *in, struct str *plain)
{
	unsigned control = input_need(in, 1) ? *in->pos : CHUNK_END;
	bool is_lzma = control >= CHUNK_LZMA, is_whole, is_sound = true;
	struct cursor c = take_bytes(in, control == CHUNK_END		  ? 1
					 : !is_lzma			  ? 3
					 : control < CHUNK_NEW_PROPERTIES ? 5
									  : 6);
	size_t size, packed_size;
	struct str packed;
	uint8_t *start;

	if (c.failed || control == CHUNK_END)
		return c.failed ? LZMA2_CUT_SHORT : LZMA2_DONE;
	c.big = true;
	cursor_skip(&c, 1);
	size = (is_lzma ? (control & 0x1f) << 16 : 0) + cursor_u16(&c) + 1;
	packed_size = is_lzma ? cursor_u16(&c) + 1U : size;
	if ((control > CHUNK_STORED && !is_lzma) || !reset(z, control, cursor_u8(&c)))
		return LZMA2_DAMAGED;
	is_whole = input_need(in, packed_size);
	packed = (struct str){ (const char *)in->pos, size_min(packed_size, input_buffered(in)) };
	input_consume(in, packed.len);
	window_make_room(&z->window, size);
	start = z->window.pos;
	if (is_lzma)
		is_sound = lzma_decode_chunk(z->lzma, packed, &z->window, z->position, size);
	else
		z->window.pos = mempcpy(start, packed.data, packed.len);
	*plain = (struct str){ (const char *)start, (size_t)(z->window.pos - start) };
	z->position += plain->len;
	if (!is_whole)
		return LZMA2_CUT_SHORT;
	return is_sound ? LZMA2_MORE : window_has_lost_data(&z->window) ? LZMA2_PAST_LIMIT : LZMA2_DAMAGED;
}

void lzma2_free(struct lzma2 *z)
{
	free(z->lzma);
	free(z->window.start);
}
