#include "ftrace/text/types.h"

#include "ftrace/input/perfetto/schema.h"
#include "ftrace/text/body.h"
#include "ftrace/text/scan.h"
#include "tracefmt/lexer.h"

#define TYPE_COST (2 * KIB) /* with its program */

/* Bodies whose fields are not name=value, and that spans need. A name that ends in _ stands for all that begin so. */
struct text_form {
	const char *event;
	const char *first_key; /* where the event is written as name=value all the same */
	const char *pattern;
	const char *kernel_form; /* NULL if the pattern is the kernel's, not that of a plugin of trace-cmd */
};

#define WAKEUP                                                                                                         \
	"{comm}:{#pid} [{#prio}]{} CPU:{#target_cpu}", "comm={comm} pid={pid} prio={prio} target_cpu={target_cpu}"
#define REQUEST_END "{dev} {rwbs} ({cmd}) {#sector} + {#nr_sector} {}", NULL

static const struct text_form forms[] = {
	{ "sched_switch", "prev_comm=",
	  "{prev_comm}:{#prev_pid} [{#prev_prio}] {prev_state} ==> {next_comm}:{#next_pid} [{#next_prio}]",
	  "prev_comm={prev_comm} prev_pid={prev_pid} prev_prio={prev_prio} prev_state={prev_state} ==> "
	  "next_comm={next_comm} next_pid={next_pid} next_prio={next_prio}" },
	{ "sched_wakeup", "comm=", WAKEUP },
	{ "sched_wakeup_new", "comm=", WAKEUP },
	{ "block_rq_issue", "dev=", "{dev} {rwbs} {#bytes} ({cmd}) {#sector} + {#nr_sector} {}", NULL },
	{ "block_rq_requeue", "dev=", REQUEST_END },
	{ "block_rq_complete", "dev=", REQUEST_END },
	{ "funcgraph_entry", "func=", "--> {func} ({#depth})", NULL },
	{ "funcgraph_exit", "func=", "<-- {func} ({#depth}) (start: {calltime}  end: {rettime}){}", NULL },
	{ "sys_enter", "id=", "NR {#id} ({}", NULL },
	{ "sys_exit", "id=", "NR {#id} = {#ret}", NULL },
	{ "sys_exit_", "__syscall_nr=", "{}{#ret}", NULL },
	{ "contention_begin", "lock_addr=", "{lock_addr} (flags={flags})", NULL },
	{ "contention_end", "lock_addr=", "{lock_addr} (ret={#ret})", NULL },
	{ "workqueue_execute_start", "work=", "work struct {work}: function {function}", NULL },
	{ "workqueue_execute_end", "work=", "work struct {work}: function {function}", NULL },
};

/* What a name's entry in the catalog leads to. */
struct types_of_name {
	struct str system;
	bool may_be_unnamed;
	struct event_type *named, *unnamed; /* as the line shows the name before the body, or not */
};

/* Most text does not tell it, so a system serves --event alone and is never written. */
static struct str likely_system(struct str name)
{
	struct str system;

	if (name_is_among(
		    name,
		    "print bprint bputs raw_data function func_repeats funcgraph_entry funcgraph_exit kernel_stack "
		    "user_stack hwlat osnoise timerlat blktrace wakeup context_switch"))
		return str_of("ftrace");
	if (str_starts(name, "sys_enter") || str_starts(name, "sys_exit"))
		return str_of(name_is_among(name, "sys_enter sys_exit") ? "raw_syscalls" : "syscalls");
	system = schema_system_of(name);
	return system.len ? system : str_split(&name, '_');
}

static const struct text_form *form_of(struct str name)
{
	FOR_EACH (form, forms, COUNT_OF(forms))
		if (str_ends(str_of(form->event), "_") ? str_starts(name, form->event) : str_is(name, form->event))
			return form;
	return NULL;
}

static struct event_type *add_type(struct catalog *catalog, struct str system, struct str name, bool is_unnamed)
{
	struct event_type *type = catalog_new_type(catalog, NO_TYPE_ID, system, name, str_of(FORMATLESS_DESCRIPTION));

	type->is_formatless = type->is_text = true;
	type->traits = TRAIT_OWN_NEWLINE | (is_unnamed ? TRAIT_UNNAMED : 0) | (type->stack_kind ? TRAIT_STACK : 0);
	if (name_is_among(name, "print bprint bputs"))
		type->traits |= TRAIT_MESSAGE | TRAIT_UNNAMED;
	type->text_form = form_of(name);
	return type;
}

/* `system` is empty if the text does not tell it. NULL past the limits. */
static struct types_of_name *add_name(struct catalog *catalog, struct str system, struct str name)
{
	struct types_of_name *both;

	if (!catalog_allows_name(catalog, "an event", name) ||
	    !catalog_has_room(catalog, TYPE_COST + 4 * (system.len + name.len)))
		return NULL;
	intern_add(&catalog->text_types, name)->value = both = arena_alloc(&catalog->arena, sizeof *both);
	both->system = arena_copy(&catalog->arena, system.len ? system : likely_system(name));
	both->may_be_unnamed = name_is_among(both->system, "ftrace syscalls " UNKNOWN_EVENT);
	return both;
}

