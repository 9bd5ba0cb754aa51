/* Sums of weights, which stop at their limit rather than wrap. */
#ifndef PROFILE_WEIGHT_H
#define PROFILE_WEIGHT_H

#include "base/diag.h"

static inline void weight_add(uint64_t *sum, uint64_t weight, struct diag *diag)
{
	if (UNLIKELY(__builtin_add_overflow(*sum, weight, sum))) {
		*sum = UINT64_MAX;
		diag_damage(diag, NO_OFFSET, "a sum of weights overflows 64 bits, and is too low; try --weight count");
	}
}

/* Rounded as by printf(), which is slower than all the rest of a row. `percent` is from 0 to 100. */
static inline uint64_t hundredths_of(double percent)
{
	uint64_t scaled = (uint64_t)(percent * 0x1p57), low = (scaled & UINT32_MAX) * 100;
	uint64_t high = (scaled >> 32) * 100 + (low >> 32), hundredths = high >> 25, rest = high & (BIT(25) - 1);

	return hundredths + (rest > BIT(24) || (rest == BIT(24) && ((low & UINT32_MAX) || (hundredths & 1))));
}

static inline double percent_of(uint64_t part, uint64_t total)
{
	return total && part <= total ? 100.0 * (double)part / (double)total : 0;
}

#endif
