/*
 * The function tracers record a call's arguments as bare words. Each prototype gets a type of its own, whose format has
 * a field for each parameter and a line "arguments:" with their print format. So FORMAT lines carry all that BTF told.
 */
#ifndef FTRACE_ARGUMENTS_H
#define FTRACE_ARGUMENTS_H

#include "ftrace/recording.h"

/* For an event with TRAIT_ARGUMENT_WORDS, whose values are the recording's. If it has any words, it gets that type. */
void arguments_name(struct ftrace_recording *recording, struct ftrace_event *event);

#endif
