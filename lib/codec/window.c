#include "codec/window.h"

void window_reset(struct window *w, uint64_t size)
{
	w->pos = w->start;
	w->older = 0;
	w->size = size_min(size, WINDOW_LIMIT_MIB * MIB);
	w->is_clipped = w->size < size;
}

void window_make_room(struct window *w, size_t n)
{
	/* From here on, what is written at the start cannot overrun bytes that are still within the window. */
	size_t full = w->size + WINDOW_OVERRUN, used = w->start ? (size_t)(w->pos - w->start) : 0;
	size_t room = n + WINDOW_OVERRUN;

	if (used + room > w->capacity && used >= full) {
		w->older = used;
		used = 0;
	}
	if (used + room > w->capacity) {
		w->capacity = size_min(2 * used, full) + room;
		w->start = mem_resize(w->start, w->capacity, 1);
	}
	w->pos = w->start + used;
}

bool window_copy_slowly(const struct window *w, uint8_t *to, size_t distance, size_t len)
{
	size_t used = (size_t)(to - w->start);

	if (!window_reaches(w, to, distance))
		return false;
	if (distance > used) {
		size_t part = size_min(distance - used, len);

		memmove(to, window_back(w, to, distance), part);
		to += part;
		len -= part;
	}
	copy_match(to, distance, len);
	return true;
}
