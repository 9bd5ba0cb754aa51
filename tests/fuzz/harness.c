/* libFuzzer's entry: writes the input to $FUZZ_INPUT, or gives it as standard input, and runs $FUZZ_COMMAND. */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define WORDS_MAX 64

/* The program's main(), renamed when it is compiled. */
int program_main(int argc, char **argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void place_input(const uint8_t *data, size_t size)
{
	const char *path = getenv("FUZZ_INPUT");
	int fd = path && *path ? open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600) : memfd_create("input", 0);

	if (fd < 0 || write(fd, data, size) != (ssize_t)size)
		abort();
	if (!path || !*path)
		dup2(fd, STDIN_FILENO);
	close(fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *given = getenv("FUZZ_COMMAND");
	char *command = strdup(given ? given : ""), *rest = command, *words[WORDS_MAX + 1];

	place_input(data, size);
	while (rest) {
		int count = 0;

		while (count < WORDS_MAX && (words[count] = strsep(&rest, " ")) && strcmp(words[count], ";"))
			count++;
		words[count] = NULL;
		lseek(STDIN_FILENO, 0, SEEK_SET);
		/* No input may make a system call fail. */
		if (program_main(count, words) > 1)
			abort();
	}
	free(command);
	return 0;
}
