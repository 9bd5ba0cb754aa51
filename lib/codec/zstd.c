#include "codec/zstd.h"

#include "codec/checksums.h"
#include "codec/codec.h"
#include "codec/zstd_block.h"

#define FRAME_MAGIC 0xfd2fb528
#define SKIPPABLE_MAGIC 0x184d2a50 /* and the 15 after it */
#define SIZE_UNKNOWN UINT64_MAX
/* The most that the zstd program can write. Data seldom refers as far back as its window allows. */
#define DECLARED_WINDOW_MAX BIT(31)

static const char window_too_large[] =
	"the zstd window is larger than the limit of " STRING_OF(WINDOW_LIMIT_MIB) " MiB";

enum { HAS_CHECKSUM = 0x04, RESERVED = 0x08, SINGLE_SEGMENT = 0x20 };
enum { BLOCK_RAW, BLOCK_RLE, BLOCK_COMPRESSED };
/* Each step waits for a known number of bytes. */
enum step { MAGIC, SKIP_SIZE, SKIP, DESCRIPTOR, FRAME_HEADER, BLOCK_HEADER, BLOCK, CHECKSUM };

struct zstd {
	enum step step;
	size_t wanted, gathered;
	const char *error;

	unsigned descriptor;
	uint32_t block_header;
	uint64_t content_size, produced, to_skip;
	size_t block_max;
	struct xxhash checksum;
	struct window window;

	struct zstd_tables tables;
	uint8_t staged[BITSTREAM_MARGIN + ZSTD_BLOCK_MAX];
};

static void expect(struct zstd *z, enum step step, size_t bytes)
{
	z->step = step;
	z->wanted = bytes;
	z->gathered = 0;
}

static bool is_magic(uint32_t magic)
{
	return magic == FRAME_MAGIC || (magic & ~15U) == SKIPPABLE_MAGIC;
}

struct zstd *zstd_new(void)
{
	struct zstd *z = mem_resize(NULL, 1, sizeof *z);

	/* The tables and the stage are large, and written before they are read. */
	memset(z, 0, offsetof(struct zstd, tables));
	memset(z->staged, 0, BITSTREAM_MARGIN);
	expect(z, MAGIC, 4);
	return z;
}

void zstd_free(struct zstd *z)
{
	if (z)
		free(z->window.start);
	free(z);
}

static size_t dictionary_id_size(unsigned descriptor)
{
	return 1U << (descriptor & 3) >> 1;
}

static size_t content_size_size(unsigned descriptor)
{
	return descriptor >> 6 ? 1U << (descriptor >> 6) : !!(descriptor & SINGLE_SEGMENT);
}

static const char *start_frame(struct zstd *z, struct cursor c)
{
	size_t id_size = dictionary_id_size(z->descriptor), size_size = content_size_size(z->descriptor);
	unsigned code = z->descriptor & SINGLE_SEGMENT ? 0 : cursor_u8(&c);
	uint64_t window = (uint64_t)(8 + (code & 7)) << (7 + (code >> 3));

	if (z->descriptor & RESERVED)
		return "damaged zstd frame header";
	if (id_size && cursor_uint(&c, id_size))
		return "the zstd frame needs a dictionary";
	z->content_size = size_size ? cursor_uint(&c, size_size) + (size_size == 2 ? 256 : 0) : SIZE_UNKNOWN;
	if (z->descriptor & SINGLE_SEGMENT)
		window = z->content_size;
	if (window > DECLARED_WINDOW_MAX)
		return window_too_large;
	z->block_max = size_min(window, ZSTD_BLOCK_MAX);
	window_reset(&z->window, window);
	z->produced = 0;
	zstd_tables_reset(&z->tables);
	xxhash_start(&z->checksum);
	expect(z, BLOCK_HEADER, 3);
	return NULL;
}

