#include "ftrace/event.h"

static size_t index_of(unsigned flags, unsigned first, unsigned second, unsigned third)
{
	return (flags & first ? 1U : 0) + (flags & second ? 2U : 0) + (flags & third ? 4U : 0);
}

void event_set_flags(struct ftrace_event *event, unsigned flags, unsigned preempt_count, bool has_lazy_preemption)
{
	static const uint8_t irqs[] = ".dbDXdbD", resched[] = ".npNlbLB", context[] = ".hsHzZzZ",
			     depth[] = ".123456789abcdef";
	unsigned lazy = has_lazy_preemption ? LAZY_RESCHED : 0;

	/* In one store, as the printer loads them in one. */
	store64(event->flags,
		irqs[index_of(flags, IRQS_OFF, BOTTOM_HALVES_OFF, IRQS_UNTRACED & ~lazy)] |
			(uint64_t)resched[index_of(flags, NEED_RESCHED, PREEMPT_RESCHED, lazy)] << 8 |
			(uint64_t)context[index_of(flags, HARD_IRQ, SOFT_IRQ, IN_NMI)] << 16 |
			(uint64_t)depth[preempt_count & 15] << 24 | (uint64_t)depth[preempt_count >> 4 & 15] << 32,
		false);
}
