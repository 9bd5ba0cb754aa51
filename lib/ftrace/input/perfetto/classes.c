#include "ftrace/input/perfetto/classes.h"

#include "ftrace/input/perfetto/bundle.h"
#include "ftrace/input/perfetto/message.h"

enum { UTSNAME = 1, UTSNAME_RELEASE = 3, UTSNAME_MACHINE = 4 };
enum { DESCRIPTOR_NUMBER = 1, DESCRIPTOR_LAYOUT = 2, DESCRIPTOR_SYSTEM = 3 };
/* Of a descriptor's layout and of a generic event alike. */
enum { EVENT_NAME = 1, EVENT_FIELD = 2, FIELD_NAME = 1 };
enum { DESCRIBED_NUMBER = 3, DESCRIBED_TYPE = 5 };
/* As in protobuf's own descriptors. */
enum { DESCRIBED_INT64 = 3, DESCRIBED_INT32 = 5, DESCRIBED_STRING = 9, DESCRIBED_BYTES = 12 };
enum { GENERIC_STRING = 3, GENERIC_SIGNED = 4, GENERIC_UNSIGNED = 5 };

static const struct {
	const char *event, *tid, *name;
} namings[] = {
	{ "sched_switch", "prev_pid", "prev_comm" },
	{ "sched_switch", "next_pid", "next_comm" },
	{ "sched_waking", "pid", "comm" },
	{ "sched_wakeup", "pid", "comm" },
	{ "sched_wakeup_new", "pid", "comm" },
	{ "sched_process_exit", "pid", "comm" },
	{ "sched_process_fork", "parent_pid", "parent_comm" },
	{ "sched_process_fork", "child_pid", "child_comm" },
	{ "task_newtask", "pid", "comm" },
	{ "task_rename", "pid", "newcomm" },
};

static void add_text(struct buffer *to, const char *text)
{
	buffer_add(to, text, strlen(text));
}

/* A name from the trace, as one word that means nothing special in a signature or in a line. */
static void add_name(struct buffer *to, struct str name)
{
	size_t len = size_min(name.len, NAME_MAX_BYTES);
	char *word = buffer_room(to, len + 1);

	word[0] = '_';
	for (size_t i = 0; i < len; i++) {
		char c = name.data[i];

		word[i] = (char)(c > ' ' && c < 0x7f && c != ':' && c != '=' && c != '/' ? c : '_');
	}
	to->len += len ? len : 1;
}

struct kernel_classes *classes_kernel(struct classes *classes, struct str system_info)
{
	struct proto_field info[UTSNAME + 1], uname[UTSNAME_MACHINE + 1];
	struct buffer *text = &classes->text;
	struct kernel_classes *kernel;
	struct interned *entry;

	message_split(system_info, info, COUNT_OF(info));
	message_split(info[UTSNAME].bytes, uname, COUNT_OF(uname));
	text->len = 0;
	add_name(text, uname[UTSNAME_RELEASE].bytes);
	add_text(text, " ");
	add_name(text, uname[UTSNAME_MACHINE].bytes);
	entry = intern_find(&classes->kernels, buffer_str(text));
	if (entry || classes->kernels.table.count >= KERNELS_MAX)
		return entry ? entry->value : NULL;
	entry = intern_add(&classes->kernels, buffer_str(text));
	entry->value = kernel = arena_alloc(&classes->arena, sizeof *kernel);
	kernel->name = entry->text;
	return kernel;
}

/* An event without a layout gets one made up if it has a device, so that this prints as major,minor. */
static void add_layout_for_device(struct classes *classes, struct event_class *class)
{
	struct buffer *text = &classes->text;
	bool has_device = false;

	text->len = 0;
	FOR_EACH (field, class->schema.fields, class->schema.field_count) {
		has_device |= field->coding == CODING_DEVICE;
		text_append(text, text->len ? "[[ %.*s={%.*s}]]" : "%.*s={%.*s}", STR_ARGS(field->name),
			    STR_ARGS(field->name));
	}
	if (has_device)
		class->layouts[class->layout_count++].text = arena_copy(&classes->arena, buffer_str(text));
}

