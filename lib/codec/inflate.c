#include "codec/inflate.h"

#include "codec/codec.h"
#include "codec/window.h"

#define LONGEST_CODE 15
#define LONGEST_MATCH 258
#define END_OF_BLOCK 256
#define LITERAL_SYMBOLS 288
#define DISTANCE_SYMBOLS 32
#define LENGTH_SYMBOLS 19
/* Codes up to this long take one look-up. Longer ones are rare by their nature, and are worked out bit by bit. */
#define TABLE_BITS 10
/* What one round of the inner loop may write: a literal, a match, and the overrun of its last move. */
#define ROUND_MAX (1 + LONGEST_MATCH + 16)
#define STEP_OUTPUT (16 * KIB)
/* More than the longest block header. Decoding waits for this much input, so only its true end is ever met. */
#define LOOKAHEAD KIB

enum { BLOCK_STORED, BLOCK_FIXED, BLOCK_DYNAMIC };
enum meaning { INVALID, LITERAL, RANGE, END };

/* Bits are taken from the low end of each byte. */
struct bits {
	const uint8_t *pos, *end;
	uint64_t window;
	unsigned count;
	size_t padding; /* bytes of zeros that were supplied past the end */
};

/* A symbol is `base` plus the number in the `extra` bits after its code. */
struct symbol {
	uint8_t length; /* of the code; 0 in the table where it has no answer */
	uint8_t meaning : 4, extra : 4;
	uint16_t base;
};

struct code {
	struct symbol table[1 << TABLE_BITS];
	struct symbol sorted[LITERAL_SYMBOLS]; /* in the order of their codes */
	uint16_t count[LONGEST_CODE + 1];      /* of the codes of each length */
};

struct inflate {
	enum { BLOCK_HEADER, STORED_BYTES, CODED_BYTES } expected;
	bool is_last_block, has_fixed_codes;
	unsigned bits_used; /* of the next byte of input */
	size_t stored_left;
	size_t reach; /* how much of the output a match may refer to */
	struct code literals, distances;
};

/* Makes 56 bits available. */
ALWAYS_INLINE void refill(struct bits *b)
{
	if (UNLIKELY(b->end - b->pos < 8)) {
		for (; b->count < 56; b->count += 8)
			if (b->pos < b->end)
				b->window |= (uint64_t)*b->pos++ << b->count;
			else
				b->padding++;
		return;
	}
	b->window |= load64(b->pos, false) << b->count;
	b->pos += (63 - b->count) / 8;
	b->count |= 56;
}

ALWAYS_INLINE unsigned take(struct bits *b, unsigned count)
{
	unsigned value = (unsigned)b->window & ((1U << count) - 1);

	b->window >>= count;
	b->count -= count;
	return value;
}

static inline bool is_past_end(const struct bits *b)
{
	return b->padding > b->count / 8;
}

static struct bits open_bits(const struct inflate *z, struct input *in)
{
	struct bits b;

	input_need(in, LOOKAHEAD);
	b = (struct bits){ .pos = in->pos, .end = in->end };
	refill(&b);
	take(&b, z->bits_used);
	return b;
}

/* Consumes what was taken of the input. False if that was more than it has. */
static bool close_bits(struct inflate *z, struct input *in, struct bits b)
{
	size_t used = (size_t)(b.pos - in->pos) + b.padding - (b.count + 7) / 8;

	input_consume(in, size_min(used, input_buffered(in)));
	z->bits_used = -b.count % 8;
	return !is_past_end(&b);
}

static void align_to_byte(struct inflate *z, struct input *in)
{
	input_consume(in, z->bits_used > 0);
	z->bits_used = 0;
}

static struct symbol plain_symbol(unsigned number)
{
	return (struct symbol){ .meaning = LITERAL, .base = (uint16_t)number };
}

/* After the first few, the ranges come in runs of `run` that double in width. */
static struct symbol range_symbol(unsigned index, unsigned run, unsigned lowest)
{
	unsigned extra = index < run ? 0 : index / run - 1;
	unsigned base = lowest + (index < run ? index : (run + index % run) << extra);

	return (struct symbol){ .meaning = RANGE, .extra = extra & 15, .base = (uint16_t)base };
}

static struct symbol literal_symbol(unsigned number)
{
	if (number < END_OF_BLOCK)
		return plain_symbol(number);
	if (number == END_OF_BLOCK || number > 285)
		return (struct symbol){ .meaning = number == END_OF_BLOCK ? END : INVALID };
	return number == 285 ? range_symbol(0, 4, LONGEST_MATCH) : range_symbol(number - 257, 4, 3);
}

static struct symbol distance_symbol(unsigned number)
{
	return number < 30 ? range_symbol(number, 2, 1) : (struct symbol){ .meaning = INVALID };
}

/* Codes arrive top bit first, so the table is indexed by their mirror images. This counts in mirror image. */
static unsigned next_mirrored(unsigned code, unsigned length)
{
	unsigned bit = 1U << (length - 1);

	for (; code & bit; bit >>= 1)
		code ^= bit;
	return code | bit;
}

