/*
 * The one place that decides what the recording's kernel does, where an event's own format does not show it: from
 * other formats where they prove it, else from its release, else from the age of its formats, else as the newest.
 */
#ifndef TRACEFMT_VERSION_H
#define TRACEFMT_VERSION_H

#include <limits.h>

#include "base/bytes.h"

#define LINUX_VERSION(major, minor) (1000U * (major) + (minor))
#define LINUX_NEWEST UINT_MAX

enum kernel_behaviour {
	BEHAVIOUR_OF_ALL,
	BEHAVIOUR_POINTERS_PACKED_AS_TEXT, /* by trace_printk, for the forms of %p that read memory */
	BEHAVIOUR_RETURN_VALUE_LABEL,	   /* "ret=" in the call graph */
	BEHAVIOUR_SHORTS_PACKED_AS_INTS,   /* by trace_printk */
	BEHAVIOUR_SYSCALL_HEX_PREFIX,
	BEHAVIOUR_BLK_IO_TRACE2,
	BEHAVIOUR_INODE_STATES_OF_7_2,
	BEHAVIOUR_COUNT
};

/* All zeros knows nothing. */
struct kernel_version {
	unsigned release;  /* 0 if the recording names none */
	unsigned at_least; /* by what the formats have */
	bool lacks_news, is_ancient;
	uint64_t proven, lacked; /* bit i: behaviour i */
};

/* From a release such as "6.12.0-rc1". LINUX_NEWEST if the text is none. */
unsigned linux_version_of(struct str release);

/* An empty release, or one that is no number, forgets the last. */
void version_note_release(struct kernel_version *version, struct str release);
/* Begins another recording. The release stays, as perf names it before or after. */
void version_note_header(struct kernel_version *version, struct str header_event);
void version_note_format(struct kernel_version *version, struct str system, struct str name, struct str text);
/* False if the formats alone would lead to the same behaviour, in later releases of this program too. */
bool version_needs_release(const struct kernel_version *version);

static inline bool version_has(const struct kernel_version *version, enum kernel_behaviour behaviour)
{
	return !(version->lacked & BIT(behaviour));
}

#endif