static const char *read_block(struct zstd *z, struct cursor c, struct str *plain)
{
	struct window *history = &z->window;
	size_t size = z->block_header >> 3;
	unsigned type = z->block_header >> 1 & 3;
	uint8_t *start;

	window_make_room(history, z->block_max);
	start = history->pos;
	if (type == BLOCK_RAW)
		history->pos = (uint8_t *)memcpy(start, c.pos, size) + size;
	else if (type == BLOCK_RLE)
		history->pos = (uint8_t *)memset(start, cursor_u8(&c), size) + size;
	else if (!zstd_decode_block(&z->tables, c, history, z->block_max))
		return window_has_lost_data(history) ? window_too_large : "damaged zstd block";
	*plain = (struct str){ (const char *)start, (size_t)(history->pos - start) };
	z->produced += plain->len;
	if (z->descriptor & HAS_CHECKSUM)
		xxhash_add(&z->checksum, start, plain->len);
	if (!(z->block_header & 1))
		expect(z, BLOCK_HEADER, 3);
	else if (z->content_size != SIZE_UNKNOWN && z->content_size != z->produced)
		return "the zstd frame is not of the size it states";
	else
		expect(z, z->descriptor & HAS_CHECKSUM ? CHECKSUM : MAGIC, 4);
	return NULL;
}

static const char *read_block_header(struct zstd *z, struct cursor c)
{
	unsigned type;
	size_t size;

	z->block_header = cursor_u16(&c);
	z->block_header |= (uint32_t)cursor_u8(&c) << 16;
	type = z->block_header >> 1 & 3;
	size = z->block_header >> 3;
	expect(z, BLOCK, type == BLOCK_RLE ? 1 : size);
	if (type > BLOCK_COMPRESSED || size > (type == BLOCK_COMPRESSED ? ZSTD_BLOCK_MAX : z->block_max))
		return "damaged zstd block header";
	return NULL;
}

static const char *take_step(struct zstd *z, struct str *plain)
{
	struct cursor c = cursor_over(z->staged + BITSTREAM_MARGIN, z->wanted, false);
	uint32_t magic;

	switch (z->step) {
	case MAGIC:
		magic = cursor_u32(&c);
		expect(z, magic == FRAME_MAGIC ? DESCRIPTOR : SKIP_SIZE, magic == FRAME_MAGIC ? 1 : 4);
		return is_magic(magic) ? NULL : "not a zstd frame";
	case SKIP_SIZE:
	case SKIP:
		z->to_skip = z->step == SKIP ? z->to_skip - z->wanted : cursor_u32(&c);
		expect(z, z->to_skip ? SKIP : MAGIC, z->to_skip ? size_min(z->to_skip, ZSTD_BLOCK_MAX) : 4);
		return NULL;
	case DESCRIPTOR:
		z->descriptor = cursor_u8(&c);
		expect(z, FRAME_HEADER,
		       !(z->descriptor & SINGLE_SEGMENT) + dictionary_id_size(z->descriptor) +
			       content_size_size(z->descriptor));
		return NULL;
	case FRAME_HEADER:
		return start_frame(z, c);
	case BLOCK_HEADER:
		return read_block_header(z, c);
	case BLOCK:
		return read_block(z, c, plain);
	default:
		expect(z, MAGIC, 4);
		return cursor_u32(&c) == (uint32_t)xxhash_result(&z->checksum) ? NULL : "wrong zstd checksum";
	}
}

bool zstd_next(struct zstd *z, struct str *packed, struct str *plain)
{
	*plain = (struct str){ "", 0 };
	while (!z->error && !plain->len) {
		size_t part = size_min(z->wanted - z->gathered, packed->len);

		if (part)
			memcpy(z->staged + BITSTREAM_MARGIN + z->gathered, packed->data, part);
		*packed = str_from(*packed, part);
		z->gathered += part;
		if (z->gathered < z->wanted)
			return false;
		z->error = take_step(z, plain);
	}
	return !z->error;
}

const char *zstd_error(const struct zstd *z)
{
	return z->error;
}

bool zstd_is_inside_block(const struct zstd *z)
{
	return z->gathered || (z->step != MAGIC && z->step != BLOCK_HEADER);
}

static bool has_magic(const uint8_t *start)
{
	return is_magic(load32(start, false));
}

static void *open_zstd(void)
{
	return zstd_new();
}

static void close_zstd(void *z)
{
	zstd_free(z);
}

static const char *step(void *state, struct input *in, struct str *plain)
{
	struct zstd *z = state;
	struct str packed;

	if (!input_need(in, 1))
		return z->step != MAGIC || z->gathered ? "the zstd data is cut short" : codec_end;
	packed = (struct str){ (const char *)in->pos, input_buffered(in) };
	zstd_next(z, &packed, plain);
	input_consume(in, input_buffered(in) - packed.len);
	return z->error;
}

const struct codec zstd_codec = { "the zstd data unpacks to more than its limit", has_magic, open_zstd, step,
				  close_zstd };
