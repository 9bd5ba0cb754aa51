/*
 * Notices a sample whose FRAME lines come in several parts. The order of samples shows nothing, since files are joined
 * and samples wait. The first samples and the latest are remembered, SAMPLES_REMEMBERED of each.
 */
#ifndef STACK_INPUT_SEEN_SAMPLES_H
#define STACK_INPUT_SEEN_SAMPLES_H

#include "stack/sample.h"

#define SAMPLES_REMEMBERED 65536

/* All zeros has seen none. */
struct seen_samples {
	struct seen_sample *by_number;
};

/* Notes the sample, and returns whether it was seen before with another first frame. */
bool seen_samples_had_other_part(struct seen_samples *seen, const struct sample *sample, uint64_t first_position);
void seen_samples_free(struct seen_samples *seen);

#endif
