#include "ftrace/type.h"

#include "base/cursor.h"
#include "base/escape.h"
#include "ftrace/layouts/layouts.h"
#include "records/event_kinds.h"
#include "tracefmt/lexer.h"

static struct str make_head(struct str name, struct arena *arena)
{
	char *head = arena_alloc(arena, ESCAPED_MAX(name.len) + 2 * PUT_MAX);

	return (struct str){ head, (size_t)(PUT_LITERAL(escape(head, name, ESCAPE_PROSE), ": ") - head) };
}

static enum type type_of_field(const struct event_field *field)
{
	if (field->placement == PLACE_NUMBER &&
	    (field->type.is_pointer || field->uses & (USED_AS_ADDRESS | USED_AS_TEXT)))
		return TYPE_ADDRESS;
	if (field->placement == PLACE_NUMBER)
		return field->type.is_signed ? TYPE_SIGNED : TYPE_UNSIGNED;
	if (field->type.target_size == 1)
		return field_is_text(field) ? TYPE_TEXT : TYPE_BYTES;
	if (field->uses & USED_AS_ADDRESS)
		return TYPE_ADDRESS_LIST;
	return field->type.target_signed ? TYPE_SIGNED_LIST : TYPE_UNSIGNED_LIST;
}

static const struct extra *make_keys(const struct event_format *format, struct arena *arena)
{
	struct extra *keys = arena_alloc(arena, (format->field_count + 1) * sizeof *keys);

	for (size_t i = 0; i < format->field_count; i++) {
		struct str name = format->fields[i].name;
		char *key = arena_alloc(arena, strlen(ARGUMENT_PREFIX) + name.len);

		keys[i].key.data = key;
		keys[i].key.len = (size_t)(put_bytes(PUT_LITERAL(key, ARGUMENT_PREFIX), name.data, name.len) - key);
		keys[i].type = type_of_field(&format->fields[i]);
	}
	return keys;
}

static char *put_number(char *to, uint64_t number, struct ctype type)
{
	number = fit(number, type.size, type.is_signed);
	return type.is_signed ? put_signed(to, (int64_t)number) : put_unsigned(to, number);
}

static char *put_field(char *to, const struct print_env *env, const struct event_field *field, struct value value)
{
	struct cursor items = cursor_over(value.data, (size_t)value.number, env->kernel->big);
	struct ctype item = ctype_target(field->type);
	const char *start = to;

	if (!value.data && !field_may_hold_string(field))
		return field->type.is_pointer ? put_hex(to, value.number) : put_number(to, value.number, field->type);
	if (field->placement == PLACE_NUMBER || field_is_text(field))
		return put_string(to, env, value);
	if (item.size == 1)
		return put_hex_list(to, env, value_str(&value), 0);
	while (items.left >= item.size && to <= env->end)
		to = put_number(to > start ? PUT_LITERAL(to, ",") : to, cursor_uint(&items, item.size), item);
	return to;
}

static char *put_fields(char *to, const struct print_env *env, const struct ftrace_event *event)
{
	const struct event_format *description = &event->type->format;
	const char *start = to;

	for (size_t i = 0; i < description->field_count && to <= env->end; i++) {
		if (value_is_absent(event->values[i]))
			continue;
		to = put_clipped(to > start ? PUT_LITERAL(to, " ") : to, env, description->fields[i].name);
		to = put_field(PUT_LITERAL(to, "="), env, &description->fields[i], event->values[i]);
	}
	return to;
}

/* Does what put_fields() does if no field is absent, 3% sooner on Perfetto. False unless each is a number or text. */
static bool compile_fields(struct event_type *type, struct arena *arena)
{
	struct event_format *format = &type->format;
	struct buffer text = { 0 }, arguments = { 0 };
	bool is_plain = true;

	for (size_t i = 0; i < format->field_count; i++) {
		const struct event_field *field = &format->fields[i];
		bool is_number = field->placement == PLACE_NUMBER;

		is_plain &= (is_number ? !field->type.is_pointer && !field->type.is_bool : field_is_text(field)) &&
			    name_length(field->name) == field->name.len &&
			    format_find_field(format, field->name) == (int)i;
		text_append(&text, "%s%.*s=%s", i ? " " : "\"", WHOLE_STR(field->name),
			    !is_number		    ? "%s"
			    : field->type.is_signed ? "%lld"
						    : "%llu");
		text_append(&arguments, ", REC->%.*s", WHOLE_STR(field->name));
	}
	text_append(&text, "\"%.*s", WHOLE_STR(buffer_str(&arguments)));
	is_plain = is_plain &&
		   program_compile(&type->program, buffer_str(&text), ALL_FIELDS, format, type->kernel, arena) &&
		   !type->program.has_gaps;
	free(text.data);
	free(arguments.data);
	return is_plain;
}

void type_prepare(struct event_type *type, struct arena *arena)
{
	struct event_format *format = &type->format;
	struct buffer print = { 0 };

	format_parse(format, type->text, type->kernel->long_size, arena);
	layout_choose(type, &print);
	if (!program_compile(&type->program, buffer_str(&print), ALL_FIELDS, format, type->kernel, arena)) {
		type->traits &= TRAIT_OWN_NEWLINE;
		type->lacks_program = true;
		type->put_body = put_fields;
		type->has_fields_program = compile_fields(type, arena);
	}
	if (format->arguments.len && type->traits & TRAIT_GRAPH_ENTRY)
		program_compile(&type->arguments, format->arguments, ALL_FIELDS, format, type->kernel, arena);
	type->head = make_head(format->label.len ? format->label : type->name, arena);
	type->keys = make_keys(format, arena);
	type->is_ready = true;
	free(print.data);
}

uint64_t event_number(const struct ftrace_event *event, const char *name, uint64_t otherwise)
{
	int index = format_find_field(&event->type->format, str_of(name));

	return index < 0 || event->values[index].data ? otherwise : event->values[index].number;
}

struct str event_bytes(const struct ftrace_event *event, const char *name)
{
	int index = format_find_field(&event->type->format, str_of(name));

	return index < 0 || !event->values[index].data ? str_of("") : value_str(&event->values[index]);
}
