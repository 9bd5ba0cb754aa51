#include "ftrace/layouts.h"

#include "base/put.h"

#define MESSAGE (TRAIT_UNNAMED | TRAIT_OWN_NEWLINE | TRAIT_MESSAGE)

static const struct {
	const char *name;
	unsigned traits;
	const char *print; /* NULL: the description's */
} tracer_events[] = {
	{ "print", MESSAGE, "\"%s: %s\", __writer(REC->ip), REC->buf" },
	{ "bputs", MESSAGE, "\"%s: %s\", __symbol(REC->ip), REC->str" },
	{ "bprint", MESSAGE, "\"%s: %s\", __symbol(REC->ip), __packed(REC->fmt, REC->buf)" },
	{ "raw_data", TRAIT_UNNAMED, "\"# %x buf: %s\", REC->id, __print_hex(REC->buf, __get_dynamic_array_len(buf))" },
	{ "function", TRAIT_UNNAMED,
	  "\"%s%s\", __symbol(REC->ip), REC->parent_ip ? __format(\" <-%s\", __symbol(REC->parent_ip)) : \"\"" },
	{ "kernel_stack", TRAIT_UNNAMED | TRAIT_STACK,
	  "\"<stack trace>%s\", __stack(REC->caller, __has(REC->size) && REC->size ? REC->size : 8, 0)" },
	{ "user_stack", TRAIT_UNNAMED | TRAIT_STACK, "\"<user stack trace>%s\", __stack(REC->caller, 8, 1)" },
	{ "funcgraph_entry", TRAIT_GRAPH_ENTRY, NULL },
	{ "funcgraph_exit", TRAIT_GRAPH_EXIT, NULL },
};

/* Their formats index arrays that stay in the kernel. The numbers are those of binder's ioctl interface. */
static const char binder_commands[] =
	"TRANSACTION REPLY ACQUIRE_RESULT FREE_BUFFER INCREFS ACQUIRE RELEASE DECREFS INCREFS_DONE ACQUIRE_DONE "
	"ATTEMPT_ACQUIRE REGISTER_LOOPER ENTER_LOOPER EXIT_LOOPER REQUEST_DEATH_NOTIFICATION CLEAR_DEATH_NOTIFICATION "
	"DEAD_BINDER_DONE TRANSACTION_SG REPLY_SG REQUEST_FREEZE_NOTIFICATION CLEAR_FREEZE_NOTIFICATION "
	"FREEZE_NOTIFICATION_DONE";
static const char binder_returns[] =
	"ERROR OK TRANSACTION REPLY ACQUIRE_RESULT DEAD_REPLY TRANSACTION_COMPLETE INCREFS ACQUIRE RELEASE DECREFS "
	"ATTEMPT_ACQUIRE NOOP SPAWN_LOOPER FINISHED DEAD_BINDER CLEAR_DEATH_NOTIFICATION_DONE FAILED_REPLY "
	"FROZEN_REPLY ONEWAY_SPAM_SUSPECT TRANSACTION_PENDING_FROZEN FROZEN_BINDER CLEAR_FREEZE_NOTIFICATION_DONE";

static void add(struct buffer *to, const char *before, struct span text)
{
	buffer_add(to, before, strlen(before));
	buffer_add(to, text.data, text.len);
}

static unsigned tracer_layout(struct span name, struct event_format *d, struct buffer *print)
{
	for (size_t i = 0; i < COUNT_OF(tracer_events); i++) {
		int callers = format_find_field(d, span_of("caller"));

		if (!span_is(name, tracer_events[i].name))
			continue;
		/* Declared as 8, but there are as many as were found. */
		if (callers >= 0 && d->fields[callers].placement == PLACE_ARRAY)
			d->fields[callers].placement = PLACE_REST;
		add(print, "", tracer_events[i].print ? span_of(tracer_events[i].print) : d->print);
		return tracer_events[i].traits;
	}
	add(print, "", d->print);
	return TRAIT_OWN_NEWLINE;
}

