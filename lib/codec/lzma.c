#include "codec/lzma.h"

/* The chance that a bit is 0, out of 1 << CHANCE_BITS. It moves by a 32nd of the way towards each bit that is seen. */
typedef uint16_t chance;

#define CHANCE_BITS 11
#define CHANCE_ONE (1U << CHANCE_BITS)
#define ADAPT_SHIFT 5
#define RANGE_MIN (1U << 24)
/* More input than one literal or match can consume. */
#define SYMBOL_BYTES_MAX 64

#define CONTEXT_BITS_MAX 4 /* of lc and lp together, and of pb */
#define POSITIONS (1 << CONTEXT_BITS_MAX)
#define MATCH_MIN 2
#define SLOT_BITS 6
#define LENGTH_CLASSES 4
/* Slots from here on give their middle bits directly, and only the lowest ALIGN_BITS by a model. */
#define FIRST_DIRECT_SLOT 14
#define ALIGN_BITS 4

/* The kinds of the last few symbols. A repeat reuses a recent distance; a short one is of one byte. */
enum state {
	LITERALS,
	MATCH_LITERALS,
	REPEAT_LITERALS,
	SHORT_LITERALS,
	MATCH_LITERAL,
	REPEAT_LITERAL,
	SHORT_LITERAL,
	LITERAL_MATCH, /* from here on, the last was no literal */
	LITERAL_REPEAT,
	LITERAL_SHORT,
	OTHER_MATCH,
	OTHER_REPEAT,
	STATES
};

struct length_model {
	chance is_not_low, is_high, low[POSITIONS][8], middle[POSITIONS][8], high[256];
};

struct models {
	chance is_match[STATES][POSITIONS], is_repeat[STATES], is_long[STATES][POSITIONS];
	chance is_older[3][STATES]; /* than each of the three latest distances */
	chance slot[LENGTH_CLASSES][1 << SLOT_BITS], low_bits[FIRST_DIRECT_SLOT][32], align[1 << ALIGN_BITS];
	struct length_model match_length, repeat_length;
	/* A plain tree, and one for each value of the bit that the last match predicts. */
	chance literal[1 << CONTEXT_BITS_MAX][3][256];
};

struct lzma {
	unsigned previous_bits, literal_position_mask, position_mask; /* lc, and the masks of lp and pb */
	enum state state;
	size_t distances[4]; /* the latest first */
	union {
		struct models models;
		chance all[sizeof(struct models) / sizeof(chance)];
	};
	uint8_t staged[LZMA_PACKED_MAX + SYMBOL_BYTES_MAX]; /* so that the input is checked once for each symbol */
};

struct range_decoder {
	const uint8_t *pos;
	uint32_t range, code;
};

struct lzma *lzma_new(void)
{
	return mem_resize(NULL, 1, sizeof(struct lzma));
}

bool lzma_set_properties(struct lzma *z, unsigned byte)
{
	unsigned lc = byte % 9, lp = byte / 9 % 5, pb = byte / 45;

	z->previous_bits = lc;
	z->literal_position_mask = (1U << lp) - 1;
	z->position_mask = (1U << pb) - 1;
	return lc + lp <= CONTEXT_BITS_MAX && pb <= CONTEXT_BITS_MAX;
}

void lzma_reset_state(struct lzma *z)
{
	z->state = LITERALS;
	for (size_t i = 0; i < COUNT_OF(z->distances); i++)
		z->distances[i] = 1;
	for (size_t i = 0; i < COUNT_OF(z->all); i++)
		z->all[i] = CHANCE_ONE / 2;
}

ALWAYS_INLINE void normalize(struct range_decoder *r)
{
	if (r->range < RANGE_MIN) {
		r->range <<= 8;
		r->code = r->code << 8 | *r->pos++;
	}
}

