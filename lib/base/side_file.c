#include "base/side_file.h"

#include <errno.h>

void side_file_open(struct side_file *file, const char *path, struct diag *diag)
{
	*file = (struct side_file){ .path = path, .whole.fd = -1 };
	if (path && !input_open(&file->whole, path, diag))
		diag_fatal("cannot open %s: %s", path, strerror(errno));
	file->whole.hides_progress = true;
}

void side_file_lend(struct side_file *file, struct input *reader)
{
	if (file->has_several_readers)
		input_spool(&file->whole);
	input_window(reader, &file->whole, 0, UINT64_MAX, file->whole.capacity);
}

void side_file_close(struct side_file *file)
{
	input_close(&file->whole);
}
