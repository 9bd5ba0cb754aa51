/* The entries and exits of system calls. A field __NAME_val is the user's data behind the argument NAME. */
#include <inttypes.h>

#include "base/parse.h"
#include "ftrace/layouts/layouts.h"
#include "tracefmt/lexer.h"

#define FIRST_ARGUMENT 1	   /* the field before it is the call's number */
#define GENERIC_O_CREAT 0x40	   /* where it has this value, */
#define GENERIC_O_TMPFILE 0x400000 /* so has the bit that joins O_DIRECTORY in O_TMPFILE */
#define O_ACCESS_MODE 3

/* The text and the arguments of a print format, which grow side by side. */
struct call_layout {
	const struct event_format *format;
	struct buffer *text, arguments;
};

struct str syscall_name(const struct event_type *type)
{
	static const char *const prefixes[] = { "sys_enter_", "sys_exit_" };

	for (size_t i = 0; i < COUNT_OF(prefixes) && str_is(type->system, "syscalls"); i++)
		if (str_starts(type->name, prefixes[i]))
			return str_from(type->name, strlen(prefixes[i]));
	return str_of("");
}

static size_t arguments_end(const struct event_format *format)
{
	size_t end = FIRST_ARGUMENT;

	while (end < format->field_count && format->fields[end].placement == PLACE_NUMBER)
		end++;
	return end;
}

/* The print format shows a buffer as an array. Its size is the next argument. */
static void add_user_data(struct call_layout *call, size_t i)
{
	const struct event_format *format = call->format;
	char *field = mem_printf("__%.*s_val", WHOLE_STR(format->fields[i].name));
	char *as_array = mem_printf("__print_dynamic_array(%s,", field);
	bool is_recorded = format_find_field(format, str_of(field)) >= 0;

	if (is_recorded && text_mentions(format->print, as_array) && i + 1 < format->field_count) {
		text_append(call->text, " %%s");
		text_append(&call->arguments, ", __user_buffer(REC->%s, REC->%.*s)", field,
			    WHOLE_STR(format->fields[i + 1].name));
	} else if (is_recorded) {
		text_append(call->text, " \\\"%%s\\\"");
		text_append(&call->arguments, ", __get_str(%s)", field);
	}
	free(field);
	free(as_array);
}

static void add_argument(struct call_layout *call, size_t i, const char *conversion, bool marks_hex)
{
	struct str name = call->format->fields[i].name;

	text_append(call->text, "%s%.*s: %s%s", i > FIRST_ARGUMENT ? ", " : "", WHOLE_STR(name), marks_hex ? "%s" : "",
		    conversion);
	if (marks_hex)
		text_append(&call->arguments, ", __has(REC->%.*s) && (unsigned long)REC->%.*s > 9 ? \"0x\" : \"\"",
			    WHOLE_STR(name), WHOLE_STR(name));
	text_append(&call->arguments, ", REC->%.*s", WHOLE_STR(name));
	add_user_data(call, i);
}

/* The entries `{ 0x40, "O_CREAT" }, ...` of the print format, as their values depend on the architecture. */
static struct str open_flags(struct str print)
{
	str_split(&print, '{');
	return str_split(&print, ')');
}

static uint64_t open_flag(struct str flags, const char *quoted_name)
{
	uint64_t value = 0;

	for (; flags.len; str_split(&flags, '{')) {
		struct str name = str_split(&flags, '}'), number = str_split(&name, ',');

		if (str_is(str_trim(name), quoted_name))
			parse_unsigned(str_trim(number), &value);
	}
	return value;
}

/* The mode is shown if any bit of O_CREAT or O_TMPFILE is set, and so for O_DIRECTORY too. */
static void add_openat(struct call_layout *call, struct str flags)
{
	uint64_t creates = open_flag(flags, "\"O_CREAT\""), temporary = open_flag(flags, "\"O_DIRECTORY\"");

	add_argument(call, FIRST_ARGUMENT, "%lu", false);
	add_argument(call, FIRST_ARGUMENT + 1, "%lu", false);
	text_append(call->text, ", flags: %%s%%s%%s");
	text_append(&call->arguments, ", REC->flags & %d ? \"\" : (int)REC->flags ? \"O_RDONLY|\" : \"O_RDONLY\"",
		    O_ACCESS_MODE);
	text_append(&call->arguments, ", __print_flags((int)REC->flags, \"|\", ");
	if (creates == GENERIC_O_CREAT) {
		temporary |= GENERIC_O_TMPFILE;
		text_append(&call->arguments, "{ %#" PRIx64 ", \"O_TMPFILE\" }, ", temporary);
	}
	text_append(&call->arguments,
		    "{%.*s), REC->flags & %#" PRIx64 " ? __format(\", mode: 0%%03o\", REC->mode) : \"\"",
		    WHOLE_STR(flags), creates | temporary);
}

void syscall_layout(struct event_type *type, struct buffer *print)
{
	struct call_layout call = { &type->format, print, { 0 } };
	struct str name = syscall_name(type), flags = open_flags(type->format.print);
	size_t end = arguments_end(call.format);

	type->traits = TRAIT_UNNAMED;
	text_append(print, "\"sys_%.*s", WHOLE_STR(name));
	if (str_starts(type->name, "sys_exit_")) {
		text_append(print, " -> 0x%%lx\", REC->ret");
		return;
	}
	text_append(print, "(");
	if (str_is(name, "openat") && flags.len && end > FIRST_ARGUMENT + 1)
		add_openat(&call, flags);
	else
		for (size_t i = FIRST_ARGUMENT; i < end; i++)
			add_argument(&call, i, "%lx",
				     version_has(&type->kernel->version, BEHAVIOUR_SYSCALL_HEX_PREFIX));
	text_append(print, ")\"%.*s", WHOLE_STR(buffer_str(&call.arguments)));
	free(call.arguments.data);
}
