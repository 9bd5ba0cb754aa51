/* gzip files (RFC 1952): members of a header, deflate blocks and a trailer. */
#include "codec/checksums.h"
#include "codec/codec.h"
#include "codec/inflate.h"

#define MAGIC "\x1f\x8b\x08" /* the last byte names deflate, the only method */
#define FIXED_HEADER_SIZE 10
#define FLAGS_OFFSET 3
#define TRAILER_SIZE 8

enum { HAS_HEADER_CRC = 0x02, HAS_EXTRA = 0x04, HAS_NAME = 0x08, HAS_COMMENT = 0x10, RESERVED_FLAGS = 0xe0 };

static const char *const errors[] = { INFLATE_ERRORS("gzip") };

struct gzip {
	enum { FIRST_HEADER, BLOCKS, TRAILER, NEXT_HEADER } expected;
	struct inflate *inflate;
	struct buffer output;
	uint32_t crc;  /* of the header so far, then of the content */
	uint32_t size; /* the format keeps only these low bits */
};

static bool has_magic(const uint8_t *start)
{
	return !memcmp(start, MAGIC, strlen(MAGIC));
}

static void *open_gzip(void)
{
	struct gzip *g = mem_zeroed(1, sizeof *g);

	g->inflate = inflate_new();
	return g;
}

static void close_gzip(void *state)
{
	struct gzip *g = state;

	free(g->inflate);
	free(g->output.data);
	free(g);
}

/* Returns 0 past the end of the input, which the blocks then meet too. */
static uint8_t header_byte(struct gzip *g, struct input *in)
{
	struct cursor c = take_bytes(in, 1);

	g->crc = crc32_add(g->crc, c.pos, c.left);
	return cursor_u8(&c);
}

static unsigned header_u16(struct gzip *g, struct input *in)
{
	unsigned low = header_byte(g, in);

	return low | (unsigned)header_byte(g, in) << 8;
}

static void skip_string(struct gzip *g, struct input *in)
{
	while (header_byte(g, in))
		continue;
}

static const char *read_header(struct gzip *g, struct input *in)
{
	uint8_t fixed[FIXED_HEADER_SIZE], flags;

	input_need(in, strlen(MAGIC));
	if (memcmp(in->pos, MAGIC, size_min(input_buffered(in), strlen(MAGIC))))
		return g->expected == FIRST_HEADER ? "not gzip data" : "other bytes follow the gzip data";
	g->crc = 0;
	for (size_t i = 0; i < sizeof fixed; i++)
		fixed[i] = header_byte(g, in);
	flags = fixed[FLAGS_OFFSET];
	if (flags & RESERVED_FLAGS)
		return "damaged gzip header";
	for (unsigned left = flags & HAS_EXTRA ? header_u16(g, in) : 0; left; left--)
		header_byte(g, in);
	if (flags & HAS_NAME)
		skip_string(g, in);
	if (flags & HAS_COMMENT)
		skip_string(g, in);
	if (flags & HAS_HEADER_CRC) {
		unsigned crc = g->crc & 0xffff;

		if (header_u16(g, in) != crc && input_need(in, 1))
			return "damaged gzip header";
	}
	g->crc = g->size = 0;
	g->expected = BLOCKS;
	inflate_reset(g->inflate);
	return NULL;
}

static const char *read_blocks(struct gzip *g, struct input *in, struct str *plain)
{
	enum inflate_status status = inflate_piece(g->inflate, in, &g->output, plain);

	g->crc = crc32_add(g->crc, plain->data, plain->len);
	g->size += (uint32_t)plain->len;
	if (status == INFLATE_DONE)
		g->expected = TRAILER;
	return errors[status];
}

static const char *read_trailer(struct gzip *g, struct input *in)
{
	struct cursor c = take_bytes(in, TRAILER_SIZE);

	g->expected = NEXT_HEADER;
	if (c.failed)
		return errors[INFLATE_CUT_SHORT];
	if (cursor_u32(&c) != g->crc)
		return "wrong gzip checksum";
	return cursor_u32(&c) == g->size ? NULL : "the gzip data is not of the size it states";
}

static const char *step(void *state, struct input *in, struct str *plain)
{
	struct gzip *g = state;

	if (g->expected == BLOCKS)
		return read_blocks(g, in, plain);
	if (g->expected == TRAILER)
		return read_trailer(g, in);
	if (g->expected == NEXT_HEADER) {
		skip_zeros(in);
		if (!input_need(in, 1))
			return codec_end;
	}
	return read_header(g, in);
}

const struct codec gzip_codec = { "the gzip data unpacks to more than its limit", has_magic, open_gzip, step,
				  close_gzip };
