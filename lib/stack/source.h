/* One input of ccname, from its path to its stacks. --base makes two, and both are open before either is read. */
#ifndef STACK_SOURCE_H
#define STACK_SOURCE_H

#include "cli/source.h"
#include "stack/builder.h"
#include "stack/layout/frame_lines.h"

/* Set the first four; the rest begins as zeros. */
struct stack_source {
	struct tool *tool;
	const struct frame_lines *frame_lines; /* if that is the layout */
	bool dumps;
	bool is_base; /* it has filters of its own, and its other lines are not passed on */

	enum format format;
	struct input in, kallsyms;
	const char *directory;
	struct filter base_filter;
	struct stack_builder builder;
	bool had_input;
};

/* `path` is NULL for standard input, and `kallsyms` if it was not given. It must not move afterwards. */
void stack_source_open(struct stack_source *source, const char *path, struct stack_options *options,
		       struct symbol_search search, const char *kallsyms);
void stack_source_read(struct stack_source *source);
void stack_source_close(struct stack_source *source);

#endif
