/*
 * Demangles each line of standard input.
 *   demangle short|full
 */
#include <unistd.h>

#include "base/input.h"
#include "demangle/demangle.h"

int main(int argc, char **argv)
{
	struct demangler *demangler;
	enum demangle_form form;
	struct output out;
	struct input in;
	struct diag diag;

	diag_init(&diag, "demangle");
	if (argc != 2 || (strcmp(argv[1], "short") && strcmp(argv[1], "full")))
		diag_usage("which form?");
	form = strcmp(argv[1], "short") ? DEMANGLE_FULL : DEMANGLE_SHORT;
	demangler = demangler_new();
	input_from_fd(&in, STDIN_FILENO, "standard input", &diag);
	output_init(&out, STDOUT_FILENO, "the output");
	for (struct str line; input_line(&in, &line);) {
		/* A copy of the exact size lets a sanitizer see any read past the end. */
		char *name = memcpy(mem_resize(NULL, line.len, 1), line.data, line.len);
		struct str text = demangle(demangler, (struct str){ name, line.len }, form);

		output_bytes(&out, text.data, text.len);
		output_bytes(&out, "\n", 1);
		free(name);
	}
	output_finish(&out);
	input_close(&in);
	demangler_free(demangler);
	return diag_finish(&diag);
}
