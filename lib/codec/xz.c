/* xz files: streams of a header, blocks of LZMA2 chunks, an index of the blocks and a footer. */
#include "codec/checksums.h"
#include "codec/codec.h"
#include "codec/lzma.h"
#include "codec/protobuf.h"

#define STREAM_HEADER_SIZE 12 /* and of the footer */
#define CRC_SIZE 4
#define VARINT_MAX 9
#define SIZE_UNSTATED UINT64_MAX
#define FILTER_LZMA2 0x21
#define DICTIONARY_CODE_MAX 40

enum check { CHECK_NONE = 0, CHECK_CRC32 = 1, CHECK_CRC64 = 4, CHECK_SHA256 = 10 };
enum { FILTER_COUNT_MASK = 0x03, RESERVED_FLAGS = 0x3c, HAS_PACKED_SIZE = 0x40, HAS_PLAIN_SIZE = 0x80 };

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

static const uint8_t magic[] = { 0xfd, '7', 'z', 'X', 'Z', 0 };
static const uint8_t check_sizes[16] = { [CHECK_CRC32] = 4, [CHECK_CRC64] = 8, [CHECK_SHA256] = SHA256_SIZE };
static const char cut_short[] = "the xz data is cut short";
static const char bad_block_header[] = "damaged xz block header";
static const char bad_block[] = "damaged xz block";
static const char dictionary_too_large[] =
	"the xz dictionary is larger than the limit of " STRING_OF(WINDOW_LIMIT_MIB) " MiB; unpack it with xz -d";

/* These prepare machine code or sound for LZMA2. xz uses them only when asked. */
#define REFUSAL(filter) "the xz data uses the " filter " filter, which is unsupported; unpack it with xz -d"
static const char *const filter_refusals[] = {
	[3] = REFUSAL("delta"),	    [4] = REFUSAL("x86 BCJ"),	 [5] = REFUSAL("PowerPC BCJ"),
	[6] = REFUSAL("IA-64 BCJ"), [7] = REFUSAL("ARM BCJ"),	 [8] = REFUSAL("ARM-Thumb BCJ"),
	[9] = REFUSAL("SPARC BCJ"), [10] = REFUSAL("ARM64 BCJ"), [11] = REFUSAL("RISC-V BCJ"),
};

/* Stands for the sizes of a stream's blocks, to be compared with its index in constant memory. */
struct size_list {
	uint64_t count, crc;
};

struct block {
	uint64_t header_offset, data_offset, stated_packed_size, stated_size, size;
	uint64_t crc;
	struct sha256 sha256;
	uint64_t dictionary_size, position; /* the position counts from the dictionary's last reset */
	bool has_dictionary, has_properties;
};

struct xz {
	enum { FIRST_STREAM, BLOCK_OR_INDEX, CHUNK, NEXT_STREAM } expected;
	enum check check;
	struct size_list sizes;
	struct block block;
	struct lzma *lzma;
	struct window window;
};

static bool has_magic(const uint8_t *start)
{
	return !memcmp(start, magic, sizeof magic);
}

static void *open_xz(void)
{
	struct xz *z = mem_zeroed(1, sizeof *z);

	z->lzma = lzma_new();
	return z;
}

static void close_xz(void *state)
{
	struct xz *z = state;

	free(z->lzma);
	free(z->window.start);
	free(z);
}

static void list_add(struct size_list *list, uint64_t unpadded_size, uint64_t size)
{
	const uint64_t pair[] = { unpadded_size, size };

	list->count++;
	list->crc = crc64_add(list->crc, pair, sizeof pair);
}

static bool is_all_zeros(struct cursor c)
{
	while (c.left)
		if (cursor_u8(&c))
			return false;
	return !c.failed;
}

static const char *read_stream_header(struct xz *z, struct input *in)
{
	struct cursor c, flags;

	input_need(in, sizeof magic);
	if (memcmp(in->pos, magic, size_min(input_buffered(in), sizeof magic)))
		return z->expected == FIRST_STREAM ? "not xz data" : "other bytes follow the xz data";
	c = take_bytes(in, STREAM_HEADER_SIZE);
	if (!cursor_skip(&c, sizeof magic))
		return cut_short;
	flags = cursor_part(&c, 2);
	if (cursor_u32(&c) != crc32_add(0, flags.pos, flags.left) || flags.pos[0] ||
	    flags.pos[1] >= COUNT_OF(check_sizes))
		return "damaged xz stream header";
	z->check = flags.pos[1];
	z->sizes = (struct size_list){ 0 };
	z->expected = BLOCK_OR_INDEX;
	return z->check == CHECK_NONE || check_sizes[z->check] ? NULL : "the xz data has an unknown type of checksum";
}

