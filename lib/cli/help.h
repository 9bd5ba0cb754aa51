/* What a tool says about itself. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/tool.h"

void print_help(struct tool *tool, const char *formats);
/* --keys */
void print_keys(struct tool *tool);

#endif
