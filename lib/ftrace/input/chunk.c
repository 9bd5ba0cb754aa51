#include "ftrace/input/chunk.h"

#define SIZES_LEN 8

bool chunk_read(struct chunk_coding *coding, struct input *in, size_t limit, struct buffer *plain)
{
	uint64_t offset = input_offset(in);
	bool has_sizes = input_need(in, SIZES_LEN);
	size_t packed_size = has_sizes ? load32(in->pos, coding->big) : 0;
	size_t size = has_sizes ? load32(in->pos + 4, coding->big) : 0;
	const char *error = "it is cut short";

	plain->len = 0;
	if (packed_size > limit || size > limit) {
		diag_damage(in->diag, offset, "a compressed block is past the limit of %zu KiB", limit / KIB);
		return false;
	}
	coding->unpacked_total += size;
	if (coding->unpacked_total > CHUNK_EXPANSION_ALLOWANCE + CHUNK_EXPANSION_LIMIT * in->size) {
		error = "the file expands past the limit of " STRING_OF(CHUNK_EXPANSION_LIMIT) " times its size";
	} else if (input_need(in, SIZES_LEN + packed_size)) {
		error = decompress(coding->method, (struct str){ (const char *)in->pos + SIZES_LEN, packed_size }, size,
				   plain);
		input_consume(in, SIZES_LEN + packed_size);
	}
	if (!error && plain->len != size)
		error = "it holds less than it says";
	if (error)
		diag_damage(in->diag, offset, "cannot unpack a block: %s", error);
	return !error;
}