/* Numbers are coded as protobuf's are. */
static const char *read_block_header(struct xz *z, struct input *in)
{
	uint64_t offset = input_offset(in), filter;
	size_t size = 4 * ((size_t)*in->pos + 1);
	struct cursor rest = take_bytes(in, size), c = cursor_part(&rest, size - CRC_SIZE);
	struct block *block = &z->block;
	unsigned flags, dictionary;

	if (rest.failed)
		return cut_short;
	if (cursor_u32(&rest) != crc32_add(0, c.pos, c.left))
		return bad_block_header;
	cursor_skip(&c, 1);
	flags = cursor_u8(&c);
	*block = (struct block){ .header_offset = offset, .data_offset = input_offset(in) };
	block->stated_packed_size = flags & HAS_PACKED_SIZE ? proto_varint(&c) : SIZE_UNSTATED;
	block->stated_size = flags & HAS_PLAIN_SIZE ? proto_varint(&c) : SIZE_UNSTATED;
	filter = proto_varint(&c);
	if (!c.failed && filter != FILTER_LZMA2)
		return filter < COUNT_OF(filter_refusals) && filter_refusals[filter]
			       ? filter_refusals[filter]
			       : "the xz data uses an unknown filter";
	/* LZMA2 ends the chain of filters, and has one byte of properties. */
	if (flags & (FILTER_COUNT_MASK | RESERVED_FLAGS) || proto_varint(&c) != 1 ||
	    (dictionary = cursor_u8(&c)) > DICTIONARY_CODE_MAX || !is_all_zeros(c))
		return bad_block_header;
	block->dictionary_size = (uint64_t)(2 + (dictionary & 1)) << (11 + dictionary / 2);
	sha256_start(&block->sha256);
	z->expected = CHUNK;
	return NULL;
}

static const char *end_block(struct xz *z, struct input *in)
{
	struct block *block = &z->block;
	uint64_t end = input_offset(in), packed_size = end - block->data_offset;
	size_t padding = -packed_size & 3, check_size = check_sizes[z->check];
	struct cursor c = take_bytes(in, padding + check_size);
	uint8_t check[SHA256_SIZE];

	if (c.failed)
		return cut_short;
	if ((block->stated_packed_size != SIZE_UNSTATED && block->stated_packed_size != packed_size) ||
	    (block->stated_size != SIZE_UNSTATED && block->stated_size != block->size))
		return "the xz block is not of the size it states";
	if (!is_all_zeros(cursor_part(&c, padding)))
		return bad_block;
	if (z->check == CHECK_SHA256)
		sha256_finish(&block->sha256, check);
	else
		store64(check, block->crc, false);
	list_add(&z->sizes, end - block->header_offset + check_size, block->size);
	z->expected = BLOCK_OR_INDEX;
	return memcmp(c.pos, check, check_size) ? "wrong xz checksum" : NULL;
}

/* Does the resets that a chunk asks for. False if it lacks one that it needs. */
static bool reset(struct xz *z, unsigned control, unsigned properties)
{
	struct block *block = &z->block;

	if (control == CHUNK_STORED_NEW_DICTIONARY || control >= CHUNK_NEW_DICTIONARY) {
		window_reset(&z->window, block->dictionary_size);
		block->position = 0;
		block->has_dictionary = true;
		block->has_properties = false;
	}
	if (control >= CHUNK_NEW_PROPERTIES)
		block->has_properties = lzma_set_properties(z->lzma, properties);
	if (control >= CHUNK_NEW_STATE)
		lzma_reset_state(z->lzma);
	return block->has_dictionary && (control <= CHUNK_STORED || block->has_properties);
}

static void count_content(struct block *block, enum check check, struct str plain)
{
	block->size += plain.len;
	block->position += plain.len;
	if (check == CHECK_CRC32)
		block->crc = crc32_add((uint32_t)block->crc, plain.data, plain.len);
	else if (check == CHECK_CRC64)
		block->crc = crc64_add(block->crc, plain.data, plain.len);
	else if (check == CHECK_SHA256)
		sha256_add(&block->sha256, plain.data, plain.len);
}

