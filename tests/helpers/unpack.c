/*
 * Decodes standard input with our decoders.
 *   unpack zstd [PIECE]   fed PIECE bytes at a time
 *   unpack zlib [LIMIT]   to at most LIMIT bytes
 */
#include <unistd.h>

#include "base/input.h"
#include "codec/inflate.h"
#include "codec/zstd.h"

static const char *unpack_zstd(struct input *in, uint64_t piece, struct output *out)
{
	struct zstd *z = zstd_new();
	const char *error;

	for (struct span packed, plain; !zstd_error(z) && (packed = input_some(in, piece)).len;)
		while (zstd_next(z, &packed, &plain))
			write_fully(out->fd, out->name, plain.data, plain.len);
	error = !zstd_error(z) && zstd_is_inside_block(z) ? "cut short" : zstd_error(z);
	zstd_free(z);
	return error;
}

static const char *unpack_zlib(struct input *in, uint64_t limit, struct output *out)
{
	struct buffer packed = { 0 };
	const char *error;

	for (struct span some; (some = input_some(in, UINT64_MAX)).len;)
		buffer_add(&packed, some.data, some.len);
	error = inflate_unpack(buffer_span(&packed), size_min(limit, SIZE_MAX), &out->buffer);
	free(packed.data);
	return error;
}

int main(int argc, char **argv)
{
	uint64_t size = argc > 2 ? strtoull(argv[2], NULL, 10) : UINT64_MAX;
	const char *error;
	struct output out;
	struct input in;
	struct diag diag;

	diag_init(&diag, "unpack");
	if (argc < 2 || (strcmp(argv[1], "zstd") && strcmp(argv[1], "zlib")))
		diag_usage("which codec?");
	input_from_fd(&in, STDIN_FILENO, "standard input", &diag);
	output_init(&out, STDOUT_FILENO, "the output");
	error = strcmp(argv[1], "zstd") ? unpack_zlib(&in, size, &out) : unpack_zstd(&in, size, &out);
	output_finish(&out);
	if (error)
		diag_damage(&diag, input_offset(&in), "%s", error);
	input_close(&in);
	return diag_finish(&diag);
}
