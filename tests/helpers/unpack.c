/* unpack zstd [PIECE]: decodes standard input with our decoder, fed PIECE bytes at a time. */
#include <unistd.h>

#include "base/input.h"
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

int main(int argc, char **argv)
{
	const char *error;
	struct output out;
	struct input in;
	struct diag diag;

	diag_init(&diag, "unpack");
	if (argc < 2 || strcmp(argv[1], "zstd"))
		diag_usage("which codec?");
	input_from_fd(&in, STDIN_FILENO, "standard input", &diag);
	output_init(&out, STDOUT_FILENO, "the output");
	error = unpack_zstd(&in, argc > 2 ? strtoull(argv[2], NULL, 10) : UINT64_MAX, &out);
	output_finish(&out);
	if (error)
		diag_damage(&diag, input_offset(&in), "%s", error);
	input_close(&in);
	return diag_finish(&diag);
}
