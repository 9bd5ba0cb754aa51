#include "perf/order/run.h"

/* Returns whether there were so many bytes. */
static bool fill_window(struct run *run, size_t len, size_t window_size)
{
	const struct run_extent *extent = &run->extent;
	char *room = buffer_room(&run->window, (len > window_size ? len : window_size) + INPUT_SLACK);

	run->ahead = (struct str){ room, len };
	if (extent->file)
		run->ahead.len = input_read_at(extent->file, extent->position, room, len);
	else
		journal_read(extent->copies, extent->position, room, len);
	return run->ahead.len == len;
}

bool run_fetch(struct run *run, bool big, size_t window_size)
{
	struct input *file = run->extent.file;
	size_t left = size_min(run->extent.end - run->extent.position, SIZE_MAX), last_size = run->last_size, len;

	if (file && file->has_lost_pages)
		return false;
	run->ahead = file ? input_resident(file, run->extent.position)
			  : journal_resident(run->extent.copies, run->extent.position);
	run->ahead.len = size_min(run->ahead.len, left);
	if (run_frame_at_hand(run, big))
		return true;
	/* Large records mostly have one size, so a window of whole ones reads no byte twice. */
	len = last_size && last_size < window_size ? window_size - window_size % last_size : window_size;
	for (len = size_min(len, left); len <= left; len = run->size) {
		bool is_whole = fill_window(run, len, size_min(window_size, left));

		if (run_frame_at_hand(run, big))
			return true;
		if (!is_whole || run->size <= len)
			break;
	}
	if (file && !input_has_lost_pages(file))
		diag_damage(file->diag, run->extent.position, "%s was cut short or changed while it was being read",
			    file->name);
	return false;
}
