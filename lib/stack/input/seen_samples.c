#include "stack/input/seen_samples.h"

#define POSITION_BITS 16

struct seen_sample {
	uint64_t mark; /* a hash of the sample, and in the low bits one of its first frame's position */
};

bool seen_samples_had_other_part(struct seen_samples *seen, const struct sample *sample, uint64_t first_position)
{
	uint64_t number = sample->number, before;
	uint64_t identity =
		hash_u64(hash_u64(sample->time + sample->period) + (number << 24 ^ (uint64_t)sample->tid)) | BIT(63);
	uint64_t mark = (identity & -BIT(POSITION_BITS)) | first_position * GOLDEN_RATIO >> (64 - POSITION_BITS);
	struct seen_sample *slot;

	if (!seen->by_number)
		seen->by_number = mem_zeroed((size_t)2 * SAMPLES_REMEMBERED, sizeof *seen->by_number);
	slot = &seen->by_number[number < SAMPLES_REMEMBERED ? number
							    : SAMPLES_REMEMBERED + number % SAMPLES_REMEMBERED];
	before = slot->mark;
	slot->mark = mark;
	return before != mark && before >> POSITION_BITS == mark >> POSITION_BITS;
}

void seen_samples_free(struct seen_samples *seen)
{
	free(seen->by_number);
}