/* False if there are more codes than their lengths allow. Codes that are left unused fail when they are met. */
ALWAYS_INLINE bool build_code(struct code *code, const uint8_t *lengths, unsigned count,
			      struct symbol (*symbol_of)(unsigned))
{
	unsigned next[LONGEST_CODE + 1], placed = 0, mirrored = 0;
	int unused = 1;

	memset(code->count, 0, sizeof code->count);
	for (unsigned i = 0; i < count; i++)
		code->count[lengths[i]]++;
	for (unsigned length = 1; length <= LONGEST_CODE; length++) {
		next[length] = placed;
		placed += code->count[length];
		unused = 2 * unused - code->count[length];
	}
	if (unused < 0)
		return false;
	for (unsigned i = 0; i < count; i++)
		if (lengths[i]) {
			struct symbol *symbol = &code->sorted[next[lengths[i]]++];

			*symbol = symbol_of(i);
			symbol->length = lengths[i];
		}
	/* The table for one more bit is two copies of the last, and the codes of that length. */
	code->table[0] = (struct symbol){ 0 };
	for (unsigned length = 1, i = 0; length <= TABLE_BITS; length++) {
		memcpy(code->table + (1U << (length - 1)), code->table, sizeof *code->table << (length - 1));
		for (; i < next[length]; i++, mirrored = next_mirrored(mirrored, length))
			code->table[mirrored] = code->sorted[i];
	}
	return true;
}

static struct symbol find_long_code(const struct code *code, uint64_t window)
{
	unsigned rank = 0, shorter = 0;

	for (unsigned length = 1; length <= LONGEST_CODE; length++, window >>= 1) {
		rank = 2 * rank + (window & 1);
		if (rank < code->count[length])
			return code->sorted[shorter + rank];
		rank -= code->count[length];
		shorter += code->count[length];
	}
	return (struct symbol){ .meaning = INVALID };
}

ALWAYS_INLINE struct symbol take_symbol(struct bits *b, const struct code *code)
{
	struct symbol symbol = code->table[b->window & ((1U << TABLE_BITS) - 1)];

	if (UNLIKELY(!symbol.length))
		symbol = find_long_code(code, b->window);
	take(b, symbol.length);
	return symbol;
}

static bool build_codes(struct inflate *z, const uint8_t *lengths, unsigned literals, unsigned distances)
{
	return build_code(&z->literals, lengths, literals, literal_symbol) &&
	       build_code(&z->distances, lengths + literals, distances, distance_symbol);
}

