#include "codec/zstd_entropy.h"

#define WEIGHTS_LOG_MAX 6

/* Up to 16 bits at a bit position, lowest first; zeros past the end. */
static unsigned peek_forward(const struct cursor *c, size_t position, unsigned count)
{
	uint32_t bits = 0;

	for (size_t i = 0; i < 3 && position / 8 + i < c->left; i++)
		bits |= (uint32_t)c->pos[position / 8 + i] << 8 * i;
	return bits >> position % 8 & ((1U << count) - 1);
}

bool fse_read_counts(struct cursor *c, unsigned log_max, size_t symbols_max, struct fse_counts *counts)
{
	size_t position = 4;
	unsigned unassigned;

	*counts = (struct fse_counts){ .log = peek_forward(c, 0, 4) + 5 };
	if (counts->log > log_max)
		return false;
	for (unassigned = 1U << counts->log; unassigned && counts->symbols < symbols_max;) {
		/* The value lies in 0..unassigned+1, and the lowest ones are spelt with one bit fewer. */
		unsigned width = highest_bit(unassigned + 1) + 1, half = 1U << (width - 1);
		unsigned short_values = 2 * half - (unassigned + 2), value = peek_forward(c, position, width);
		bool is_short = (value & (half - 1)) < short_values;

		value = is_short ? value & (half - 1) : value >= half ? value - short_values : value;
		position += width - is_short;
		counts->count[counts->symbols++] = (int16_t)((int)value - 1);
		unassigned -= value ? value - 1 : 1;
		for (unsigned zeros = 3; value == 1 && zeros == 3 && counts->symbols < symbols_max; position += 2) {
			zeros = peek_forward(c, position, 2);
			counts->symbols += zeros;
		}
	}
	return !unassigned && cursor_skip(c, (position + 7) / 8);
}

void fse_build(struct fse_table *table, const struct fse_counts *counts)
{
	unsigned size = 1U << counts->log, common = size, at = 0;
	uint16_t rank[FSE_SYMBOLS_MAX];

	table->log = counts->log;
	for (uint32_t symbol = 0; symbol < counts->symbols; symbol++) {
		rank[symbol] = (uint16_t)(counts->count[symbol] < 0 ? 1 : counts->count[symbol]);
		if (counts->count[symbol] < 0)
			table->states[--common].value = symbol;
	}
	for (uint32_t symbol = 0; symbol < counts->symbols; symbol++) {
		for (int i = 0; i < counts->count[symbol]; i++) {
			table->states[at].value = symbol;
			do
				at = (at + size / 2 + size / 8 + 3) & (size - 1);
			while (at >= common);
		}
	}
	for (struct fse_state *state = table->states; state < table->states + size; state++) {
		unsigned n = rank[state->value]++;

		state->next_bits = (uint8_t)(counts->log - highest_bit(n));
		state->next = (uint16_t)((n << state->next_bits) - size);
	}
}

/* Two states take turns until the stream runs out. Returns the number of weights; 0 on damage. */
static size_t read_coded_weights(struct cursor c, uint8_t weights[256])
{
	struct fse_counts counts;
	struct fse_table table;
	struct bitstream bits;
	uint32_t states[2];

	if (!fse_read_counts(&c, WEIGHTS_LOG_MAX, HUFFMAN_BITS_MAX + 2, &counts) ||
	    !bitstream_open(&bits, c.pos, c.left))
		return 0;
	fse_build(&table, &counts);
	states[0] = bitstream_take(&bits, table.log);
	states[1] = bitstream_take(&bits, table.log);
	for (size_t count = 0; count < 254 && bits.left >= 0; count++) {
		const struct fse_state *state = &table.states[states[count & 1]];

		weights[count] = (uint8_t)state->value;
		bitstream_refill(&bits);
		states[count & 1] = state->next + bitstream_take(&bits, state->next_bits);
		if (bits.left < 0) {
			weights[count + 1] = (uint8_t)table.states[states[~count & 1]].value;
			return count + 2;
		}
	}
	return 0;
}

