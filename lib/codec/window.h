/* The recent output that zstd and LZMA copy matches from: a ring that grows as it fills. All zeros is an empty one. */
#ifndef CODEC_WINDOW_H
#define CODEC_WINDOW_H

#include "base/mem.h"

/* What `zstd --long` and `zstd --ultra -22` ask for, and twice what `xz -9` does. A larger window is cut to this. */
#define WINDOW_LIMIT_MIB 128
/* Copies go 16 bytes at a time, and may run this far past their end. */
#define WINDOW_OVERRUN ((size_t)32)

struct window {
	uint8_t *start, *pos;
	size_t older; /* where `pos` was when it last went back to the start, or 0 */
	size_t size, capacity;
	bool is_clipped; /* the data declared a size past the limit */
};

/* Forgets the output so far. */
void window_reset(struct window *w, uint64_t size);
/* Makes room for n bytes in one run at w->pos. Earlier pointers into the window die. */
void window_make_room(struct window *w, size_t n);

/* Whether a match may fail for the limit rather than for damage. */
static inline bool window_has_lost_data(const struct window *w)
{
	return w->is_clipped && w->older;
}

/* Whether the byte `distance` before `to` is still there. Distances begin at 1. */
static inline bool window_reaches(const struct window *w, const uint8_t *to, size_t distance)
{
	return distance - 1 < (size_t)(to - w->start) || (w->older && distance - 1 < w->older - WINDOW_OVERRUN);
}

/* The distance is one that the window reaches. */
static inline const uint8_t *window_back(const struct window *w, const uint8_t *to, size_t distance)
{
	return distance <= (size_t)(to - w->start) ? to - distance : to + (w->older - distance);
}

static inline void copy_in_strides(uint8_t *to, const uint8_t *from, size_t len)
{
	size_t i = 0;

	do
		memcpy(to + i, from + i, 16);
	while ((i += 16) < len);
}

/* Repeats the bytes from `distance` before `to`, in the widest moves that do not overlap. */
ALWAYS_INLINE void copy_match(uint8_t *to, size_t distance, size_t len)
{
	const uint8_t *end = to + len;

	if (distance >= 16)
		for (; to < end; to += 16)
			memcpy(to, to - distance, 16);
	else if (distance >= 8)
		for (; to < end; to += 8)
			memcpy(to, to - distance, 8);
	else if (distance == 1)
		memset(to, to[-1], len);
	else
		for (; to < end; to++)
			*to = *(to - distance);
}

/* For a match that overlaps its copy closely, or begins before the ring's start. */
bool window_copy_slowly(const struct window *w, uint8_t *to, size_t distance, size_t len);

/* False if the window does not reach that far. */
ALWAYS_INLINE bool window_copy(const struct window *w, uint8_t *to, size_t distance, size_t len)
{
	if (distance < 16 || distance > (size_t)(to - w->start))
		return window_copy_slowly(w, to, distance, len);
	copy_in_strides(to, to - distance, len);
	return true;
}

#endif
