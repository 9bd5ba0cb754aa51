/* The functions that formats call for text: the kernel's __print_* and __get_*, drivers', and ours for layouts. */
#ifndef TRACEFMT_HELPERS_H
#define TRACEFMT_HELPERS_H

#include "tracefmt/printf.h"

#define MARKER_WRITER "tracing_mark_write" /* the function behind trace_marker */
#define HELPER_ARGUMENTS_MAX 7

struct helper {
	const char *name;
	/*
	 * A letter for each: n a number, b bytes, l a list of addresses, a an address or its name, s a string or its
	 * address. A call may have more before these, which name a buffer for the text.
	 */
	const char *arguments;
	char *(*put)(char *to, const struct print_env *env, const struct value *arguments);
	const char *template; /* in place of `put`; see drivers/template.h */
};

/* NULL if there is none. */
const struct helper *helper_find(struct str name);

/* Each table ends with a row without a name. Those of drivers are worded as in Linux 7.2. */
extern const struct helper tracer_helpers[], kvmmmu_helpers[], landlock_helpers[], libata_helpers[], nvme_helpers[],
	scsi_helpers[], usb_helpers[];

/* The first `count` bytes, where that is an int. */
static inline struct str first_bytes(struct value bytes, struct value count)
{
	int32_t len = (int32_t)(uint32_t)count.number;

	return (struct str){ bytes.data, size_min(bytes.number, len < 0 ? 0 : (size_t)len) };
}

struct named_value {
	uint64_t value;
	struct str name;
};

struct name_table {
	struct str separator;
	bool hides_unnamed; /* a value without a name gives no text */
	size_t count;
	struct named_value entries[];
};

char *put_symbolic(char *to, const struct print_env *env, const struct name_table *table, uint64_t number);
char *put_flag_names(char *to, const struct print_env *env, const struct name_table *table, uint64_t flags);

#endif
