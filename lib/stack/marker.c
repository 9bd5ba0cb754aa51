#include "stack/marker.h"

#define NAMED(name) [CONTEXT_##name] = WORD("PERF_CONTEXT_" #name)

const struct word context_words[CONTEXT_COUNT] = {
	NAMED(HV),    NAMED(KERNEL),	   NAMED(USER),	      NAMED(USER_DEFERRED),
	NAMED(GUEST), NAMED(GUEST_KERNEL), NAMED(GUEST_USER),
};

static const struct {
	uint64_t marker;
	enum mode mode;
} contexts[CONTEXT_COUNT] = {
	[CONTEXT_HV] = { (uint64_t)-32, MODE_HV },
	[CONTEXT_KERNEL] = { MARKER_KERNEL, MODE_KERNEL },
	[CONTEXT_USER] = { MARKER_USER, MODE_USER },
	[CONTEXT_USER_DEFERRED] = { MARKER_USER_DEFERRED, MODE_USER },
	[CONTEXT_GUEST] = { (uint64_t)-2048, MODE_UNKNOWN },
	[CONTEXT_GUEST_KERNEL] = { (uint64_t)-2176, MODE_GUEST_KERNEL },
	[CONTEXT_GUEST_USER] = { (uint64_t)-2560, MODE_GUEST_USER },
};

enum context context_of(uint64_t entry)
{
	for (enum context context = CONTEXT_HV; context < CONTEXT_COUNT; context++)
		if (contexts[context].marker == entry)
			return context;
	return CONTEXT_NONE;
}

enum mode context_mode(enum context context, enum mode of_sample)
{
	/* GUEST alone does not say which side of the guest, but the sample may. */
	if (context == CONTEXT_GUEST && (of_sample == MODE_GUEST_KERNEL || of_sample == MODE_GUEST_USER))
		return of_sample;
	return contexts[context].mode;
}