/* `plain` gets what was decoded, even of a chunk that fails. */
static const char *read_chunk(struct xz *z, struct input *in, struct str *plain)
{
	struct cursor first = take_bytes(in, 1), c;
	unsigned control = cursor_u8(&first);
	bool is_lzma = control >= CHUNK_LZMA, is_sound = true;
	size_t size, packed_size;
	struct str packed;
	uint8_t *start;

	if (control == CHUNK_END)
		return first.failed ? cut_short : end_block(z, in);
	c = take_bytes(in, !is_lzma ? 2 : control < CHUNK_NEW_PROPERTIES ? 4 : 5);
	if (c.failed)
		return cut_short;
	c.big = true;
	size = (is_lzma ? (control & 0x1f) << 16 : 0) + cursor_u16(&c) + 1;
	packed_size = is_lzma ? cursor_u16(&c) + 1U : size;
	if ((control > CHUNK_STORED && !is_lzma) || !reset(z, control, cursor_u8(&c)))
		return bad_block;
	packed = input_peek(in, packed_size);
	input_consume(in, packed.len);
	window_make_room(&z->window, size);
	start = z->window.pos;
	if (is_lzma)
		is_sound = lzma_decode_chunk(z->lzma, packed, &z->window, z->block.position, size);
	else
		z->window.pos = mempcpy(start, packed.data, packed.len);
	*plain = (struct str){ (const char *)start, (size_t)(z->window.pos - start) };
	count_content(&z->block, z->check, *plain);
	if (packed.len < packed_size)
		return cut_short;
	return is_sound ? NULL : window_has_lost_data(&z->window) ? dictionary_too_large : bad_block;
}

/* Returns 0 past the end of the input, which the footer then meets too. */
static uint64_t index_number(struct input *in, uint32_t *crc)
{
	struct cursor c;
	uint64_t number;

	input_need(in, VARINT_MAX);
	c = (struct cursor){ .pos = in->pos, .left = size_min(input_buffered(in), VARINT_MAX) };
	number = proto_varint(&c);
	*crc = crc32_add(*crc, in->pos, (size_t)(c.pos - in->pos));
	input_consume(in, (size_t)(c.pos - in->pos));
	return number;
}

static const char *read_footer(struct xz *z, struct cursor c, uint64_t index_size)
{
	uint32_t crc = cursor_u32(&c);
	struct cursor fields = cursor_part(&c, 6);

	z->expected = NEXT_STREAM;
	if (crc != crc32_add(0, fields.pos, fields.left) || 4 * ((uint64_t)cursor_u32(&fields) + 1) != index_size ||
	    cursor_u8(&fields) || cursor_u8(&fields) != z->check || !str_is(cursor_bytes(&c, 2), "YZ"))
		return "damaged xz stream footer";
	return NULL;
}

static const char *read_index(struct xz *z, struct input *in)
{
	uint64_t start = input_offset(in), size;
	struct size_list listed = { 0 };
	uint32_t crc = 0;
	struct cursor c, padding;

	index_number(in, &crc); /* the zero that tells it from a block */
	if (index_number(in, &crc) != z->sizes.count)
		return input_need(in, 1) ? "damaged xz index" : cut_short;
	while (listed.count < z->sizes.count) {
		uint64_t unpadded_size = index_number(in, &crc);

		list_add(&listed, unpadded_size, index_number(in, &crc));
	}
	size = input_offset(in) - start;
	c = take_bytes(in, (-size & 3) + CRC_SIZE + STREAM_HEADER_SIZE);
	if (c.failed)
		return cut_short;
	padding = cursor_part(&c, -size & 3);
	if (listed.crc != z->sizes.crc || !is_all_zeros(padding) ||
	    cursor_u32(&c) != crc32_add(crc, padding.pos, padding.left))
		return "damaged xz index";
	return read_footer(z, c, size + padding.left + CRC_SIZE);
}

static const char *step(void *state, struct input *in, struct str *plain)
{
	struct xz *z = state;

	if (z->expected == CHUNK)
		return read_chunk(z, in, plain);
	if (z->expected == BLOCK_OR_INDEX)
		return !input_need(in, 1) ? cut_short : *in->pos ? read_block_header(z, in) : read_index(z, in);
	if (z->expected == NEXT_STREAM) {
		if (skip_zeros(in) % 4)
			return "the padding after the xz data is not a multiple of 4 bytes";
		if (!input_need(in, 1))
			return codec_end;
	}
	return read_stream_header(z, in);
}

const struct codec xz_codec = { "the xz data unpacks to more than its limit", has_magic, open_xz, step, close_xz };
