/* Stacks that other tools have named. Each probe consumes nothing, and each reader reads to the end of the input. */
#ifndef STACK_INPUT_TEXT_READERS_H
#define STACK_INPUT_TEXT_READERS_H

#include "stack/builder_parts.h"

#define TEXT_FRAMES_LIMIT 65536

/* The text of `perf script`, and of simpleperf. */
bool looks_like_script(struct input *in);
void script_read(struct stack_builder *builder, struct input *in);

/* The stacks that bpftrace and the tools of bcc print, each with the sum that was kept for it. */
bool looks_like_bpf_stacks(struct input *in);
void bpf_stacks_read(struct stack_builder *builder, struct input *in);

/* Folded stacks count as samples of the first event that has any. */
bool looks_folded(struct input *in);
/* Whether the weights of the first lines have fractions that matter. */
bool folded_has_fractions(struct input *in);
void folded_read(struct stack_builder *builder, struct input *in);

#endif
