#include "base/interrupt.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define PIPE_SECONDS 2
/* trace_pipe never ends. Its reader gives up sooner, so that the next tool still gets all of its output. */
#define OTHER_SECONDS 1

static volatile sig_atomic_t was_interrupted, is_over, seconds_to_wait;

/* It comes again, in case this one came just before the read. */
static void note_alarm(int number)
{
	(void)number;
	is_over = 1;
	alarm(1);
}

static void note_interrupt(int number)
{
	(void)number;
	was_interrupted = 1;
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = note_alarm }, NULL);
	alarm((unsigned)seconds_to_wait);
}

void interrupt_defer(int fd)
{
	struct sigaction before;
	struct stat status;

	if (was_interrupted || sigaction(SIGINT, NULL, &before) || before.sa_handler != SIG_DFL)
		return;
	seconds_to_wait = !fstat(fd, &status) && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) ? PIPE_SECONDS
													: OTHER_SECONDS;
	sigaction(SIGINT,
		  &(struct sigaction){ .sa_handler = note_interrupt, .sa_flags = (int)(SA_RESETHAND | SA_RESTART) },
		  NULL);
}

bool interrupt_wait_is_over(void)
{
	if (is_over)
		alarm(0);
	return is_over;
}

void interrupt_deliver(void)
{
	if (was_interrupted)
		raise(SIGINT);
}