static size_t read_weights(struct cursor *c, uint8_t weights[256])
{
	size_t header = cursor_u8(c), count;
	struct str pairs;

	if (header < 128)
		return read_coded_weights(cursor_part(c, header), weights);
	count = header - 127;
	pairs = cursor_bytes(c, (count + 1) / 2);
	for (size_t i = 0; i < 2 * pairs.len; i++)
		weights[i] = (uint8_t)pairs.data[i / 2] >> (i & 1 ? 0 : 4) & 15;
	return c->failed ? 0 : count;
}

bool huffman_read_table(struct cursor *c, struct huffman_table *table)
{
	uint8_t weights[256] = { 0 };
	size_t count = read_weights(c, weights), starts[17] = { 0 };
	uint32_t total = 0, missing;
	unsigned longest;

	for (size_t i = 0; i < count; i++)
		total += 1U << weights[i] >> 1;
	if (!total || total >= 1 << HUFFMAN_BITS_MAX)
		return false;
	/* The last weight is left out: it is whatever brings the total to a power of two. */
	longest = highest_bit(total) + 1;
	missing = (1U << longest) - total;
	if (missing & (missing - 1))
		return false;
	weights[count++] = (uint8_t)(highest_bit(missing) + 1);

	/* The table is always spread over the most bits, so that decoding shifts by a constant. */
	for (size_t i = 0; i < count; i++)
		starts[weights[i] + 1] += (size_t)(1U << weights[i] >> 1) << (HUFFMAN_BITS_MAX - longest);
	for (size_t weight = 1; weight < COUNT_OF(starts); weight++)
		starts[weight] += starts[weight - 1];
	for (size_t i = 0; i < count; i++) {
		size_t share = (size_t)(1U << weights[i] >> 1) << (HUFFMAN_BITS_MAX - longest), at = starts[weights[i]];

		for (starts[weights[i]] += share; share--; at++) {
			table->codes[at].symbol = (uint8_t)i;
			table->codes[at].bits = (uint8_t)(longest + 1 - weights[i]);
		}
	}
	table->ready = true;
	return true;
}

static inline uint8_t next_symbol(const struct huffman_table *table, struct bitstream *bits)
{
	size_t code = (size_t)(bits->window >> (64 - HUFFMAN_BITS_MAX));

	bitstream_drop(bits, table->codes[code].bits);
	return table->codes[code].symbol;
}

static bool finish_stream(const struct huffman_table *table, struct bitstream bits, uint8_t *to, const uint8_t *end)
{
	for (; to < end; to++) {
		bitstream_refill(&bits);
		*to = next_symbol(table, &bits);
	}
	return !bits.left;
}

static bool open_next(struct bitstream *bits, struct cursor *c, size_t size)
{
	struct cursor part = cursor_part(c, size);

	return bitstream_open(bits, part.pos, part.left);
}

bool huffman_decode(const struct huffman_table *table, struct cursor c, bool four_streams, uint8_t *to, size_t count)
{
	size_t quarter = (count + 3) / 4, done = 0;
	struct bitstream a, b, d, e;
	struct cursor sizes;

	if (!four_streams)
		return open_next(&a, &c, c.left) && finish_stream(table, a, to, to + count);
	sizes = cursor_part(&c, 6);
	if (3 * quarter > count || !open_next(&a, &c, cursor_u16(&sizes)) || !open_next(&b, &c, cursor_u16(&sizes)) ||
	    !open_next(&d, &c, cursor_u16(&sizes)) || !open_next(&e, &c, c.left))
		return false;
	/* Interleaved, the four streams hide each other's latency. One refill covers five codes. */
	while (done + 5 <= count - 3 * quarter) {
		bitstream_refill(&a);
		bitstream_refill(&b);
		bitstream_refill(&d);
		bitstream_refill(&e);
		for (size_t stop = done + 5; done < stop; done++) {
			to[done] = next_symbol(table, &a);
			to[done + quarter] = next_symbol(table, &b);
			to[done + 2 * quarter] = next_symbol(table, &d);
			to[done + 3 * quarter] = next_symbol(table, &e);
		}
	}
	return finish_stream(table, a, to + done, to + quarter) &&
	       finish_stream(table, b, to + quarter + done, to + 2 * quarter) &&
	       finish_stream(table, d, to + 2 * quarter + done, to + 3 * quarter) &&
	       finish_stream(table, e, to + 3 * quarter + done, to + count);
}
