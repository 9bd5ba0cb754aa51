#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/put.h"

/* Large enough that system calls cost little, small enough to stay in the CPU's cache. */
#define OUTPUT_SIZE (128 * KIB)
#define PIPE_SIZE (1 * MIB) /* so that neither end waits for the other at each write */

void write_fully(int fd, const char *name, const void *data, size_t len)
{
	for (size_t done = 0; done < len;) {
		ssize_t written = write(fd, (const char *)data + done, len - done);

		if (written >= 0) {
			done += (size_t)written;
		} else if (errno == EAGAIN) {
			poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
		} else if (errno == EPIPE) {
			/* Our parent ignores or blocks SIGPIPE; end as if it did not. */
			_exit(128 + SIGPIPE);
		} else if (errno != EINTR) {
			diag_fatal("cannot write %s: %s", name, strerror(errno));
		}
	}
}

void output_init(struct output *out, int fd, const char *name)
{
	*out = (struct output){ .fd = fd, .name = name };
	buffer_room(&out->buffer, OUTPUT_SIZE);
}

void output_flush(struct output *out)
{
	int fd = out->fd;

	if (fd < 0)
		return;
	/* Only a stream that fills the buffer takes from the user's allowance of pipe pages. It may be no pipe. */
	if (!out->has_widened_pipe && out->buffer.len > OUTPUT_SIZE / 2) {
		fcntl(fd, F_SETPIPE_SZ, (int)PIPE_SIZE);
		out->has_widened_pipe = true;
	}
	/* If this fails, the DAMAGE line about it must not be sent the same way. */
	out->fd = -1;
	write_fully(fd, out->name, out->buffer.data, out->buffer.len);
	out->fd = fd;
	out->buffer.len = 0;
}

void output_finish(struct output *out)
{
	output_flush(out);
	free(out->buffer.data);
	out->buffer = (struct buffer){ 0 };
}

void output_bytes(struct output *out, const void *data, size_t len)
{
	output_commit(out, put_bytes(output_room(out, len), data, len));
}

void output_escaped(struct output *out, struct str text, enum escape_style style)
{
	output_commit(out, escape(output_room(out, ESCAPED_MAX(text.len)), text, style));
}

void output_printf(struct output *out, const char *format, ...)
{
	va_list args;
	size_t len;

	va_start(args, format);
	len = (size_t)vsnprintf(NULL, 0, format, args);
	va_end(args);
	va_start(args, format);
	vsnprintf(output_room(out, len + 1), len + 1, format, args);
	va_end(args);
	out->buffer.len += len;
}
