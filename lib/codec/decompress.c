#include "codec/decompress.h"

#include "codec/codec.h"

const char codec_end[] = "";

static const struct codec *const codecs[] = {
	[COMPRESSION_ZLIB] = &zlib_codec,
	[COMPRESSION_ZSTD] = &zstd_codec,
	[COMPRESSION_GZIP] = &gzip_codec,
	[COMPRESSION_XZ] = &xz_codec,
};

struct decompressor {
	const struct codec *codec;
	void *state;
	struct input *packed;
	struct str unread;
	const char *ending; /* an error or codec_end, once the codec has returned one */
};

enum compression compression_of(struct str start)
{
	uint8_t magic[COMPRESSION_MAGIC_MAX] = { 0 };

	if (start.len)
		memcpy(magic, start.data, size_min(start.len, sizeof magic));
	for (size_t i = 0; i < COUNT_OF(codecs); i++)
		if (codecs[i] && codecs[i]->has_magic && codecs[i]->has_magic(magic))
			return (enum compression)i;
	return COMPRESSION_NONE;
}

struct decompressor *decompressor_new(enum compression method, struct input *packed)
{
	struct decompressor *d = mem_resize(NULL, 1, sizeof *d);

	*d = (struct decompressor){ .codec = codecs[method], .state = codecs[method]->open(), .packed = packed };
	return d;
}

/* Consumes at most `most` bytes of the content. */
static struct str take_some(struct decompressor *d, size_t most)
{
	struct str some;

	while (!d->unread.len && !d->ending)
		d->ending = d->codec->step(d->state, d->packed, &d->unread);
	some = (struct str){ d->unread.data, size_min(most, d->unread.len) };
	d->unread = str_from(d->unread, some.len);
	return some;
}

size_t decompressor_read(struct decompressor *d, void *to, size_t len)
{
	struct str some = take_some(d, len);

	if (some.len)
		memcpy(to, some.data, some.len);
	return some.len;
}

const char *decompressor_error(const struct decompressor *d)
{
	return d->unread.len || d->ending == codec_end ? NULL : d->ending;
}

void decompressor_free(struct decompressor *d)
{
	if (d)
		d->codec->close(d->state);
	free(d);
}

const char *decompress(enum compression method, struct str packed, size_t limit, struct buffer *to)
{
	struct decompressor *d;
	const char *error;
	struct input in;

	if (method == COMPRESSION_NONE)
		return "the file names no compression";
	input_from_memory(&in, packed.len ? packed : str_of(""), 0, NULL);
	if (method == COMPRESSION_ZLIB)
		return zlib_unpack(&in, limit, to);
	d = decompressor_new(method, &in);
	for (struct str some; (some = take_some(d, limit)).len; limit -= some.len)
		buffer_add(to, some.data, some.len);
	error = d->unread.len ? d->codec->too_large : decompressor_error(d);
	decompressor_free(d);
	return error;
}