static void find_roles(struct event_class *class)
{
	const struct schema *schema = &class->schema;

	for (size_t i = 0; i < schema->field_count; i++)
		if (schema->fields[i].coding == CODING_FUNCTION)
			class->function_number = schema->fields[i].number;
	for (size_t i = 0; i < COUNT_OF(namings); i++)
		if (str_is(schema->name, namings[i].event))
			class->namings[class->naming_count++] =
				(struct name_fields){ schema_field_named(schema, str_of(namings[i].tid)),
						      schema_field_named(schema, str_of(namings[i].name)) };
	class->is_switch = str_is(schema->name, "sched_switch");
	class->is_new_task = str_is(schema->name, "task_newtask");
}

struct event_class *classes_add_numbered(struct classes *classes, struct kernel_classes *kernel, uint64_t number)
{
	struct event_class *class;
	struct schema schema;

	if (classes->is_unlisted[number] || !schema_find(&schema, (unsigned)number, &classes->arena)) {
		classes->is_unlisted[number] = true;
		return NULL;
	}
	class = arena_alloc(&classes->arena, sizeof *class);
	*class = (struct event_class){ .schema = schema, .kernel = kernel->name };
	class->layout_count = layouts_find(&schema, kernel->name, class->layouts);
	if (!class->layout_count)
		add_layout_for_device(classes, class);
	find_roles(class);
	return kernel->by_number[number] = class;
}

/* A signature is "SYSTEM/NAME" and fields in the notation of schema.h. It is put together in classes->text. */
static void start_signature(struct classes *classes, struct str system, struct str name)
{
	classes->text.len = 0;
	if (system.len)
		add_name(&classes->text, system);
	add_text(&classes->text, "/");
	add_name(&classes->text, name);
}

static void add_field(struct classes *classes, uint64_t number, struct str name, enum coding coding)
{
	add_text(&classes->text, " ");
	buffer_commit(&classes->text, put_unsigned(buffer_room(&classes->text, PUT_MAX), number));
	add_text(&classes->text, "=");
	add_name(&classes->text, name);
	add_text(&classes->text, ":");
	add_text(&classes->text, codings[coding].suffix);
}

static struct event_class *class_of_signature(struct classes *classes, size_t field_count)
{
	struct interned *entry = intern_find(&classes->signatures, buffer_str(&classes->text));
	struct event_class *class;
	struct str row;

	if (entry)
		return entry->value;
	if (field_count > SCHEMA_FIELDS_MAX || classes->signatures.table.count >= CLASSES_MAX)
		return NULL;
	entry = intern_add(&classes->signatures, buffer_str(&classes->text));
	entry->value = class = arena_alloc(&classes->arena, sizeof *class);
	row = entry->text;
	class->schema.system = str_split(&row, '/');
	class->schema.name = str_word(&row);
	schema_parse_fields(&class->schema, row, &classes->arena);
	return class;
}

static enum coding coding_of_type(uint64_t type)
{
	if (type == DESCRIBED_STRING || type == DESCRIBED_BYTES)
		return type == DESCRIBED_STRING ? CODING_STRING : CODING_BYTES;
	return type == DESCRIBED_INT64 || type == DESCRIBED_INT32 ? CODING_S64 : CODING_U64;
}

struct event_class *classes_described(struct classes *classes, struct str descriptor, uint64_t *number)
{
	struct proto_field parts[DESCRIPTOR_SYSTEM + 1], layout[EVENT_NAME + 1], field[DESCRIBED_TYPE + 1];
	struct cursor c;
	size_t count = 0;

	if (!message_split(descriptor, parts, COUNT_OF(parts)) ||
	    !message_split(parts[DESCRIPTOR_LAYOUT].bytes, layout, COUNT_OF(layout)))
		return NULL;
	*number = parts[DESCRIPTOR_NUMBER].value;
	start_signature(classes, parts[DESCRIPTOR_SYSTEM].bytes, layout[EVENT_NAME].bytes);
	c = proto_message(parts[DESCRIPTOR_LAYOUT].bytes);
	for (struct str part; count <= SCHEMA_FIELDS_MAX && next_part(&c, EVENT_FIELD, &part); count++) {
		if (!message_split(part, field, COUNT_OF(field)))
			return NULL;
		add_field(classes, field[DESCRIBED_NUMBER].value, field[FIELD_NAME].bytes,
			  coding_of_type(field[DESCRIBED_TYPE].value));
	}
	return class_of_signature(classes, count);
}

