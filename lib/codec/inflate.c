#include "codec/inflate.h"

#include "base/cursor.h"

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

static const char cut_short[] = "the zlib data is cut short";
static const char bad_block[] = "damaged zlib block";
static const char bad_header[] = "damaged zlib block header";
static const char too_large[] = "the zlib data unpacks to more than its limit";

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
	struct bits bits;
	struct buffer *to;
	size_t start, limit; /* the stream's content begins at to->data + start */
	bool has_fixed_codes;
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

/* The input from the next whole byte on. The caller sets b->pos to where it stops. */
static struct cursor leave_bits(struct bits *b, bool big)
{
	const uint8_t *next = is_past_end(b) ? b->end : b->pos - (b->count / 8 - b->padding);

	*b = (struct bits){ .pos = next, .end = b->end };
	return cursor_over(next, (size_t)(b->end - next), big);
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

static bool read_codes(struct inflate *z)
{
	static const uint8_t order[] = { 16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15 };
	uint8_t lengths[LITERAL_SYMBOLS + DISTANCE_SYMBOLS] = { 0 };
	struct bits *b = &z->bits;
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

ALWAYS_INLINE char *copy_match(char *to, size_t distance, size_t length)
{
	char *end = to + length;

	if (distance >= 16)
		for (; to < end; to += 16)
			memcpy(to, to - distance, 16);
	else if (distance >= 8)
		for (; to < end; to += 8)
			memcpy(to, to - distance, 8);
	else if (distance == 1)
		memset(to, to[-1], length);
	else
		for (; to < end; to++)
			*to = *(to - distance);
	return end;
}

/* Decodes for as long as the buffer has room. Returns the meaning of the last symbol. */
static enum meaning decode_some(struct inflate *z)
{
	char *to = buffer_room(z->to, 16 * KIB);
	const char *start = z->to->data + z->start;
	const char *stop = to + size_min(z->to->capacity - z->to->len - ROUND_MAX, 16 * KIB);
	enum meaning last = LITERAL;
	struct bits b = z->bits;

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
		to = copy_match(to, distance, length);
	}
	z->bits = b;
	buffer_commit(z->to, to);
	return last;
}

static bool is_over_limit(const struct inflate *z)
{
	return z->to->len - z->start > z->limit;
}

static const char *read_coded_block(struct inflate *z)
{
	enum meaning last;

	do
		last = decode_some(z);
	while (last == LITERAL && !is_past_end(&z->bits) && !is_over_limit(z));
	return last == INVALID ? bad_block : NULL;
}

static const char *read_stored_block(struct inflate *z)
{
	struct cursor c = leave_bits(&z->bits, false);
	unsigned size = cursor_u16(&c), complement = cursor_u16(&c);
	struct span content;

	if (!c.failed && (size ^ complement) != 0xffff)
		return bad_header;
	content = cursor_bytes(&c, size);
	buffer_add(z->to, content.data, content.len);
	z->bits.pos = c.pos;
	return c.failed ? cut_short : NULL;
}

static const char *read_block(struct inflate *z)
{
	unsigned type = take(&z->bits, 2);

	if (type == BLOCK_STORED)
		return read_stored_block(z);
	if (type == BLOCK_FIXED)
		use_fixed_codes(z);
	else if (type != BLOCK_DYNAMIC || !read_codes(z))
		return bad_header;
	return read_coded_block(z);
}

/* Sums are kept for each of 16 columns, which compilers turn into vector code, and are folded before they overflow. */
static uint32_t adler32(const uint8_t *data, size_t size)
{
	enum { MODULUS = 65521, COLUMNS = 16, MOST_ROWS = 4096 };
	uint64_t low = 1, high = 0;

	for (size_t rows; (rows = size_min(size / COLUMNS, MOST_ROWS)); size -= rows * COLUMNS) {
		uint32_t sums[COLUMNS] = { 0 }, earlier[COLUMNS] = { 0 };

		for (size_t row = 0; row < rows; row++, data += COLUMNS)
			for (unsigned i = 0; i < COLUMNS; i++) {
				earlier[i] += sums[i];
				sums[i] += data[i];
			}
		high += low * rows * COLUMNS;
		for (unsigned i = 0; i < COLUMNS; i++) {
			high += (uint64_t)earlier[i] * COLUMNS + (uint64_t)sums[i] * (COLUMNS - i);
			low += sums[i];
		}
		low %= MODULUS;
		high %= MODULUS;
	}
	for (; size; size--)
		high += low += *data++;
	return (uint32_t)(high % MODULUS << 16 | low % MODULUS);
}

static const char *read_trailer(struct inflate *z)
{
	struct cursor c = leave_bits(&z->bits, true);
	uint32_t checksum = cursor_u32(&c);

	if (c.failed)
		return cut_short;
	if (checksum != adler32((const uint8_t *)z->to->data + z->start, z->to->len - z->start))
		return "wrong zlib checksum";
	return c.left ? "other bytes follow the zlib data" : NULL;
}

const char *inflate_unpack(struct span packed, size_t limit, struct buffer *to)
{
	struct cursor c = cursor_over(packed.data, packed.len, true);
	unsigned header = cursor_u16(&c);
	const char *error = NULL;
	struct inflate z;

	if (c.failed)
		return cut_short;
	if ((header & 0x8f00) != 0x0800 || header % 31)
		return "not a zlib stream";
	if (header & 0x20)
		return "the zlib stream needs a dictionary";
	z.bits = (struct bits){ .pos = c.pos, .end = c.pos + c.left };
	z.to = to;
	z.start = to->len;
	z.limit = limit;
	z.has_fixed_codes = false;
	for (bool is_last = false; !is_last && !error;) {
		refill(&z.bits);
		is_last = take(&z.bits, 1);
		error = read_block(&z);
		if (is_past_end(&z.bits))
			error = cut_short;
		if (is_over_limit(&z)) {
			to->len = z.start + limit;
			error = too_large;
		}
	}
	return error ? error : read_trailer(&z);
}
