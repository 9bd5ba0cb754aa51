/* The function_graph tracer's call tree. */
#include "ftrace/output/text.h"
#include "ftrace/text/scan.h"

#define DEPTH_MAX 256
#define GRAPHS_MAX 8192
#define TASK_NAME_MAX 7
#define TASK_WIDTH 14
#define DURATION_WIDTH 8
#define LINE_OVERHEAD (2 * DEPTH_MAX + 256)

/* The tree of one CPU. */
struct graph {
	int64_t tid;
	char name[TASK_NAME_MAX];
	size_t name_len;
	size_t open_calls;
	uint64_t leaf, leaf_depth; /* if the last event was a leaf: its exit has been shown with it */
	uint64_t entered[DEPTH_MAX];
};

static char *put_cpu(const struct text_printer *text, char *to, int64_t cpu)
{
	if (cpu < 0)
		return to;
	return PUT_LITERAL(put_right_aligned(PUT_LITERAL(to, " "), (uint64_t)cpu, size_min(text->cpu_digits, 16), ' '),
			   ") ");
}

static char *put_centred_task(const struct text_printer *text, char *to, const struct graph *graph)
{
	char digits[PUT_MAX];
	size_t len = (size_t)(put_signed(digits, graph->tid < 0 ? 0 : graph->tid) - digits);
	size_t spare = TASK_WIDTH - size_min(graph->name_len + 1 + len, TASK_WIDTH);

	to = text_put(text, put_blanks(to, spare / 2), (struct str){ graph->name, graph->name_len });
	return put_blanks(put_bytes(PUT_LITERAL(to, "-"), digits, len), spare - spare / 2);
}

static void set_task(struct graph *graph, const struct ftrace_event *event)
{
	struct str name = event_task_name(event);

	graph->tid = event->tid;
	graph->name_len = size_min(name.len, TASK_NAME_MAX);
	put_bytes(graph->name, name.data, graph->name_len);
}

static void switch_task(struct text_printer *text, struct graph *graph, const struct ftrace_event *event)
{
	static const char rule[] = " ------------------------------------------\n";
	char *to = put_cpu(text, PUT_LITERAL(output_room(text->out, LINE_OVERHEAD), rule), event->cpu);

	to = PUT_LITERAL(put_centred_task(text, to, graph), " => ");
	set_task(graph, event);
	to = PUT_LITERAL(put_centred_task(text, to, graph), "\n");
	output_commit(text->out, PUT_LITERAL(PUT_LITERAL(to, rule), "\n"));
}

/* A mark for each power of ten above 10 us, then as many digits as fit. */
static char *put_duration(char *to, uint64_t ns)
{
	const char *mark = " +!#*@$";
	char *start = to + 2;
	size_t len;

	for (uint64_t above = 10000; mark[1] && ns > above; above *= 10)
		mark++;
	to[0] = *mark;
	to[1] = ' ';
	to = put_unsigned(start, ns / 1000);
	len = (size_t)(to - start);
	if (len < DURATION_WIDTH - 1) {
		put_digits(PUT_LITERAL(to, "."), (uint32_t)(ns % 1000), 3);
		len = size_min(len + 4, DURATION_WIDTH);
	}
	return put_shortfall(PUT_LITERAL(start + len, " us "), len, DURATION_WIDTH);
}

/* Up to the duration. Leaves room for `subject` and a little more. */
static char *start_line(struct text_printer *text, const struct ftrace_event *event, struct str subject)
{
	char *to = output_room(text->out,
			       LINE_OVERHEAD + event->type->head.len + ESCAPED_MAX(event->instance.len + subject.len));

	to = text_put_instance(text, to, event);
	if (text->options.shows_graph_time && event->time != NO_TIME)
		to = PUT_LITERAL(text_put_time(text, to, event), " |  ");
	return put_cpu(text, to, event->cpu);
}

static char *put_duration_and_indent(char *to, const uint64_t *duration, size_t depth)
{
	to = duration ? put_duration(to, *duration) : put_blanks(to, DURATION_WIDTH + 6);
	return put_blanks(PUT_LITERAL(to, "|  "), 2 * depth);
}

static char *put_name(char *to, const struct print_env *env, uint64_t address)
{
	char *end = put_symbol(to, env, address, SYMBOL_MODULE);

	return end ? end : put_hex(to, address);
}

/* An error is shown in decimal, also one that came back in the low half of a register. */
static char *put_retval(char *to, const struct text_printer *text, bool is_known, uint64_t value)
{
	const struct traced_kernel *kernel = text->env.kernel;
	int64_t error = sign_extend(value, value >> 32 ? 64 : 32);

	to = stpcpy(to, version_has(&kernel->version, BEHAVIOUR_RETURN_VALUE_LABEL) ? " ret=" : " = ");
	if (!is_known)
		return PUT_LITERAL(to, UNKNOWN_TEXT);
	return error < 0 && error >= -ERRNO_MAX && !text->options.shows_hex_retval ? put_signed(to, error)
										   : put_hex(to, value);
}

