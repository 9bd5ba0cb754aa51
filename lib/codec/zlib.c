/* zlib streams (RFC 1950), without dictionaries: a header, deflate blocks and a checksum. */
#include "codec/codec.h"
#include "codec/inflate.h"

static const char *const errors[] = { INFLATE_ERRORS("zlib") };

/* Sums are kept for each of 16 columns, which compilers turn into vector code, and are folded before they overflow. */
static uint32_t adler32(uint32_t before, const uint8_t *data, size_t size)
{
	enum { MODULUS = 65521, COLUMNS = 16, MOST_ROWS = 4096 };
	uint64_t low = before & 0xffff, high = before >> 16;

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

static const char *read_header(struct input *in)
{
	struct cursor c = take_bytes(in, 2);
	unsigned header = c.failed ? 0 : load16(c.pos, true);

	if (c.failed)
		return errors[INFLATE_CUT_SHORT];
	if ((header & 0x8f00) != 0x0800 || header % 31)
		return "not a zlib stream";
	return header & 0x20 ? "the zlib stream needs a dictionary" : NULL;
}

static const char *read_trailer(struct input *in, uint32_t checksum)
{
	struct cursor c = take_bytes(in, 4);

	if (c.failed)
		return errors[INFLATE_CUT_SHORT];
	return load32(c.pos, true) == checksum ? NULL : "wrong zlib checksum";
}

const char *zlib_unpack(struct input *in, size_t limit, struct buffer *to)
{
	const char *error = read_header(in);
	enum inflate_status status;
	size_t start = to->len;
	struct inflate *z;

	if (error)
		return error;
	z = inflate_new();
	do
		status = inflate_some(z, in, to);
	while (status == INFLATE_MORE && to->len - start <= limit);
	free(z);
	if (to->len - start > limit) {
		to->len = start + limit;
		return "the zlib data unpacks to more than its limit";
	}
	if (status != INFLATE_DONE)
		return errors[status];
	error = read_trailer(in, adler32(1, (const uint8_t *)str_from(buffer_str(to), start).data, to->len - start));
	return error || !input_buffered(in) ? error : "other bytes follow the zlib data";
}

struct zlib_stream {
	struct inflate *inflate; /* NULL before the header */
	struct buffer output;
	uint32_t checksum;
};

static void *open_stream(void)
{
	return mem_zeroed(1, sizeof(struct zlib_stream));
}

static const char *step(void *state, struct input *in, struct str *plain)
{
	struct zlib_stream *z = state;
	enum inflate_status status;
	const char *error;

	if (!z->inflate) {
		z->inflate = inflate_new();
		z->checksum = 1;
		return read_header(in);
	}
	status = inflate_piece(z->inflate, in, &z->output, plain);
	z->checksum = adler32(z->checksum, (const uint8_t *)plain->data, plain->len);
	if (status != INFLATE_DONE)
		return errors[status];
	error = read_trailer(in, z->checksum);
	return error ? error : codec_end;
}

static void close_stream(void *state)
{
	struct zlib_stream *z = state;

	free(z->inflate);
	free(z->output.data);
	free(z);
}

const struct codec zlib_codec = { .open = open_stream, .step = step, .close = close_stream };