/* For a bit that the caller branches on. */
ALWAYS_INLINE bool take_flag(struct range_decoder *r, chance *model)
{
	uint32_t bound;

	normalize(r);
	bound = (r->range >> CHANCE_BITS) * *model;
	if (r->code < bound) {
		r->range = bound;
		*model += (chance)((CHANCE_ONE - *model) >> ADAPT_SHIFT);
		return false;
	}
	r->range -= bound;
	r->code -= bound;
	*model -= *model >> ADAPT_SHIFT;
	return true;
}

/* The same without a branch, for the bits of numbers, which the CPU cannot predict. */
ALWAYS_INLINE unsigned take_bit(struct range_decoder *r, chance *model)
{
	uint32_t old = *model, bound, ones;

	normalize(r);
	bound = (r->range >> CHANCE_BITS) * old;
	ones = -(uint32_t)(r->code >= bound);
	r->range = bound + ((r->range - 2 * bound) & ones);
	r->code -= bound & ones;
	*model = (chance)(old + ((CHANCE_ONE - old) >> ADAPT_SHIFT & ~ones) - (old >> ADAPT_SHIFT & ones));
	return ones & 1;
}

/* A number of `bits` bits, the highest first. Each has a model for every value of those before it. */
ALWAYS_INLINE unsigned take_tree(struct range_decoder *r, chance *tree, unsigned bits)
{
	unsigned node = 1;

#pragma GCC unroll 8
	for (unsigned i = 0; i < bits; i++)
		node = 2 * node + take_bit(r, &tree[node]);
	return node - (1U << bits);
}

/* The same, with the lowest bit first. */
ALWAYS_INLINE uint32_t take_reversed_tree(struct range_decoder *r, chance *tree, unsigned bits)
{
	uint32_t value = 0;

	for (unsigned i = 0, node = 1; i < bits; i++) {
		node = 2 * node + take_bit(r, &tree[node]);
		value |= (node & 1) << i;
	}
	return value;
}

/* Bits that are as likely 0 as 1. */
ALWAYS_INLINE uint32_t take_direct(struct range_decoder *r, unsigned bits)
{
	uint32_t value = 0;

	while (bits--) {
		uint32_t bit;

		normalize(r);
		r->range >>= 1;
		bit = r->code >= r->range;
		r->code -= r->range & -bit;
		value = 2 * value + bit;
	}
	return value;
}

/* After a match, the byte that would have continued it picks the models, until a bit differs from it. */
ALWAYS_INLINE uint8_t take_predicted_literal(struct range_decoder *r, chance trees[3][256], unsigned predicted)
{
	unsigned node = 1, agrees = 1;

#pragma GCC unroll 8
	for (unsigned i = 8; i--;) {
		unsigned expected = predicted >> i & 1, bit = take_bit(r, &trees[agrees << expected][node]);

		node = 2 * node + bit;
		agrees &= bit == expected;
	}
	return (uint8_t)node;
}

ALWAYS_INLINE size_t take_length(struct range_decoder *r, struct length_model *model, unsigned position)
{
	if (!take_flag(r, &model->is_not_low))
		return MATCH_MIN + take_tree(r, model->low[position], 3);
	if (!take_flag(r, &model->is_high))
		return MATCH_MIN + 8 + take_tree(r, model->middle[position], 3);
	return MATCH_MIN + 16 + take_tree(r, model->high, 8);
}

/* A slot gives the two highest bits and how many follow. The end marker comes out as 0, which no window reaches. */
ALWAYS_INLINE uint32_t take_distance(struct range_decoder *r, struct models *m, size_t length)
{
	unsigned slot = take_tree(r, m->slot[size_min(length - MATCH_MIN, LENGTH_CLASSES - 1)], SLOT_BITS), bits;
	uint32_t base;

	if (slot < 4)
		return 1 + slot;
	bits = slot / 2 - 1;
	base = (2 + (slot & 1)) << bits;
	if (slot < FIRST_DIRECT_SLOT)
		return 1 + base + take_reversed_tree(r, m->low_bits[slot], bits);
	base += take_direct(r, bits - ALIGN_BITS) << ALIGN_BITS;
	return 1 + base + take_reversed_tree(r, m->align, ALIGN_BITS);
}

