/* The events of the system `ftrace`, which the tracers and trace_printk write. */
#include "ftrace/layouts/layouts.h"

#define MESSAGE (TRAIT_UNNAMED | TRAIT_OWN_NEWLINE | TRAIT_MESSAGE)
#define CALLER "REC->parent_ip ? __format(\" <-%s\", __symbol(REC->parent_ip)) : \"\""
/* The share of the CPU that noise left, in units of 10^-5 percent. */
#define AVAILABLE "(REC->runtime - REC->noise) * 10000000 / REC->runtime"

static char *put_repeats(char *to, const struct print_env *env, const struct ftrace_event *event)
{
	enum { COUNTER_WIDTH = 12, SECONDS_WIDTH = 5, US_PER_SECOND = 1000000 };
	uint64_t ago = event_number(event, "top_delta_ts", 0) << 32 | event_number(event, "bottom_delta_ts", 0);
	uint64_t time = event->time - ago, us = (time + 500) / 1000;

	to = program_run(&event->type->program, event->values, to, env);
	if (to > env->end)
		return to;
	if (event->clock.len)
		return PUT_LITERAL(put_right_aligned(to, time, COUNTER_WIDTH, ' '), ")");
	to = PUT_LITERAL(put_right_aligned(to, us / US_PER_SECOND, SECONDS_WIDTH, ' '), ".");
	return PUT_LITERAL(put_digits(to, (uint32_t)(us % US_PER_SECOND), 6), ")");
}

/* clang-format off */
static const struct {
	const char *name;
	unsigned traits;
	const char *print; /* NULL: the format's own */
	put_body_function *put_body;
} tracer_events[] = {
	{ "print", MESSAGE, .print = "\"%s: %s\", __writer(REC->ip), REC->buf" },
	{ "bputs", MESSAGE, .print = "\"%s: %s\", __symbol(REC->ip), REC->str" },
	{ "bprint", MESSAGE, .print = "\"%s: %s\", __symbol(REC->ip), __packed(REC->fmt, REC->buf)" },
	{ "raw_data", TRAIT_UNNAMED,
	  .print = "\"# %x buf: %s\", REC->id, __print_hex(REC->buf, __get_dynamic_array_len(buf))" },
	{ "kernel_stack", TRAIT_UNNAMED | TRAIT_STACK,
	  .print = "\"<stack trace>%s\", __stack(REC->caller, __has(REC->size) && REC->size ? REC->size : 8, 0)" },
	{ "user_stack", TRAIT_UNNAMED | TRAIT_STACK, .print = "\"<user stack trace>%s\", __stack(REC->caller, 8, 1)" },
	{ "function", TRAIT_UNNAMED | TRAIT_ARGUMENT_WORDS, .print = "\"%s%s\", __symbol(REC->ip), " CALLER },
	{ "func_repeats", TRAIT_UNNAMED, .put_body = put_repeats,
	  .print = "\"%s%s (repeats: %u, last_ts: \", __symbol(REC->ip), " CALLER ", REC->count" },
	{ "funcgraph_entry", TRAIT_GRAPH_ENTRY | TRAIT_ARGUMENT_WORDS, .print = NULL },
	{ "fgraph_retaddr_entry", TRAIT_GRAPH_ENTRY | TRAIT_ARGUMENT_WORDS, .print = NULL },
	{ "funcgraph_exit", TRAIT_GRAPH_EXIT, .print = NULL },
	{ BLK_EVENT_NAME, TRAIT_UNNAMED, .put_body = blk_put_body },
	/* Where the scheduler's clock cannot be read in an NMI, the kernel has no total, and shows none. */
	{ "hwlat", TRAIT_UNNAMED,
	  .print = "\"#%-5u inner/outer(us): %4llu/%-5llu ts:%lld.%09ld%s%s%s\", REC->seqnum, REC->duration, "
		   "REC->outer_duration, REC->tv_sec, REC->tv_nsec, "
		   "__has(REC->count) ? __format(\" count:%d\", REC->count) : \"\", "
		   "REC->nmi_count && REC->nmi_total_ts ? __format(\" nmi-total:%llu\", REC->nmi_total_ts) : \"\", "
		   "REC->nmi_count ? __format(\" nmi-count:%u\", REC->nmi_count) : \"\"" },
	{ "osnoise", TRAIT_UNNAMED,
	  .print = "\"%llu %10llu %3llu.%05llu %7llu %6u %6u %6u %6u %6u\", REC->runtime, REC->noise, "
		   AVAILABLE " / 100000, " AVAILABLE " % 100000, REC->max_sample, "
		   "REC->hw_count, REC->nmi_count, REC->irq_count, REC->softirq_count, REC->thread_count" },
	{ "timerlat", TRAIT_UNNAMED,
	  .print = "\"#%-5u context %6s timer_latency %9llu ns\", REC->seqnum, "
		   "__print_symbolic(REC->context, {0, \"irq\"}, {1, \"thread\"}, {2, \"user-ret\"}), "
		   "REC->timer_latency" },
};
/* clang-format on */

void tracer_layout(struct event_type *type, struct buffer *print)
{
	struct event_format *format = &type->format;
	int callers = format_find_field(format, str_of("caller"));
	struct str text = format->print;

	type->traits = TRAIT_OWN_NEWLINE;
	for (size_t i = 0; i < COUNT_OF(tracer_events); i++) {
		if (!str_is(type->name, tracer_events[i].name))
			continue;
		type->traits = tracer_events[i].traits;
		type->put_body = tracer_events[i].put_body;
		text = tracer_events[i].print ? str_of(tracer_events[i].print) : text;
	}
	/* Declared as 8, but there are as many as were found. */
	if (type->traits & TRAIT_STACK && callers >= 0 && format->fields[callers].placement == PLACE_ARRAY)
		format->fields[callers].placement = PLACE_REST;
	if (format->arguments.len || format_find_field(format, str_of(ARGUMENT_WORDS_FIELD)) < 0)
		type->traits &= ~(unsigned)TRAIT_ARGUMENT_WORDS;
	if (format->arguments.len && str_is(type->name, "function"))
		text_append(print, "\"%%s(%%s)%%s\", __symbol(REC->ip), __format(%.*s), %s",
			    WHOLE_STR(format->arguments), CALLER);
	else
		buffer_add(print, text.data, text.len);
}
