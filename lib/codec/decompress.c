#include "codec/decompress.h"

#include "codec/inflate.h"
#include "codec/zstd.h"

struct decompressor {
	struct input *packed;
	struct zstd *zstd;
	struct span unread;
	const char *error;
};

enum compression compression_of(struct span start)
{
	return zstd_has_magic(start) ? COMPRESSION_ZSTD : COMPRESSION_NONE;
}

const char *decompress(enum compression method, struct span packed, size_t limit, struct buffer *to)
{
	struct zstd *z;
	const char *error;

	if (method == COMPRESSION_NONE)
		return "the file names no compression";
	if (method == COMPRESSION_ZLIB)
		return inflate_unpack(packed, limit, to);
	z = zstd_new();
	error = zstd_unpack(z, packed, limit, to);
	zstd_free(z);
	return error;
}

struct decompressor *decompressor_new(enum compression method, struct input *packed)
{
	struct decompressor *d = mem_zeroed(1, sizeof *d);

	d->packed = packed;
	d->zstd = method == COMPRESSION_ZSTD ? zstd_new() : NULL;
	return d;
}

size_t decompressor_read(struct decompressor *d, void *to, size_t len)
{
	if (!d->unread.len && !d->error)
		d->error = zstd_read(d->zstd, d->packed, &d->unread);
	len = size_min(len, d->unread.len);
	if (len)
		memcpy(to, d->unread.data, len);
	d->unread = span_from(d->unread, len);
	return len;
}

const char *decompressor_error(const struct decompressor *d)
{
	return d->error;
}

void decompressor_free(struct decompressor *d)
{
	if (d)
		zstd_free(d->zstd);
	free(d);
}