/* Returns its length, and leaves its distance first among the recent ones. */
ALWAYS_INLINE size_t take_match(struct lzma *z, struct range_decoder *r, unsigned position)
{
	struct models *m = &z->models;
	enum state state = z->state;
	bool follows_literal = state < LITERAL_MATCH;
	size_t length, age = 0;

	if (!take_flag(r, &m->is_repeat[state])) {
		z->state = follows_literal ? LITERAL_MATCH : OTHER_MATCH;
		length = take_length(r, &m->match_length, position);
		z->distances[3] = z->distances[2];
		z->distances[2] = z->distances[1];
		z->distances[1] = z->distances[0];
		z->distances[0] = take_distance(r, m, length);
		return length;
	}
	/* Each older distance that is passed changes places with the first, which moves the chosen one to the front. */
	while (age < COUNT_OF(m->is_older) && take_flag(r, &m->is_older[age][state])) {
		size_t first = z->distances[0];

		z->distances[0] = z->distances[++age];
		z->distances[age] = first;
	}
	if (!age && !take_flag(r, &m->is_long[state][position])) {
		z->state = follows_literal ? LITERAL_SHORT : OTHER_REPEAT;
		return 1;
	}
	z->state = follows_literal ? LITERAL_REPEAT : OTHER_REPEAT;
	return take_length(r, &m->repeat_length, position);
}

ALWAYS_INLINE uint8_t take_literal(struct lzma *z, struct range_decoder *r, const struct window *w, const uint8_t *to,
				   unsigned position)
{
	static const uint8_t next_state[STATES] = {
		[MATCH_LITERAL] = MATCH_LITERALS, [REPEAT_LITERAL] = REPEAT_LITERALS, [SHORT_LITERAL] = SHORT_LITERALS,
		[LITERAL_MATCH] = MATCH_LITERAL,  [LITERAL_REPEAT] = REPEAT_LITERAL,  [LITERAL_SHORT] = SHORT_LITERAL,
		[OTHER_MATCH] = MATCH_LITERAL,	  [OTHER_REPEAT] = REPEAT_LITERAL,
	};
	unsigned previous = to > w->start ? to[-1] : w->older ? w->start[w->older - 1] : 0;
	unsigned context = ((position & z->literal_position_mask) << 8 | previous) >> (8 - z->previous_bits);
	bool follows_literal = z->state < LITERAL_MATCH;

	z->state = next_state[z->state];
	if (follows_literal || UNLIKELY(!window_reaches(w, to, z->distances[0])))
		return (uint8_t)take_tree(r, z->models.literal[context][0], 8);
	return take_predicted_literal(r, z->models.literal[context], *window_back(w, to, z->distances[0]));
}

bool lzma_decode_chunk(struct lzma *z, struct str packed, struct window *window, uint64_t position, size_t size)
{
	const struct window w = *window;
	const uint8_t *packed_end = z->staged + packed.len, *end = w.pos + size;
	uint8_t *to = w.pos;
	struct range_decoder r;

	memcpy(z->staged, packed.data, packed.len);
	memset(z->staged + packed.len, 0, SYMBOL_BYTES_MAX);
	if (z->staged[0])
		return false;
	r = (struct range_decoder){ z->staged + 5, UINT32_MAX, load32(z->staged + 1, true) };
	while (to < end) {
		unsigned here = (unsigned)position + (unsigned)(to - w.pos);
		size_t length = 1;

		if (!take_flag(&r, &z->models.is_match[z->state][here & z->position_mask])) {
			*to = take_literal(z, &r, &w, to, here);
		} else {
			length = take_match(z, &r, here & z->position_mask);
			if (length > (size_t)(end - to) || !window_copy(window, to, z->distances[0], length))
				break;
		}
		if (UNLIKELY(r.pos > packed_end))
			break;
		to += length;
	}
	window->pos = to;
	normalize(&r);
	return to == end && r.pos == packed_end && !r.code;
}
