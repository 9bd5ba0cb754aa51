/* Interrupts nest on their CPU. A real-time kernel can preempt a softirq, which then belongs to its task. */
#include "ftrace/spans/types/types.h"

/* For an event without its format. */
static const char *const actions[] = { "HI",	   "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
				       "IRQ_POLL", "TASKLET", "SCHED",	"HRTIMER", "RCU" };

static uint64_t softirq_key(const struct ftrace_event *event)
{
	return (uint64_t)event->cpu << 40 ^ (uint64_t)event->tid;
}

static struct span *find_numbered(const struct span_step *step, enum span_type type, uint64_t key, uint64_t number)
{
	struct span *span = span_find(step->tracks, type, key);

	while (span && span->id != number)
		span = span->outer;
	return span;
}

static void enter(struct span_step *step, enum span_type type, uint64_t key, uint64_t number, struct str name)
{
	char digits[PUT_MAX];

	span_begin(step->tracks, type, key, name.data ? name : spell_number(digits, number), number)->flags |=
		SPAN_IS_LOCAL;
}

static void leave(struct span_step *step, enum span_type type, uint64_t key, uint64_t number, const char *name)
{
	struct span *span = find_numbered(step, type, key, number);
	char digits[PUT_MAX];

	if (span)
		spans_leave_out_within(step->tracks, span);
	else
		span = span_begin_before_trace(step->tracks, type, key,
					       name ? str_of(name) : spell_number(digits, number));
	span_end(step->tracks, span);
}

/* An interrupt does not interrupt itself, so one that is still open has lost its exit. */
void take_irq_entry(struct span_step *step)
{
	uint64_t key = (uint64_t)step->event->cpu, number;
	struct span *before;

	if (!step_number(step, FIELD_IRQ, &number))
		return;
	before = find_numbered(step, SPAN_IRQ, key, number);
	if (before)
		spans_leave_out_within(step->tracks, before);
	span_leave_out(step->tracks, before);
	enter(step, SPAN_IRQ, key, number, step_text(step, FIELD_NAME));
}

void take_irq_exit(struct span_step *step)
{
	uint64_t number;

	if (step_number(step, FIELD_IRQ, &number))
		leave(step, SPAN_IRQ, (uint64_t)step->event->cpu, number, NULL);
}

void take_softirq_entry(struct span_step *step)
{
	struct str action = step_shown(step);
	uint64_t number;

	if (!step_number(step, FIELD_VEC, &number))
		return;
	track_leave_out(step->tracks, SPAN_SOFTIRQ, softirq_key(step->event));
	enter(step, SPAN_SOFTIRQ, softirq_key(step->event), number,
	      action.data || number >= COUNT_OF(actions) ? action : str_of(actions[number]));
}

void take_softirq_exit(struct span_step *step)
{
	uint64_t number;

	if (step_number(step, FIELD_VEC, &number))
		leave(step, SPAN_SOFTIRQ, softirq_key(step->event), number,
		      number < COUNT_OF(actions) ? actions[number] : NULL);
}
