/* The rule that leads from a frame at some address of a process to its caller: whose code that is, and the cache. */
#ifndef STACK_UNWIND_RULES_H
#define STACK_UNWIND_RULES_H

#include "stack/unwind/draft.h"
#include "symbol/jitdump_function.h"

/* A row without the registers that keep their value. Equal ones exist once, and most addresses share a few. */
struct frame_rule {
	struct cfi_rule cfa;
	uint8_t method;
	uint8_t end; /* the enum stack_end of a walk that gets no further */
	uint8_t return_column, count;
	bool is_signal_frame;
	bool is_planted;      /* the address was put on a new stack, and no call comes before it */
	bool is_plain;	      /* only the CFA depends on a register, so the registers can be changed in place */
	uint32_t pushed_size; /* of the bytes below the CFA that hold all its saved registers; 0 if they do not */
	uint64_t saved_mask;
	struct cfi_rule saved[];
};

/* Where addresses are looked up. */
struct rule_scope {
	const struct arch *arch;
	struct view view;
	uint64_t time;
	uint64_t number; /* its low bits are left for an enum arrival */
};

/* Set `objects`; the rest begins as zeros. */
struct rules {
	struct objects *objects;
	struct intern distinct, expressions;
	struct intern in_jitdumps; /* the rule for each place in a function of a jitdump */
	struct jitdump_function dumped_function;
	struct cached_rule {
		uint64_t address, key;
		const struct frame_rule *rule; /* NULL in an unused entry */
	} * cache;
};

#define RULE_CACHE_BITS 15

struct rule_scope rules_scope(struct rules *rules, const struct arch *arch, struct view view, uint64_t time);
const struct frame_rule *rules_work_out(struct rules *rules, const struct rule_scope *scope, uint64_t address,
					enum arrival arrival);
const struct frame_rule *rules_in_jitdump(struct rules *rules, const struct rule_scope *scope, uint64_t address,
					  enum arrival arrival);
void rules_free(struct rules *rules);

static inline const struct frame_rule *rules_find(struct rules *rules, const struct rule_scope *scope, uint64_t address,
						  enum arrival arrival)
{
	uint64_t key = scope->number | arrival;
	struct cached_rule *entry =
		&rules->cache[(address ^ key << 20 ^ key >> 20) * GOLDEN_RATIO >> (64 - RULE_CACHE_BITS)];

	if (UNLIKELY(entry->address != address || entry->key != key || !entry->rule))
		*entry = (struct cached_rule){ address, key, rules_work_out(rules, scope, address, arrival) };
	return UNLIKELY(entry->rule->method == METHOD_JITDUMP) ? rules_in_jitdump(rules, scope, address, arrival)
							       : entry->rule;
}

#endif
