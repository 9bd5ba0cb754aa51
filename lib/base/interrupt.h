/*
 * Ctrl-C reaches every program of a pipeline at once, and the first still has data to write then. So a tool that reads
 * a stream waits a little for its end, writes its result, and only then ends by the signal.
 */
#ifndef BASE_INTERRUPT_H
#define BASE_INTERRUPT_H

#include <stdbool.h>

/* For an input that is no regular file. Does nothing if SIGINT is ignored. */
void interrupt_defer(int fd);
/* Whether a stream is to be taken as ended. The wait for one is broken by EINTR when this turns true. */
bool interrupt_wait_is_over(void);
/* Ends the process if the signal has come. */
void interrupt_deliver(void);

#endif
