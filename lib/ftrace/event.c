#include "ftrace/event.h"

static size_t index_of(unsigned flags, unsigned first, unsigned second, unsigned third)
{
	return (flags & first ? 1U : 0) + (flags & second ? 2U : 0) + (flags & third ? 4U : 0);
}

uint32_t flag_letters[2][256];

uint32_t work_out_flag_letters(unsigned flags, bool has_lazy_preemption)
{
	static const uint8_t irqs[] = ".dbDXdbD", resched[] = ".npNlbLB", context[] = ".hsHzZzZ";
	unsigned lazy = has_lazy_preemption ? LAZY_RESCHED : 0;

	return flag_letters[has_lazy_preemption][flags] =
		       irqs[index_of(flags, IRQS_OFF, BOTTOM_HALVES_OFF, IRQS_UNTRACED & ~lazy)] |
		       (uint32_t)resched[index_of(flags, NEED_RESCHED, PREEMPT_RESCHED, lazy)] << 8 |
		       (uint32_t)context[index_of(flags, HARD_IRQ, SOFT_IRQ, IN_NMI)] << 16;
}
