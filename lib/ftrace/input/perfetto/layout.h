/*
 * How the kernel words an event, as data. A row of layouts/ is "EVENT... [CONDITION]...: TEXT", where TEXT has:
 *
 *	{field}  {field:03x}	the value, in its natural form or by a printf conversion
 *	{field?yes:no}		one of two words
 *	{field:=table}		its name in a table of names; {field:-8=table} pads it
 *	{field:|table}		the names of its bits, separated by |; {field:+table} joins them
 *	{2^field}  {a if b}	a power of two; 0 unless b is set
 *	[[text]]		left out unless the event has all the fields in it
 *
 * A table of names is "TABLE [CONDITION]... [&MASK]: NAME,NAME,0x10=NAME,...". The conditions are <4.14, for kernels
 * older than that, and @word, for those with the word in their release or machine. The first row that fits is used.
 * traceline-perfetto(7) has the details. A row is translated to the text of a `print fmt`, for lib/ftrace to compile.
 */
#ifndef FTRACE_INPUT_PERFETTO_LAYOUT_H
#define FTRACE_INPUT_PERFETTO_LAYOUT_H

#include "ftrace/input/perfetto/schema.h"

/* Each list ends with NULL. */
extern const char *const kernel_layouts[], *const marker_layouts[], *const ext4_layouts[], *const f2fs_layouts[];
extern const char *const kernel_names[], *const gfp_names[], *const ext4_names[], *const f2fs_names[];

#define LAYOUTS_PER_EVENT 4

struct event_layout {
	struct str text;
	uint64_t needs; /* bit i: field i is printed outside any [[ ]] */
	bool is_marker;
};

/* `kernel` is "RELEASE MACHINE" as uname gives them, and is followed by a NUL. An empty one is the newest. */

/* The rows that could print this event, best first. Returns their count. */
size_t layouts_find(const struct schema *schema, struct str kernel, struct event_layout found[LAYOUTS_PER_EVENT]);
/* Appends the `print fmt` that says the same as `text`. */
void layout_translate(struct str text, const struct schema *schema, struct str kernel, struct buffer *to);

#endif
