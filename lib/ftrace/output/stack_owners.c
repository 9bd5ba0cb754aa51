#include "ftrace/output/stack_owners.h"

#include "base/intern.h"

enum context { CONTEXT_TASK, CONTEXT_SOFTIRQ, CONTEXT_HARDIRQ, CONTEXT_NMI, CONTEXT_COUNT };

static enum context context_of(const struct ftrace_event *event)
{
	static const uint8_t by_letter[256] = { ['s'] = CONTEXT_SOFTIRQ,
						['h'] = CONTEXT_HARDIRQ,
						['H'] = CONTEXT_HARDIRQ,
						['z'] = CONTEXT_NMI,
						['Z'] = CONTEXT_NMI };

	return by_letter[(uint8_t)event->flags[2]];
}

static uint64_t key_of(const struct ftrace_event *event)
{
	return (uint64_t)event->cpu + (UNLIKELY(event->instance.len) ? hash_bytes(event->instance) : 0);
}

struct stack_owner *stack_owners_note(struct stack_owners *owners, const struct ftrace_event *event, uint64_t note)
{
	struct stack_owner *last = table_get(&owners->by_cpu, key_of(event));
	enum context context = context_of(event);

	if (UNLIKELY(!last)) {
		if (owners->by_cpu.count == OWNER_CPUS_MAX)
			return &owners->nobody;
		last = arena_alloc(&owners->arena, CONTEXT_COUNT * sizeof *last);
		table_put(&owners->by_cpu, key_of(event), last);
	}
	/* The interrupts that came before this event are over. */
	for (unsigned i = CONTEXT_SOFTIRQ; i < CONTEXT_COUNT; i++)
		last[i].note = i > context ? 0 : last[i].note;
	last[context] = (struct stack_owner){ event->tid, note };
	return &last[context];
}

uint64_t stack_owners_find(struct stack_owners *owners, const struct ftrace_event *stack)
{
	const struct stack_owner *last = table_get(&owners->by_cpu, key_of(stack));

	return last && last[context_of(stack)].tid == stack->tid ? last[context_of(stack)].note : 0;
}

void stack_owners_free(struct stack_owners *owners)
{
	table_free(&owners->by_cpu);
	arena_free(&owners->arena);
}