static void system_call_layout(struct span call, const struct event_format *d, struct buffer *print)
{
	/* The first field is the call's number. */
	add(print, "\"sys_", call);
	add(print, "", span_of("("));
	for (size_t i = 1; i < d->field_count; i++) {
		add(print, i > 1 ? ", " : "", d->fields[i].name);
		add(print, "", span_of(": %lx"));
	}
	add(print, "", span_of(")\""));
	for (size_t i = 1; i < d->field_count; i++)
		add(print, ", REC->", d->fields[i].name);
}

static void binder_layout(const char *prefix, struct span names, struct buffer *print)
{
	char digits[PUT_MAX];

	add(print, "", span_of("\"cmd=0x%x %s\", REC->cmd, "));
	for (uint64_t i = 0; names.len; i++) {
		add(print, "(u8)REC->cmd == ", (struct span){ digits, (size_t)(put_unsigned(digits, i) - digits) });
		add(print, " ? \"", span_of(prefix));
		add(print, "", span_split(&names, ' '));
		add(print, "", span_of("\" : "));
	}
	add(print, "", span_of("\"unknown\""));
}

/* Appends the text with `new` in place of the first `most` times that it has `old`. */
static void add_replaced(struct buffer *to, struct span text, const char *old, const char *new, size_t most)
{
	for (const char *at; most && (at = memmem(text.data, text.len, old, strlen(old))); most--) {
		buffer_add(to, text.data, (size_t)(at - text.data));
		buffer_add(to, new, strlen(new));
		text = span_from(text, (size_t)(at - text.data) + strlen(old));
	}
	buffer_add(to, text.data, text.len);
}

static void return_probe_layout(const struct event_format *d, struct buffer *print)
{
	struct buffer half = { 0 };

	add_replaced(&half, d->print, "(%lx <- %lx)", "(%pS <- %s)", 1);
	add_replaced(print, buffer_span(&half), "REC->__probe_func, REC->__probe_ret_ip",
		     "REC->__probe_ret_ip, __symbol(REC->__probe_func)", 1);
	free(half.data);
}

void layout_add_label(struct span system, struct span name, struct span text, struct buffer *label)
{
	if (span_is(system, "syscalls") && span_starts(name, "sys_enter_"))
		add(label, "sys_", span_from(name, strlen("sys_enter_")));
	else if (span_is(system, "syscalls") && span_starts(name, "sys_exit_"))
		add(label, "sys_", span_from(name, strlen("sys_exit_")));
	else
		add(label, "", format_label(text));
}

unsigned layout_choose(struct span system, struct span name, struct event_format *d, struct buffer *print)
{
	struct span first_field = d->field_count ? d->fields[0].name : span_of("");

	if (d->label.len || !d->print.len) {
		add(print, "", d->print);
		return d->label.len ? TRAIT_OWN_NEWLINE : 0;
	}
	if (span_is(system, "ftrace"))
		return tracer_layout(name, d, print);
	if (span_is(system, "syscalls") && span_starts(name, "sys_enter_")) {
		system_call_layout(span_from(name, strlen("sys_enter_")), d, print);
		return TRAIT_UNNAMED;
	}
	if (span_is(system, "syscalls") && span_starts(name, "sys_exit_")) {
		add(print, "\"sys_", span_from(name, strlen("sys_exit_")));
		add(print, "", span_of(" -> 0x%lx\", REC->ret"));
		return TRAIT_UNNAMED;
	}
	if (span_is(system, "synthetic"))
		add_replaced(print, d->print, ", ", " ", d->field_count - !!d->field_count);
	else if (span_is(system, "binder") && span_is(name, "binder_command"))
		binder_layout("BC_", span_of(binder_commands), print);
	else if (span_is(system, "binder") && span_is(name, "binder_return"))
		binder_layout("BR_", span_of(binder_returns), print);
	else if (span_is(first_field, "__probe_ip"))
		add_replaced(print, d->print, "(%lx)", "(%pS)", 1);
	else if (span_is(first_field, "__probe_func"))
		return_probe_layout(d, print);
	else
		add(print, "", d->print);
	return 0;
}
