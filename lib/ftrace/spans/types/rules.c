/* Which events make which spans. */
#include "ftrace/layouts/layouts.h"
#include "ftrace/spans/types/types.h"

#define WOKEN (BIT(SPAN_WAIT) | BIT(SPAN_SLEEP))
#define OF_TASKS (WOKEN | BIT(SPAN_SYSCALL) | BIT(SPAN_CALL) | BIT(SPAN_SLICE))

/* A name that ends in _ stands for all that begin so. */
static const struct span_rule rules[] = {
	{ "sched_switch", SCHED_SPANS, take_switch, "prev_state" },
	{ "sched_waking", WOKEN, take_waking, NULL },
	{ "sched_wakeup", WOKEN, take_wakeup, NULL },
	{ "sched_wakeup_new", WOKEN, take_first_wakeup, NULL },
	{ "sched_process_fork", OF_TASKS, take_birth, NULL },
	{ "sched_process_free", OF_TASKS, take_task_change, NULL },
	{ "task_newtask", OF_TASKS, take_birth, NULL },
	{ "sys_enter_", BIT(SPAN_SYSCALL), take_syscall_entry, NULL },
	{ "sys_exit_", BIT(SPAN_SYSCALL), take_syscall_exit, NULL },
	{ "sys_enter", BIT(SPAN_SYSCALL), take_raw_syscall_entry, NULL },
	{ "sys_exit", BIT(SPAN_SYSCALL), take_raw_syscall_exit, NULL },
	{ "irq_handler_entry", BIT(SPAN_IRQ), take_irq_entry, NULL },
	{ "irq_handler_exit", BIT(SPAN_IRQ), take_irq_exit, NULL },
	{ "softirq_entry", BIT(SPAN_SOFTIRQ), take_softirq_entry, "action" },
	{ "softirq_exit", BIT(SPAN_SOFTIRQ), take_softirq_exit, NULL },
	{ "block_rq_issue", BIT(SPAN_BLOCK), take_block_issue, NULL },
	{ "block_rq_requeue", BIT(SPAN_BLOCK), take_block_requeue, NULL },
	{ "block_rq_complete", BIT(SPAN_BLOCK), take_block_completion, NULL },
	{ "contention_begin", BIT(SPAN_LOCK), take_lock_begin, NULL },
	{ "contention_end", BIT(SPAN_LOCK), take_lock_end, NULL },
	{ "funcgraph_entry", BIT(SPAN_CALL), take_call_entry, NULL },
	{ "fgraph_retaddr_entry", BIT(SPAN_CALL), take_call_entry, NULL },
	{ "funcgraph_exit", BIT(SPAN_CALL), take_call_exit, NULL },
	{ "print", BIT(SPAN_SLICE), take_marker, NULL },
	{ "bprint", BIT(SPAN_SLICE), take_marker, NULL },
	{ "bputs", BIT(SPAN_SLICE), take_marker, NULL },
	{ MARKER_WRITER, BIT(SPAN_SLICE), take_marker, NULL },
	{ "0", BIT(SPAN_SLICE), take_marker, NULL },
};

const struct span_rule *span_rule_for(const struct event_type *type)
{
	FOR_EACH (rule, rules, COUNT_OF(rules))
		if (str_ends(str_of(rule->event), "_") ? str_starts(type->name, rule->event) && syscall_name(type).len
						       : str_is(type->name, rule->event))
			return rule;
	return NULL;
}
