#include "base/diag.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/escape.h"

#define MESSAGE_MAX 4096
#define DAMAGE_SHOWN 5	  /* messages of one topic, before the rest are only counted */
#define WARNINGS_SHOWN 25 /* more, as each tends to name a different thing */

/* For the functions that end the run, whose callers have no diag at hand. */
static struct diag *current;

/* Formats the arguments after `format` into the array `message`. */
#define FORMAT_MESSAGE(message, format)                                                                                \
	do {                                                                                                           \
		va_list args;                                                                                          \
		va_start(args, format);                                                                                \
		vsnprintf(message, sizeof(message), format, args);                                                     \
		va_end(args);                                                                                          \
	} while (0)

uint64_t monotonic_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

void diag_init(struct diag *diag, const char *program)
{
	*diag = (struct diag){ .program = program };
	diag->shows_progress = isatty(STDERR_FILENO) && !isatty(STDOUT_FILENO);
	diag->next_progress_ms = monotonic_ms() + 1000;
	current = diag;
}

static void clear_progress(struct diag *diag)
{
	if (diag->progress_on_screen)
		fputs("\r\033[K", stderr);
	diag->progress_on_screen = false;
}

void diag_progress(struct diag *diag, size_t bytes, uint64_t total)
{
	diag->bytes_read += bytes;
	if (!diag->shows_progress || diag->quiet || monotonic_ms() < diag->next_progress_ms)
		return;
	diag->next_progress_ms = monotonic_ms() + 250;
	diag->progress_on_screen = true;
	if (total >= diag->bytes_read)
		fprintf(stderr, "\r%s: %" PRIu64 " of %" PRIu64 " MiB read\033[K", diag->program,
			diag->bytes_read / MIB, total / MIB);
	else
		fprintf(stderr, "\r%s: %" PRIu64 " MiB read\033[K", diag->program, diag->bytes_read / MIB);
}

static void print(struct diag *diag, const char *label, uint64_t offset, struct str message)
{
	char place[40] = "", safe[ESCAPED_MAX(MESSAGE_MAX) + 1];

	message.len = size_min(message.len, MESSAGE_MAX);
	*escape(safe, message, ESCAPE_PROSE) = '\0';
	if (offset != NO_OFFSET)
		snprintf(place, sizeof place, "offset 0x%" PRIx64 ": ", offset);
	clear_progress(diag);
	fprintf(stderr, "%s: %s%s%s\n", diag->program, label, place, safe);
}

/* Counts a message under its topic, and says whether it is among the first `shown`. */
static bool is_fresh(struct diag *diag, const char *format, const char *message, uint64_t shown)
{
	struct diag_topic *topic = diag->topics, *end = topic + diag->topic_count;

	while (topic < end && topic->format != format)
		topic++;
	if (topic == diag->topics + COUNT_OF(diag->topics)) {
		topic--;
	} else if (topic == end) {
		diag->topic_count++;
		*topic = (struct diag_topic){ .format = format, .shown = shown };
		snprintf(topic->first, sizeof topic->first, "%.*s", (int)sizeof topic->first - 1, message);
	}
	return ++topic->count <= topic->shown;
}

static void raise_status(struct diag *diag, enum status status)
{
	diag->fault_count++;
	if (status > diag->status)
		diag->status = status;
}

static void pass_down(struct diag *diag, uint64_t offset, struct str message)
{
	void (*on_damage)(void *, uint64_t, struct str) = diag->on_damage;

	/* Writing the line can fail too, which must not lead back here. */
	diag->on_damage = NULL;
	if (on_damage)
		on_damage(diag->context, offset, message);
	diag->on_damage = on_damage;
}

void diag_damage(struct diag *diag, uint64_t offset, const char *format, ...)
{
	char what[MESSAGE_MAX / 4], message[MESSAGE_MAX];

	FORMAT_MESSAGE(what, format);
	raise_status(diag, STATUS_DAMAGED);
	if (diag->is_silent || !is_fresh(diag, format, what, DAMAGE_SHOWN))
		return;
	snprintf(message, sizeof message, "%s%s%s", diag->file ? diag->file : "", diag->file ? ": " : "", what);
	pass_down(diag, offset, str_of(message));
	print(diag, "", offset, str_of(message));
}

void diag_relay(struct diag *diag, uint64_t offset, struct str message)
{
	static const char label[] = "earlier in the pipeline: ";

	raise_status(diag, STATUS_DAMAGED);
	pass_down(diag, offset, message);
	if (is_fresh(diag, label, "damage earlier in the pipeline", DAMAGE_SHOWN))
		print(diag, label, offset, message);
}

void diag_system(struct diag *diag, const char *format, ...)
{
	const char *cause = strerror(errno);
	char what[MESSAGE_MAX / 2], message[MESSAGE_MAX];

	FORMAT_MESSAGE(what, format);
	snprintf(message, sizeof message, "%s: %s", what, cause);
	raise_status(diag, STATUS_FAILED);
	if (!is_fresh(diag, format, message, DAMAGE_SHOWN))
		return;
	pass_down(diag, NO_OFFSET, str_of(message));
	print(diag, "", NO_OFFSET, str_of(message));
}

void diag_warn(struct diag *diag, const char *format, ...)
{
	char message[MESSAGE_MAX];

	if (diag->quiet)
		return;
	FORMAT_MESSAGE(message, format);
	if (is_fresh(diag, format, message, WARNINGS_SHOWN))
		print(diag, "warning: ", NO_OFFSET, str_of(message));
}

int diag_finish(struct diag *diag)
{
	char message[MESSAGE_MAX];

	for (size_t i = 0; i < diag->topic_count; i++) {
		const struct diag_topic *topic = &diag->topics[i];

		if (topic->count <= topic->shown)
			continue;
		snprintf(message, sizeof message, "%" PRIu64 " more like this: %s", topic->count - topic->shown,
			 topic->first);
		print(diag, "", NO_OFFSET, str_of(message));
	}
	clear_progress(diag);
	current = NULL;
	return (int)diag->status;
}

void diag_fatal(const char *format, ...)
{
	char message[MESSAGE_MAX];

	FORMAT_MESSAGE(message, format);
	if (current) {
		print(current, "", NO_OFFSET, str_of(message));
		pass_down(current, NO_OFFSET, str_of(message));
	}
	_exit(STATUS_FAILED);
}

void diag_usage(const char *format, ...)
{
	char message[MESSAGE_MAX];

	FORMAT_MESSAGE(message, format);
	print(current, "", NO_OFFSET, str_of(message));
	fprintf(stderr, "Try '%s --help'.\n", current->program);
	_exit(STATUS_FAILED);
}
