#include "codec/zstd_block.h"

enum { LITERAL_LENGTH, OFFSET, MATCH_LENGTH };
enum { LITERALS_RAW, LITERALS_RLE, LITERALS_CODED, LITERALS_CODED_AS_BEFORE };
enum { CODES_PREDEFINED, CODES_RLE, CODES_GIVEN, CODES_AS_BEFORE };

/* A code stands for a base value and extra bits; each base follows on from the code before. */
static const struct alphabet {
	unsigned log_max;
	size_t symbols;
	uint32_t first_base;
	uint8_t extra_bits[FSE_SYMBOLS_MAX];
	struct fse_counts predefined;
} alphabets[3] = {
	/* clang-format off */
	[LITERAL_LENGTH] = { 9, 36, 0,
		{ [16] = 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 },
		{ 6, 36, { 4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1,
			   1, -1, -1, -1, -1 } } },
	[OFFSET] = { 8, 32, 1,
		{ 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27,
		  28, 29, 30, 31 },
		{ 5, 29, { 1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1,
			   -1 } } },
	[MATCH_LENGTH] = { 9, 53, 3,
		{ [32] = 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 },
		{ 6, 53, { 1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
			   1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1 } } },
	/* clang-format on */
};

void zstd_tables_reset(struct zstd_tables *tables)
{
	tables->huffman.ready = false;
	memset(tables->has_codes, 0, sizeof tables->has_codes);
	memcpy(tables->recent_offsets, (size_t[]){ 1, 4, 8 }, sizeof tables->recent_offsets);
}

static bool read_literals(struct zstd_tables *tables, struct cursor *c, size_t *count)
{
	static const uint8_t header_sizes[2][4] = { { 1, 2, 1, 3 }, { 3, 3, 4, 5 } };
	uint64_t header = cursor_u8(c);
	unsigned type = header & 3, form = header >> 2 & 3, size = header_sizes[type >= LITERALS_CODED][form];
	unsigned width = type < LITERALS_CODED ? 20 : form < 2 ? 10 : form == 2 ? 14 : 18;
	struct cursor coded;

	for (unsigned i = 1; i < size; i++)
		header |= (uint64_t)cursor_u8(c) << 8 * i;
	*count = (size_t)(size == 1 ? header >> 3 : bits_of(header, width + 3, 4));
	if (*count > ZSTD_BLOCK_MAX)
		return false;
	if (type == LITERALS_RAW) {
		struct str raw = cursor_bytes(c, *count);

		memcpy(tables->literals, raw.data, raw.len);
	} else if (type == LITERALS_RLE) {
		memset(tables->literals, cursor_u8(c), *count);
	} else {
		coded = cursor_part(c, header >> (width + 4));
		if (type == LITERALS_CODED ? !huffman_read_table(&coded, &tables->huffman) : !tables->huffman.ready)
			return false;
		return huffman_decode(&tables->huffman, coded, form != 0, tables->literals, *count);
	}
	return !c->failed;
}

static bool read_codes(struct zstd_tables *tables, struct cursor *c, unsigned which, unsigned mode)
{
	const struct alphabet *alphabet = &alphabets[which];
	struct fse_table *table = &tables->codes[which];
	struct fse_counts counts = alphabet->predefined;
	uint32_t bases[FSE_SYMBOLS_MAX] = { alphabet->first_base };

	if (mode == CODES_AS_BEFORE)
		return tables->has_codes[which];
	if (mode == CODES_RLE) {
		counts = (struct fse_counts){ .symbols = cursor_u8(c) + 1U };
		if (counts.symbols > alphabet->symbols)
			return false;
		counts.count[counts.symbols - 1] = 1;
	} else if (mode == CODES_GIVEN && !fse_read_counts(c, alphabet->log_max, alphabet->symbols, &counts)) {
		return false;
	}
	fse_build(table, &counts);
	for (size_t i = 1; i < alphabet->symbols; i++)
		bases[i] = bases[i - 1] + (1U << alphabet->extra_bits[i - 1]);
	for (struct fse_state *state = table->states; state < table->states + (1U << table->log); state++) {
		state->extra_bits = alphabet->extra_bits[state->value];
		state->value = bases[state->value];
	}
	tables->has_codes[which] = true;
	return true;
}

