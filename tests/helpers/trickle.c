/* trickle N: copies standard input to a pipe, at most N bytes at a time, each only once the last has been read. */
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/input.h"

int main(int argc, char **argv)
{
	uint64_t most = argc > 1 ? strtoull(argv[1], NULL, 10) : 1, turn = 0;
	struct diag diag;
	struct input in;

	diag_init(&diag, "trickle");
	input_from_fd(&in, STDIN_FILENO, "standard input", &diag);
	for (struct str piece; (piece = input_some(&in, turn++ % most + 1)).len;) {
		int unread;

		write_fully(STDOUT_FILENO, "the output", piece.data, piece.len);
		/* With no events asked for, poll() reports only that the reader has gone. */
		while (!ioctl(STDOUT_FILENO, FIONREAD, &unread) && unread &&
		       !poll(&(struct pollfd){ .fd = STDOUT_FILENO }, 1, 0))
			sched_yield();
	}
	input_close(&in);
	return diag_finish(&diag);
}