void text_name_system(struct catalog *catalog, struct str system, struct str name)
{
	if (!intern_find(&catalog->text_types, name))
		add_name(catalog, system, name);
}

struct event_type *text_type(struct catalog *catalog, struct str name, struct str body)
{
	const struct interned *entry = intern_find(&catalog->text_types, name);
	struct types_of_name *both = entry ? entry->value : add_name(catalog, str_of(""), name);
	char room[NAME_LIMIT_BYTES];
	struct event_type **type;

	if (UNLIKELY(!both))
		return NULL;
	type = both->may_be_unnamed && str_equal(body_event_name(body, room), name) ? &both->unnamed : &both->named;
	if (UNLIKELY(!*type))
		*type = add_type(catalog, both->system, name, type == &both->unnamed);
	return *type;
}

/* traceconv and the kernel write name=value where a pattern has that of trace-cmd, and the other way round. */
static bool match_form(const struct text_form *form, struct str body, struct pairs *pairs)
{
	if (!form || !body.len || (*form->pattern != '{' && *form->pattern != *body.data) ||
	    (*body.data == *form->first_key && str_starts(body, form->first_key)) ||
	    !pairs_match(pairs, form->pattern, str_between(body.data, scan_of(body).end)))
		return false;
	/* The plugin has the letters of kernels before 4.14, for two bits that only later ones report. */
	FOR_EACH (pair, pairs->items, form->kernel_form ? pairs->count : 0)
		if (str_is(pair->key, "prev_state") && (str_is(pair->value, "W") || str_is(pair->value, "x")))
			pair->value = str_of(str_is(pair->value, "W") ? "I" : "P");
	return true;
}

void formatless_pairs(const struct ftrace_event *event, struct pairs *pairs)
{
	if (!match_form(event->type->text_form, formatless_body(event), pairs))
		pairs_split(pairs, formatless_body(event));
}

void text_pairs(struct str name, struct str body, struct pairs *pairs)
{
	if (!match_form(form_of(name), body, pairs))
		pairs_split(pairs, body);
}

static char *put_filled(char *to, const struct print_env *env, const char *pattern, const struct pairs *pairs)
{
	for (struct str rest = str_of(pattern); rest.len;) {
		to = put_clipped(to, env, str_split(&rest, '{'));
		if (rest.len)
			to = put_clipped(to, env, pairs_find(pairs, str_split(&rest, '}')));
	}
	return to;
}

static char *put_as_read(char *to, const struct print_env *env, const struct ftrace_event *event)
{
	return put_clipped(to, env, formatless_body(event));
}

static char *put_kernel_form(char *to, const struct print_env *env, const struct ftrace_event *event)
{
	struct pairs pairs;

	return match_form(event->type->text_form, formatless_body(event), &pairs)
		       ? put_filled(to, env, event->type->text_form->kernel_form, &pairs)
		       : put_as_read(to, env, event);
}

/* traceconv gives the fields of this marker, with a bit for its letter. */
static char *put_marker(char *to, const struct print_env *env, const struct ftrace_event *event)
{
	struct pairs pairs;
	struct str flag;

	if (!pairs_match(&pairs, "name={name} pid={#pid} value={#value} flag={#flag}", formatless_body(event)))
		return put_as_read(to, env, event);
	flag = pairs_find(&pairs, str_of("flag"));
	to = stpcpy(to, str_is(flag, "1") ? "B" : str_is(flag, "2") ? "E" : str_is(flag, "4") ? "C" : UNKNOWN_TEXT);
	return put_filled(to, env, "|{pid}|{name}|{value}", &pairs);
}

/* traceconv forgets the blank after the colon of a driver's marker. */
static char *put_message(char *to, const struct print_env *env, const struct ftrace_event *event)
{
	struct str body = formatless_body(event);

	if (!str_starts(body, MARKER_WRITER ":") || str_starts(body, MARKER_WRITER ": "))
		return put_as_read(to, env, event);
	return put_clipped(PUT_LITERAL(to, MARKER_WRITER ": "), env, str_from(body, strlen(MARKER_WRITER ":")));
}

static char *put_callers(char *to, const struct print_env *env, const struct ftrace_event *event)
{
	char *end = put_as_read(to, env, event);

	for (; env->marks_breaks && (to = memchr(to, '\n', (size_t)(end - to))); to++)
		*to = '\0';
	return end;
}

void text_layout(struct event_type *type)
{
	if (type->text_form && type->text_form->kernel_form)
		type->put_body = put_kernel_form;
	else if (type->traits & TRAIT_STACK)
		type->put_body = put_callers;
	else if (type->traits & TRAIT_MESSAGE)
		type->put_body = put_message;
	else
		type->put_body = str_is(type->name, "0") ? put_marker : put_as_read;
	if (type->put_body == put_marker)
		type->format.label = str_of(MARKER_WRITER);
}

void text_add_label(const struct event_type *type, struct buffer *label)
{
	if (str_is(type->name, "0"))
		buffer_add(label, MARKER_WRITER, strlen(MARKER_WRITER));
}