static size_t read_sequence_count(struct cursor *c)
{
	size_t first = cursor_u8(c);

	return first < 128 ? first : first < 255 ? (first - 128) * 256 + cursor_u8(c) : cursor_u16(c) + (size_t)0x7f00;
}

/* Values 1 to 3 name a recent offset, and mean the next one along if the sequence has no literals. */
static inline size_t resolve_offset(size_t recent[3], size_t value, bool no_literals)
{
	size_t offset = value - 3;

	if (value <= 3) {
		value += no_literals;
		if (value == 1)
			return recent[0];
		offset = value == 2 ? recent[1] : value == 3 ? recent[2] : recent[0] - 1;
	}
	if (value != 2)
		recent[2] = recent[1];
	recent[1] = recent[0];
	return recent[0] = offset;
}

static inline struct fse_state next_state(const struct fse_table *table, struct fse_state state, struct bitstream *bits)
{
	return table->states[state.next + bitstream_take(bits, state.next_bits)];
}

/* Runs the sequences. `room` is how much the matches may add. Returns the literals used, or SIZE_MAX on damage. */
static size_t run_sequences(struct zstd_tables *tables, struct bitstream bits, size_t count, size_t literal_count,
			    struct window *history, size_t room)
{
	const struct fse_table *codes = tables->codes;
	struct fse_state literal = codes[LITERAL_LENGTH].states[bitstream_take(&bits, codes[LITERAL_LENGTH].log)];
	struct fse_state offset = codes[OFFSET].states[bitstream_take(&bits, codes[OFFSET].log)];
	struct fse_state match = codes[MATCH_LENGTH].states[bitstream_take(&bits, codes[MATCH_LENGTH].log)];
	size_t recent[3] = { tables->recent_offsets[0], tables->recent_offsets[1], tables->recent_offsets[2] },
	       used = 0;
	uint8_t *to = history->pos;

	while (count--) {
		size_t distance, match_len, literal_len;

		bitstream_refill(&bits);
		distance = offset.value + bitstream_take(&bits, offset.extra_bits);
		match_len = match.value + bitstream_take(&bits, match.extra_bits);
		/* The three states can take 26 of the 57 bits. */
		if (UNLIKELY(offset.extra_bits + match.extra_bits + literal.extra_bits > 31))
			bitstream_refill(&bits);
		literal_len = literal.value + bitstream_take(&bits, literal.extra_bits);
		distance = resolve_offset(recent, distance, !literal_len);
		if (count) {
			literal = next_state(&codes[LITERAL_LENGTH], literal, &bits);
			match = next_state(&codes[MATCH_LENGTH], match, &bits);
			offset = next_state(&codes[OFFSET], offset, &bits);
		}
		if (UNLIKELY(literal_len > literal_count - used || match_len > room))
			return SIZE_MAX;
		copy_in_strides(to, tables->literals + used, literal_len);
		used += literal_len;
		to += literal_len;
		if (!window_copy(history, to, distance, match_len))
			return SIZE_MAX;
		to += match_len;
		room -= match_len;
	}
	memcpy(tables->recent_offsets, recent, sizeof recent);
	history->pos = to;
	return bits.left ? SIZE_MAX : used;
}

bool zstd_decode_block(struct zstd_tables *tables, struct cursor block, struct window *history, size_t most)
{
	size_t literal_count, sequence_count, used = 0;
	struct bitstream bits;

	if (!read_literals(tables, &block, &literal_count) || literal_count > most)
		return false;
	sequence_count = read_sequence_count(&block);
	if (sequence_count) {
		unsigned modes = cursor_u8(&block);

		for (unsigned which = 0; which < 3; which++)
			if (!read_codes(tables, &block, which, modes >> (6 - 2 * which) & 3))
				return false;
		if ((modes & 3) || !bitstream_open(&bits, block.pos, block.left))
			return false;
		used = run_sequences(tables, bits, sequence_count, literal_count, history, most - literal_count);
	}
	if (used == SIZE_MAX || block.failed || (!sequence_count && block.left))
		return false;
	memcpy(history->pos, tables->literals + used, literal_count - used);
	history->pos += literal_count - used;
	return true;
}
