/*
 * libFuzzer's entry: writes the input to $FUZZ_INPUT, or gives it as standard input, and runs one of the commands in
 * $FUZZ_COMMAND. It stops after $FUZZ_SECONDS of CPU time.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "recycle.h"

#define WORDS_MAX 64
#define SEPARATOR " ; "

/* The program's main(), renamed when it is compiled. */
int program_main(int argc, char **argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *setting(const char *name)
{
	const char *value = getenv(name);

	return value ? value : "";
}

/* libFuzzer's own limit is in wall time. At SIGUSR1 it finishes the run in hand, and exits with its figures. */
static void stop_after(time_t cpu_seconds)
{
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1 };
	struct itimerspec budget = { .it_value.tv_sec = cpu_seconds };
	timer_t timer;

	if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) || timer_settime(timer, 0, &budget, NULL))
		abort();
}

static int open_input(const char *path)
{
	return *path ? open(path, O_RDWR | O_CREAT, 0600) : memfd_create("input", 0);
}

/* The file is overwritten in place: ext4 writes out one that is emptied and filled again. */
static void place_input(int fd, const uint8_t *data, size_t size)
{
	if (pwrite(fd, data, size, 0) != (ssize_t)size || ftruncate(fd, (off_t)size))
		abort();
	if (!*setting("FUZZ_INPUT") && (dup2(fd, STDIN_FILENO) < 0 || lseek(fd, 0, SEEK_SET)))
		abort();
}

/* The input's bytes choose, so that a finding can be run again and a mutation tries the other commands. */
static size_t checksum(const uint8_t *data, size_t size)
{
	size_t sum = size;

	for (size_t i = 0; i < size; i++)
		sum += data[i];
	return sum;
}

static char *copy_command(const char *commands, size_t choice)
{
	size_t count = 1;

	for (const char *at = commands; (at = strstr(at, SEPARATOR)); at++)
		count++;
	for (choice %= count; choice; choice--)
		commands = strstr(commands, SEPARATOR) + strlen(SEPARATOR);
	return strdup(commands);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static int input = -1;
	char *command = copy_command(setting("FUZZ_COMMAND"), checksum(data, size));
	char *rest = command, *words[WORDS_MAX + 1];
	int count = 0;

	if (input < 0) {
		input = open_input(setting("FUZZ_INPUT"));
		stop_after(strtol(setting("FUZZ_SECONDS"), NULL, 10));
	}
	place_input(input, data, size);
	while (count < WORDS_MAX && (words[count] = strsep(&rest, " ")) && strcmp(words[count], ";"))
		count++;
	words[count] = NULL;
	recycle_begin_run();
	/* No input may make a system call fail. */
	if (program_main(count, words) > 1)
		abort();
	free(command);
	return 0;
}
