/* The options that all tools take, which follow each tool's own. */
#ifndef CLI_COMMON_OPTIONS_H
#define CLI_COMMON_OPTIONS_H

#include "cli/tool.h"

enum common_option {
	OPTION_FIELDS,
	OPTION_HEADING,
	OPTION_JSON,
	OPTION_KINDS,
	OPTION_ALL,
	OPTION_WHERE,
	OPTION_CPU,
	OPTION_PID,
	OPTION_TID,
	OPTION_TIME,
	OPTION_BY,
	OPTION_VALUE,
	OPTION_RATE,
	OPTION_DISTINCT,
	OPTION_INPUT,
	OPTION_FROM,
	OPTION_QUIET,
	OPTION_KEYS,
	OPTION_VERSION,
	OPTION_HELP,
};

static inline const char *common_option(const struct tool *tool, enum common_option option)
{
	return tool->options.values[tool->common_options + option];
}

static inline bool asks_for_groups(const struct tool *tool)
{
	return common_option(tool, OPTION_BY) || common_option(tool, OPTION_VALUE) ||
	       common_option(tool, OPTION_RATE) || common_option(tool, OPTION_DISTINCT);
}

#endif
