/*
 * Decodes standard input with our decoders.
 *   unpack gzip|xz|zstd              as a stream
 *   unpack gzip|xz|zstd|zlib LIMIT   as one buffer, to at most LIMIT bytes; zlib always goes this way
 */
#include <unistd.h>

#include "codec/decompress.h"

static const char *const names[] = {
	[COMPRESSION_ZLIB] = "zlib",
	[COMPRESSION_ZSTD] = "zstd",
	[COMPRESSION_GZIP] = "gzip",
	[COMPRESSION_XZ] = "xz",
};

static const char *unpack_stream(enum compression method, struct input *in, struct output *out)
{
	static char plain[128 * KIB];
	struct decompressor *d = decompressor_new(method, in);
	const char *error;

	for (size_t len; (len = decompressor_read(d, plain, sizeof plain));)
		write_fully(out->fd, out->name, plain, len);
	error = decompressor_error(d);
	decompressor_free(d);
	return error;
}

static const char *unpack_whole(enum compression method, struct input *in, uint64_t limit, struct output *out)
{
	struct buffer packed = { 0 };
	const char *error;

	for (struct str some; (some = input_some(in, UINT64_MAX)).len;)
		buffer_add(&packed, some.data, some.len);
	error = decompress(method, buffer_str(&packed), size_min(limit, SIZE_MAX), &out->buffer);
	free(packed.data);
	return error;
}

int main(int argc, char **argv)
{
	enum compression method = COMPRESSION_NONE;
	const char *error;
	struct output out;
	struct input in;
	struct diag diag;

	diag_init(&diag, "unpack");
	for (size_t i = 0; argc > 1 && i < COUNT_OF(names); i++)
		if (names[i] && !strcmp(argv[1], names[i]))
			method = (enum compression)i;
	if (method == COMPRESSION_NONE)
		diag_usage("which codec?");
	input_from_fd(&in, STDIN_FILENO, "standard input", &diag);
	output_init(&out, STDOUT_FILENO, "the output");
	if (argc > 2 || method == COMPRESSION_ZLIB)
		error = unpack_whole(method, &in, argc > 2 ? strtoull(argv[2], NULL, 10) : UINT64_MAX, &out);
	else
		error = unpack_stream(method, &in, &out);
	output_finish(&out);
	if (error)
		diag_damage(&diag, input_offset(&in), "%s", error);
	input_close(&in);
	return diag_finish(&diag);
}
