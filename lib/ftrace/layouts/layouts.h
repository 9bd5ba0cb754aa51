/* Events that the kernel prints by code. Each gets a print format that does the same, or a function. */
#ifndef FTRACE_LAYOUTS_LAYOUTS_H
#define FTRACE_LAYOUTS_LAYOUTS_H

#include "ftrace/definition.h"
#include "ftrace/type.h"

/* Sets the traits of a parsed type, and its `put_body` if it needs one. Appends the print format to use. */
void layout_choose(struct event_type *type, struct buffer *print);
/* Appends what the text calls the event, if that is fixed and not its name. The type need not be prepared. */
void layout_add_label(const struct event_type *type, struct buffer *label);

/* These are layout_choose() for the systems `ftrace` and `syscalls`. */
void tracer_layout(struct event_type *type, struct buffer *print);
void syscall_layout(struct event_type *type, struct buffer *print);
/* "openat" for the entry or exit of that call; empty for other events. */
struct str syscall_name(const struct event_type *type);

#define BLK_EVENT_NAME "blktrace"

/* Appends the format that the kernel has for no event of the blk tracer. `payload` is one of them. */
void blk_describe(const struct traced_kernel *kernel, struct str payload, struct buffer *text);
char *blk_put_body(char *to, const struct print_env *env, const struct ftrace_event *event);

#endif