struct event_class *classes_generic(struct classes *classes, struct str event, struct buffer *payload)
{
	struct proto_field head[EVENT_NAME + 1], field[GENERIC_UNSIGNED + 1];
	struct cursor c = proto_message(event);
	size_t count = 0;

	if (!message_split(event, head, COUNT_OF(head)))
		return NULL;
	start_signature(classes, str_of(""), head[EVENT_NAME].bytes);
	for (struct str part; count <= SCHEMA_FIELDS_MAX && next_part(&c, EVENT_FIELD, &part);) {
		bool is_string, is_signed;

		if (!message_split(part, field, COUNT_OF(field)))
			return NULL;
		is_string = field[GENERIC_STRING].number;
		is_signed = field[GENERIC_SIGNED].number;
		add_field(classes, ++count, field[FIELD_NAME].bytes,
			  is_string   ? CODING_STRING
			  : is_signed ? CODING_S64
				      : CODING_U64);
		if (is_string)
			message_add_bytes(payload, count, field[GENERIC_STRING].bytes);
		else if (is_signed || field[GENERIC_UNSIGNED].number)
			message_add_number(payload, count, field[is_signed ? GENERIC_SIGNED : GENERIC_UNSIGNED].value);
	}
	return class_of_signature(classes, count);
}

/* "field_3", and "field_3_2" for the second of a run. */
static struct str numbered_name(char *room, const char *stem, uint64_t number, uint64_t repeat)
{
	char *end = put_unsigned(stpcpy(room, stem), number);

	if (repeat > 1)
		end = put_unsigned(PUT_LITERAL(end, "_"), repeat);
	return (struct str){ room, (size_t)(end - room) };
}

/* Numbers count as signed, because a small negative one is far more common than an address. */
struct event_class *classes_unknown(struct classes *classes, uint64_t number, struct str event, struct buffer *payload)
{
	struct cursor c = proto_message(event);
	uint64_t previous = 0, repeat = 0;
	char name[3 * PUT_MAX];
	size_t count = 0;

	start_signature(classes, str_of(""), numbered_name(name, "event_", number, 1));
	for (struct proto_field field; count <= SCHEMA_FIELDS_MAX && proto_next(&c, &field); previous = field.number) {
		enum coding coding = memchr(field.bytes.data, 0, field.bytes.len) ? CODING_BYTES : CODING_STRING;

		repeat = field.number == previous ? repeat + 1 : 1;
		add_field(classes, ++count, numbered_name(name, "field_", field.number, repeat),
			  field.type == WIRE_BYTES ? coding : CODING_S64);
		if (field.type == WIRE_BYTES)
			message_add_bytes(payload, count, field.bytes);
		else
			message_add_number(payload, count, field.value);
	}
	return c.failed ? NULL : class_of_signature(classes, count);
}

static struct event_type *define_type(struct classes *classes, const struct event_class *class,
				      const struct event_layout *layout)
{
	const struct schema *schema = &class->schema;
	struct field_definition fields[SCHEMA_FIELDS_MAX];
	struct event_definition definition = { .system = schema->system,
					       .name = schema->name,
					       .fields = fields,
					       .field_count = schema->field_count,
					       .label = str_of(layout->is_marker ? MARKER_WRITER : "") };

	for (size_t i = 0; i < schema->field_count; i++)
		fields[i] = (struct field_definition){ schema->fields[i].name, codings[schema->fields[i].coding].form };
	classes->text.len = 0;
	if (class->layout_count)
		layout_translate(layout->text, schema, class->kernel, &classes->text);
	definition.print = buffer_str(&classes->text);
	return recording_define(classes->recording, &definition);
}

struct event_type *classes_choose_type(struct classes *classes, struct event_class *class, uint64_t present)
{
	size_t best = 0;

	for (size_t i = 1; i < class->layout_count; i++)
		if (__builtin_popcountll(class->layouts[i].needs & ~present) <
		    __builtin_popcountll(class->layouts[best].needs & ~present))
			best = i;
	if (!class->types[best])
		class->types[best] = define_type(classes, class, &class->layouts[best]);
	return class->types[best];
}

void classes_free(struct classes *classes)
{
	intern_free(&classes->kernels);
	intern_free(&classes->signatures);
	arena_free(&classes->arena);
	free(classes->text.data);
}
