/* Contention for a lock. */
#include "ftrace/spans/types/types.h"

enum { LOCK_SPIN = 1, LOCK_READ = 2, LOCK_WRITE = 4, LOCK_RT = 8, LOCK_PERCPU = 16, LOCK_MUTEX = 32 };

static const struct word flag_names[] = { WORD("SPIN"), WORD("READ"),	WORD("WRITE"),
					  WORD("RT"),	WORD("PERCPU"), WORD("MUTEX") };

/* By the flags of contention_begin. */
static const char *const kinds[] = {
	[0] = "semaphore",
	[LOCK_SPIN] = "spinlock",
	[LOCK_SPIN | LOCK_READ] = "rwlock:R",
	[LOCK_SPIN | LOCK_WRITE] = "rwlock:W",
	[LOCK_READ] = "rwsem:R",
	[LOCK_WRITE] = "rwsem:W",
	[LOCK_RT] = "rt-mutex",
	[LOCK_RT | LOCK_READ] = "rwlock-rt:R",
	[LOCK_RT | LOCK_WRITE] = "rwlock-rt:W",
	[LOCK_PERCPU | LOCK_READ] = "pcpu-sem:R",
	[LOCK_PERCPU | LOCK_WRITE] = "pcpu-sem:W",
	[LOCK_MUTEX] = "mutex",
	[LOCK_MUTEX | LOCK_SPIN] = "mutex",
};

static uint64_t flags_of(struct span_step *step)
{
	uint64_t flags = 0;

	if (step_number(step, FIELD_FLAGS, &flags))
		return flags;
	flags = 0;
	for (struct str text = step_text(step, FIELD_FLAGS); text.len;)
		flags |= BIT(word_find(str_split(&text, '|'), flag_names, COUNT_OF(flag_names)));
	return flags;
}

static bool find_track(struct span_step *step, uint64_t *key)
{
	bool has_lock = step_identify(step, step->role->fields[FIELD_LOCK_ADDR],
				      word_str(&span_field_names[FIELD_LOCK_ADDR]), key);

	*key += hash_u64(task_key(step->event));
	return has_lock;
}

/* A mutex that spins and then sleeps has a first event for each. */
void take_lock_begin(struct span_step *step)
{
	uint64_t flags = flags_of(step), key;
	struct span *before;
	char digits[PUT_MAX];

	if (!find_track(step, &key))
		return;
	before = span_find(step->tracks, SPAN_LOCK, key);
	if (before && before->id & flags & LOCK_MUTEX)
		return;
	span_leave_out(step->tracks, before);
	span_begin(step->tracks, SPAN_LOCK, key,
		   flags < COUNT_OF(kinds) && kinds[flags] ? str_of(kinds[flags]) : spell_number(digits, flags), flags);
}

void take_lock_end(struct span_step *step)
{
	struct span *span;
	uint64_t key;

	if (!find_track(step, &key))
		return;
	span = span_find(step->tracks, SPAN_LOCK, key);
	span_end(step->tracks,
		 span ? span : span_begin_before_trace(step->tracks, SPAN_LOCK, key, str_of(UNKNOWN_NAME)));
}
