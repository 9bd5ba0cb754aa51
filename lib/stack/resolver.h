/* From a chain to frames: each address gets its own mode, and its object and symbol as of a given time. */
#ifndef STACK_RESOLVER_H
#define STACK_RESOLVER_H

#include "stack/marker.h"
#include "stack/naming/name_cache.h"

/* Where the addresses of one mode are looked up. */
struct scope {
	enum mode mode;
	struct view view;
	uint64_t key;
};

struct resolver {
	struct objects objects;
	struct naming naming;
	struct maps maps;
	bool expects_late_samples; /* hardware trace and off-CPU samples come long after their time */
	bool has_warned_of_forgetting;
	bool has_low_kernel;   /* it has maps in the lower half, as on 32-bit machines and s390 */
	bool keeps_final_zero; /* PowerPC's ABI ends a whole chain with it */
	struct name_cache names;
	/* The scope of the last user chain. It holds for that process from that time on, until the maps change. */
	struct scope user_scope;
	int64_t user_pid;
	uint64_t user_time;
	ARRAY(struct frame) frames;
};

/* It must not move afterwards. */
void resolver_init(struct resolver *resolver, struct locations *locations, const struct symbol_search *search,
		   struct naming_options options);
/* Takes any record but a SAMPLE, and notes those that tell of maps, processes and symbols. */
void resolver_note(struct resolver *resolver, const struct record *record);
void resolver_forget_exited(struct resolver *resolver, uint64_t time);

static inline void resolver_note_time(struct resolver *resolver, uint64_t time)
{
	if (UNLIKELY(!resolver->objects.first_time) && time != NO_TIME)
		resolver->objects.first_time = time;
}

static inline bool resolver_knows_user_scope(const struct resolver *resolver, int64_t pid, uint64_t time)
{
	return resolver->user_scope.key && resolver->user_pid == pid && resolver->user_time <= time;
}

/* Once samples have moved on past a process's exit, none will need it. */
static inline void resolver_note_sample(struct resolver *resolver, uint64_t time)
{
	resolver_note_time(resolver, time);
	if (UNLIKELY(resolver->maps.exited_count > EXITED_KEPT))
		resolver_forget_exited(resolver, time);
}

/*
 * Appends to resolver->frames. `context` is that of the addresses before the chain's first marker.
 * Returns false if it stopped at a user's caller that is in no code, and so is no caller.
 */
bool resolver_add_chain(struct resolver *resolver, const struct sample *sample, uint64_t time, enum context context,
			const struct value *chain);
/* The same for samples whose own addresses are looked up alike. It is not 0. */
uint64_t resolver_scope_key(struct resolver *resolver, const struct sample *sample);
/* Appends the sample's own address. Returns true only for one frame, which depends on no more than the scope. */
bool resolver_add_own_address(struct resolver *resolver, const struct sample *sample);
/* Names any address that the sample holds, of code or of data. */
struct named_address resolver_name(struct resolver *resolver, const struct sample *sample, uint64_t ip);
/* Gives the warnings that sum up the run, and frees all. */
void resolver_finish(struct resolver *resolver);

#endif