static char *put_entry(char *to, const struct text_printer *text, const struct ftrace_event *event, uint64_t function)
{
	const struct event_type *type = event->type;
	const struct print_env *env = &text->env;
	bool shows_retaddr = text->options.shows_retaddr && format_find_field(&type->format, str_of("retaddr")) >= 0;
	bool shows_retval = text->options.shows_retval && event->is_leaf;

	to = PUT_LITERAL(put_name(to, env, function), "(");
	if (type->arguments.steps)
		to = program_run(&type->arguments, event->values, to, env);
	to = stpcpy(to < env->end ? to : env->end, event->is_leaf ? ");" : ") {");
	if (!shows_retaddr && !shows_retval)
		return to;
	to = PUT_LITERAL(to, " /*");
	if (shows_retaddr)
		to = put_code_address(PUT_LITERAL(to, " <-"), env, event_number(event, "retaddr", 0),
				      SYMBOL_OFFSET | SYMBOL_MODULE);
	if (shows_retval)
		to = put_retval(to, text, event->has_retval, event->retval);
	return PUT_LITERAL(to, " */");
}

/* It names its function if the entry was not seen. */
static char *put_exit(char *to, const struct text_printer *text, const struct ftrace_event *event, uint64_t function,
		      bool was_entered)
{
	const struct text_options *options = &text->options;

	if (was_entered && !options->shows_tail && !options->shows_retval)
		return PUT_LITERAL(to, "}");
	to = put_name(PUT_LITERAL(to, "} /* "), &text->env, function);
	if (options->shows_retval)
		to = put_retval(to, text, format_find_field(&event->type->format, str_of("retval")) >= 0,
				event_number(event, "retval", 0));
	return PUT_LITERAL(to, " */");
}

static void write_call(struct text_printer *text, struct graph *graph, const struct ftrace_event *event,
		       uint64_t function, size_t depth)
{
	bool is_exit = event->type->traits & TRAIT_GRAPH_EXIT, opens = !is_exit && !event->is_leaf;
	uint64_t duration =
		is_exit ? event_number(event, "rettime", 0) - event_number(event, "calltime", 0) : event->duration;
	struct str call = str_between(
		text->body, is_exit ? put_exit(text->body, text, event, function, graph->entered[depth] == function)
				    : put_entry(text->body, text, event, function));
	char *to = put_duration_and_indent(start_line(text, event, call), opens ? NULL : &duration, depth);

	output_commit(text->out, PUT_LITERAL(text_put(text, to, call), "\n"));
	graph->entered[depth] = opens ? function : 0;
	graph->open_calls = depth + opens;
}

static void write_comment(struct text_printer *text, const struct graph *graph, const struct ftrace_event *event)
{
	struct str body = text_body(text, event);
	unsigned traits = event->type->traits;
	char *to = start_line(text, event, body);

	to = PUT_LITERAL(put_duration_and_indent(to, NULL, graph->open_calls > 1 ? graph->open_calls : 0), "/* ");
	if (traits & TRAIT_MESSAGE) {
		str_split(&body, ':');
		str_split(&body, ' ');
	} else if (!(traits & TRAIT_UNNAMED)) {
		to = put_bytes(to, event->type->head.data, event->type->head.len);
	}
	output_commit(text->out, PUT_LITERAL(text_put(text, to, body), " */\n"));
}

/* The body of a call that was read as text is the rest of its line. */
static void write_text_event(struct text_printer *text, struct graph *graph, const struct ftrace_event *event)
{
	struct str body = value_str(event->values), call = body;
	struct scan s;

	if (!str_starts(event->type->name, "funcgraph_")) {
		write_comment(text, graph, event);
		return;
	}
	output_commit(text->out, PUT_LITERAL(text_put(text, start_line(text, event, body), body), "\n"));
	str_split(&call, '|');
	s = (struct scan){ call.data, call.data + call.len };
	graph->open_calls = size_min(take_indent(&s) / 2, DEPTH_MAX);
	graph->open_calls -= graph->open_calls && (event->is_leaf || next_of(&s) == '}');
}

void graph_begin(struct text_printer *text, struct str instance)
{
	table_put(&text->graph_buffers, hash_bytes(instance), text);
}

bool graph_event(struct text_printer *text, const struct ftrace_event *event)
{
	uint64_t buffer = hash_bytes(event->instance), key = buffer + (uint64_t)event->cpu;
	struct graph *graph = table_get(&text->graphs, key);
	unsigned traits = event->type->traits;
	bool is_call = traits & (TRAIT_GRAPH_ENTRY | TRAIT_GRAPH_EXIT), was_shown;
	bool is_text = event->type->is_text && event->time == NO_TIME;
	uint64_t function, depth;

	if (traits & TRAIT_STACK || (event->type->is_text && !is_text) ||
	    (!graph &&
	     (text->graphs.count == GRAPHS_MAX || (!is_call && !is_text && !table_get(&text->graph_buffers, buffer)))))
		return false;
	if (!graph) {
		graph = mem_zeroed(1, sizeof *graph);
		set_task(graph, event);
		/* Text does not tell the count of CPUs. */
		if (is_text && event->cpu > 9 && text->cpu_digits < 2)
			text->cpu_digits = 2;
		graph_begin(text, event->instance);
		table_put(&text->graphs, key, graph);
	}
	if (graph->tid != event->tid)
		switch_task(text, graph, event);
	if (is_text) {
		write_text_event(text, graph, event);
		return true;
	}
	text->env.kernel = event->type->kernel;
	function = event_number(event, "func", 0);
	depth = event_number(event, "depth", 0);
	/* A filter may have dropped the leaf's own exit. */
	was_shown = traits & TRAIT_GRAPH_EXIT && function && graph->leaf == function && graph->leaf_depth == depth;
	graph->leaf = event->is_leaf ? function : 0;
	graph->leaf_depth = depth;
	if (!is_call)
		write_comment(text, graph, event);
	else if (!was_shown)
		write_call(text, graph, event, function, size_min(depth, DEPTH_MAX - 1));
	return true;
}
