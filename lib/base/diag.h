/*
 * Where decoders hand in what is wrong. It words the messages, counts repeats, shows progress and keeps the
 * exit status. Messages made from the same format string are repeats. Text from the input may be passed as it is.
 */
#ifndef BASE_DIAG_H
#define BASE_DIAG_H

#include <inttypes.h>

#include "base/bytes.h"

enum status { STATUS_CLEAN, STATUS_DAMAGED, STATUS_FAILED };

#define NO_OFFSET UINT64_MAX

struct diag_topic {
	const char *format;
	uint64_t count, shown;
	char first[120];
};

struct diag {
	const char *program;
	const char *file; /* named in damage messages while several files are read; else NULL */
	enum status status;
	uint64_t fault_count; /* of all that raised it */
	bool quiet;	      /* no warnings and no progress */
	bool is_silent;	      /* no word of damage either: for a trial reading that a real one follows */

	/* Runs before each message about damage or a failure, so that it also travels down the pipe. */
	void (*on_damage)(void *context, uint64_t offset, struct str message);
	void *context;

	struct diag_topic topics[64];
	size_t topic_count;

	bool shows_progress, progress_on_screen;
	uint64_t bytes_read, next_progress_ms;
};

uint64_t monotonic_ms(void);

void diag_init(struct diag *diag, const char *program);
/* Something is wrong with the input: status 1. `offset` may be NO_OFFSET. */
void diag_damage(struct diag *diag, uint64_t offset, const char *format, ...) PRINTF_LIKE(3, 4);
/* Damage that an earlier tool of the pipeline found: status 1. */
void diag_relay(struct diag *diag, uint64_t offset, struct str message);
/* A system call failed and the run goes on with what it has: status 2. Adds errno's text. */
void diag_system(struct diag *diag, const char *format, ...) PRINTF_LIKE(2, 3);
/* Worth knowing; the status stays. */
void diag_warn(struct diag *diag, const char *format, ...) PRINTF_LIKE(2, 3);
/* Counts bytes read towards the progress line; `total` is 0 if unknown. */
void diag_progress(struct diag *diag, size_t bytes, uint64_t total);
/* Says how many repeats were held back, and returns the exit status. */
int diag_finish(struct diag *diag);

/* These end the run with status 2. They are for the shared layers and option checks, never for decoders. */
_Noreturn void diag_fatal(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void diag_usage(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
