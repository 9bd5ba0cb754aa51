/* xz files: streams of a header, blocks of LZMA2, an index of the blocks and a footer. */
#include "codec/codec.h"
#include "codec/crc.h"
#include "codec/lzma2.h"
#include "codec/protobuf.h"
#include "codec/sha256.h"

#define STREAM_HEADER_SIZE 12 /* and of the footer */
#define CRC_SIZE 4
#define VARINT_MAX 9
#define SIZE_UNSTATED UINT64_MAX
#define FILTER_LZMA2 0x21

enum check { CHECK_NONE = 0, CHECK_CRC32 = 1, CHECK_CRC64 = 4, CHECK_SHA256 = 10 };
enum { FILTER_COUNT_MASK = 0x03, RESERVED_FLAGS = 0x3c, HAS_PACKED_SIZE = 0x40, HAS_PLAIN_SIZE = 0x80 };

static const uint8_t magic[] = { 0xfd, '7', 'z', 'X', 'Z', 0 };
static const uint8_t check_sizes[16] = { [CHECK_CRC32] = 4, [CHECK_CRC64] = 8, [CHECK_SHA256] = SHA256_SIZE };
static const char cut_short[] = "the xz data is cut short";
static const char bad_block_header[] = "damaged xz block header";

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
};

struct xz {
	enum { FIRST_STREAM, BLOCK_OR_INDEX, CHUNK, NEXT_STREAM } expected;
	enum check check;
	struct size_list sizes;
	struct block block;
	struct lzma2 lzma2;
};

static bool has_magic(const uint8_t *start)
{
	return !memcmp(start, magic, sizeof magic);
}

static void *open_xz(void)
{
	return mem_zeroed(1, sizeof(struct xz));
}

static void close_xz(void *state)
{
	lzma2_free(&((struct xz *)state)->lzma2);
	free(state);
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
	unsigned flags;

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
	    !lzma2_start(&z->lzma2, cursor_u8(&c)) || !is_all_zeros(c))
		return bad_block_header;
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
		return "damaged xz block";
	if (z->check == CHECK_SHA256)
		sha256_finish(&block->sha256, check);
	else
		store64(check, block->crc, false);
	list_add(&z->sizes, end - block->header_offset + check_size, block->size);
	z->expected = BLOCK_OR_INDEX;
	return memcmp(c.pos, check, check_size) ? "wrong xz checksum" : NULL;
}

static const char *read_chunk(struct xz *z, struct input *in, struct str *plain)
{
	static const char *const errors[] = {
		[LZMA2_CUT_SHORT] = cut_short,
		[LZMA2_DAMAGED] = "damaged xz block",
		[LZMA2_PAST_LIMIT] = "the xz dictionary is larger than the limit of " STRING_OF(
			WINDOW_LIMIT_MIB) " MiB; unpack it with xz -d",
	};
	enum lzma2_status status = lzma2_next(&z->lzma2, in, plain);
	struct block *block = &z->block;

	block->size += plain->len;
	if (z->check == CHECK_CRC32)
		block->crc = crc32_add((uint32_t)block->crc, plain->data, plain->len);
	else if (z->check == CHECK_CRC64)
		block->crc = crc64_add(block->crc, plain->data, plain->len);
	else if (z->check == CHECK_SHA256)
		sha256_add(&block->sha256, plain->data, plain->len);
	return status == LZMA2_DONE ? end_block(z, in) : errors[status];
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
