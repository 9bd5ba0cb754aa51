/* The entries of a callchain that are not addresses, but say whose addresses follow. */
#ifndef STACK_MARKER_H
#define STACK_MARKER_H

#include "records/perf_kinds.h"

#define MARKER_KERNEL ((uint64_t)-128)
#define MARKER_USER ((uint64_t)-512)
#define MARKER_USER_DEFERRED ((uint64_t)-640)
#define MARKER_LOWEST ((uint64_t)-4095)

enum context {
	CONTEXT_NONE,
	CONTEXT_HV,
	CONTEXT_KERNEL,
	CONTEXT_USER,
	CONTEXT_USER_DEFERRED,
	CONTEXT_GUEST,
	CONTEXT_GUEST_KERNEL,
	CONTEXT_GUEST_USER,
	CONTEXT_COUNT
};

extern const struct word context_words[CONTEXT_COUNT];

static inline bool is_marker(uint64_t entry)
{
	return entry >= MARKER_LOWEST;
}

/* CONTEXT_NONE for an address, and for a marker that has no name. */
enum context context_of(uint64_t entry);
/* The mode of the addresses that follow. */
enum mode context_mode(enum context context, enum mode of_sample);

/* Whether the chain ends in USER_DEFERRED and a cookie, which stands for a user chain that comes later. */
static inline bool chain_is_deferred(const struct value *chain)
{
	return chain->number >= 2 && value_item(chain, (size_t)chain->number - 2) == MARKER_USER_DEFERRED;
}

#endif