static void use_fixed_codes(struct inflate *z)
{
	uint8_t lengths[LITERAL_SYMBOLS + DISTANCE_SYMBOLS];

	if (z->has_fixed_codes)
		return;
	for (unsigned i = 0; i < sizeof lengths; i++)
		lengths[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : i < LITERAL_SYMBOLS ? 8 : 5;
	z->has_fixed_codes = build_codes(z, lengths, LITERAL_SYMBOLS, DISTANCE_SYMBOLS);
}

/* The lengths of the two codes are themselves in a code, with symbols 16 to 18 for runs. */
static bool read_lengths(struct bits *b, const struct code *code, uint8_t *lengths, unsigned count)
{
	for (unsigned i = 0, run; i < count; i += run) {
		struct symbol symbol;

		refill(b);
		symbol = take_symbol(b, code);
		run = symbol.base < 16 ? 1 : symbol.base == 18 ? 11 + take(b, 7) : 3 + take(b, symbol.base - 14U);
		if (symbol.meaning == INVALID || run > count - i || (symbol.base == 16 && !i))
			return false;
		memset(lengths + i, symbol.base < 16 ? symbol.base : symbol.base == 16 ? lengths[i - 1] : 0, run);
	}
	return true;
}

static bool read_codes(struct inflate *z, struct bits *b)
{
	static const uint8_t order[] = { 16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15 };
	uint8_t lengths[LITERAL_SYMBOLS + DISTANCE_SYMBOLS] = { 0 };
	unsigned literals = 257 + take(b, 5), distances = 1 + take(b, 5), given = 4 + take(b, 4);

	z->has_fixed_codes = false;
	for (unsigned i = 0; i < given; i++) {
		refill(b);
		lengths[order[i]] = (uint8_t)take(b, 3);
	}
	return build_code(&z->distances, lengths, LENGTH_SYMBOLS, plain_symbol) &&
	       read_lengths(b, &z->distances, lengths, literals + distances) &&
	       build_codes(z, lengths, literals, distances);
}

/* Decodes up to about `most` bytes. Returns the meaning of the last symbol. */
static enum meaning decode_symbols(const struct inflate *z, struct bits *bits, struct buffer *output, size_t most)
{
	char *to = buffer_room(output, most + ROUND_MAX);
	const char *start = to - z->reach, *stop = to + most;
	enum meaning last = LITERAL;
	struct bits b = *bits;

	while (to < stop && !is_past_end(&b)) {
		struct symbol symbol;
		size_t length, distance;

		refill(&b);
		symbol = take_symbol(&b, &z->literals);
		if (symbol.meaning == LITERAL && !b.padding) {
			*to++ = (char)symbol.base;
			symbol = take_symbol(&b, &z->literals);
			refill(&b);
		}
		if (symbol.meaning == LITERAL) {
			*to = (char)symbol.base;
			to += !is_past_end(&b);
			continue;
		}
		if (symbol.meaning != RANGE) {
			last = symbol.meaning;
			break;
		}
		length = symbol.base + take(&b, symbol.extra);
		symbol = take_symbol(&b, &z->distances);
		distance = symbol.base + take(&b, symbol.extra);
		if (symbol.meaning != RANGE || distance > (size_t)(to - start) || is_past_end(&b)) {
			last = INVALID;
			break;
		}
		copy_match((uint8_t *)to, distance, length);
		to += length;
	}
	*bits = b;
	buffer_commit(output, to);
	return last;
}

static enum inflate_status end_block(struct inflate *z, struct input *in)
{
	z->expected = BLOCK_HEADER;
	if (z->is_last_block)
		align_to_byte(z, in);
	return z->is_last_block ? INFLATE_DONE : INFLATE_MORE;
}

static enum inflate_status read_coded_bytes(struct inflate *z, struct input *in, struct buffer *to)
{
	struct bits b = open_bits(z, in);
	/* No byte of output takes over two of input, so this stops short of the last that have arrived. */
	size_t most = input_buffered(in) < LOOKAHEAD ? STEP_OUTPUT : size_min(input_buffered(in) / 2 - 16, STEP_OUTPUT);
	enum meaning last = decode_symbols(z, &b, to, most);

	if (!close_bits(z, in, b))
		return INFLATE_CUT_SHORT;
	return last == INVALID ? INFLATE_BAD_BLOCK : last == END ? end_block(z, in) : INFLATE_MORE;
}

static enum inflate_status read_stored_bytes(struct inflate *z, struct input *in, struct buffer *to)
{
	struct str some = input_some(in, z->stored_left);

	buffer_add(to, some.data, some.len);
	z->stored_left -= some.len;
	return !z->stored_left ? end_block(z, in) : some.len ? INFLATE_MORE : INFLATE_CUT_SHORT;
}

static enum inflate_status read_stored_size(struct inflate *z, struct input *in)
{
	struct cursor c;

	align_to_byte(z, in);
	c = take_bytes(in, 4);
	z->stored_left = cursor_u16(&c);
	z->expected = STORED_BYTES;
	return c.failed					     ? INFLATE_CUT_SHORT
	       : (z->stored_left ^ cursor_u16(&c)) == 0xffff ? INFLATE_MORE
							     : INFLATE_BAD_HEADER;
}

static enum inflate_status read_block_header(struct inflate *z, struct input *in)
{
	struct bits b = open_bits(z, in);
	unsigned type;
	bool is_sound;

	z->is_last_block = take(&b, 1);
	type = take(&b, 2);
	if (type == BLOCK_FIXED)
		use_fixed_codes(z);
	is_sound = type < BLOCK_DYNAMIC || (type == BLOCK_DYNAMIC && read_codes(z, &b));
	if (!close_bits(z, in, b))
		return INFLATE_CUT_SHORT;
	z->expected = CODED_BYTES;
	return !is_sound ? INFLATE_BAD_HEADER : type == BLOCK_STORED ? read_stored_size(z, in) : INFLATE_MORE;
}

enum inflate_status inflate_some(struct inflate *z, struct input *in, struct buffer *to)
{
	size_t start = to->len;
	enum inflate_status status;

	if (z->expected == BLOCK_HEADER)
		return read_block_header(z, in);
	status = z->expected == CODED_BYTES ? read_coded_bytes(z, in, to) : read_stored_bytes(z, in, to);
	z->reach = size_min(z->reach + (to->len - start), INFLATE_WINDOW);
	return status;
}

struct inflate *inflate_new(void)
{
	return mem_zeroed(1, sizeof(struct inflate));
}

void inflate_reset(struct inflate *z)
{
	z->expected = BLOCK_HEADER;
	z->bits_used = 0;
	z->reach = 0;
}

enum inflate_status inflate_piece(struct inflate *z, struct input *in, struct buffer *output, struct str *piece)
{
	enum inflate_status status;
	size_t start;

	if (output->len >= 8 * INFLATE_WINDOW) {
		memcpy(output->data, output->data + output->len - INFLATE_WINDOW, INFLATE_WINDOW);
		output->len = INFLATE_WINDOW;
	}
	start = output->len;
	status = inflate_some(z, in, output);
	*piece = str_from(buffer_str(output), start);
	return status;
}
