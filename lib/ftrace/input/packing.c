#include "ftrace/input/packing.h"

#include "codec/inflate.h"
#include "codec/zstd.h"

#define SIZES_LEN 8

static const char *unpack(struct packing *packing, struct span packed, size_t size, struct buffer *plain)
{
	if (packing->method == METHOD_ZLIB)
		return inflate_unpack(packed, size, plain);
	if (packing->method == METHOD_NONE)
		return "the file names no compression";
	if (!packing->zstd)
		packing->zstd = zstd_new();
	return zstd_unpack(packing->zstd, packed, size, plain);
}

bool packing_read(struct packing *packing, struct input *in, size_t limit, struct buffer *plain)
{
	uint64_t offset = input_offset(in);
	bool has_sizes = input_need(in, SIZES_LEN);
	size_t packed_size = has_sizes ? load32(in->pos, packing->big) : 0;
	size_t size = has_sizes ? load32(in->pos + 4, packing->big) : 0;
	const char *error = "it is cut short";

	plain->len = 0;
	if (packed_size > limit || size > limit) {
		diag_damage(in->diag, offset, "a compressed block is past the limit of %zu KiB", limit / KIB);
		return false;
	}
	if (input_need(in, SIZES_LEN + packed_size)) {
		error = unpack(packing, (struct span){ (const char *)in->pos + SIZES_LEN, packed_size }, size, plain);
		input_consume(in, SIZES_LEN + packed_size);
	}
	if (!error && plain->len != size)
		error = "it holds less than it says";
	if (error)
		diag_damage(in->diag, offset, "cannot unpack a block: %s", error);
	return !error;
}

void packing_free(struct packing *packing)
{
	if (packing->zstd)
		zstd_free(packing->zstd);
}
