/*
 * The function tracers record a call's arguments as bare words. Each prototype gets a type of its own, whose format has
 * a field for each parameter and a line "arguments:" with their print format. So FORMAT lines carry all that BTF told.
 */
#include "ftrace/recording.h"
#include "tracefmt/lexer.h"

/* No architecture records fewer words, so fewer are padding. */
#define WORDS_MIN 6
#define WORDS_MAX 16
#define ENUMERATORS_MAX 1024 /* that can be shown by name */
/* In place of the id of a prototype. */
#define PROTOTYPE_NONE 0 /* the kernel has none either, and shows no arguments */
#define PROTOTYPE_UNKNOWN UINT32_MAX

struct parameters {
	const struct event_type *base;
	const struct btf *btf;
	size_t words_offset, word, word_count;
	struct buffer fields, text, values;
};

static void add_field(struct parameters *p, struct str name, struct btf_type type)
{
	size_t long_size = p->base->kernel->long_size, offset = p->words_offset + p->word * long_size, size = long_size;
	size_t words = size_min(((uint64_t)type.size + long_size - 1) / long_size, p->word_count - p->word);
	bool is_integer = type.kind == BTF_INT || type.kind == BTF_ENUM;
	bool is_array = !is_integer && type.kind != BTF_PTR && words > 1;

	if (is_integer && type.size && type.size < long_size && long_size % type.size == 0) {
		size = type.size;
		offset += p->base->kernel->big ? long_size - size : 0;
	}
	text_append(&p->fields, "\tfield:%s ", type.kind == BTF_PTR ? "void *" : "long");
	text_append_name(&p->fields, name);
	text_append(&p->fields, "%s%s;\toffset:%zu;\tsize:%zu;\tsigned:%d;\n",
		    format_find_field(&p->base->format, name) < 0 ? "" : "_", is_array ? "[]" : "", offset,
		    is_array ? words * long_size : size, is_integer && type.is_signed);
}

static void add_word(struct parameters *p, const char *conversion)
{
	text_append(&p->text, "%s", conversion);
	text_append(&p->values, ", REC->" ARGUMENT_WORDS_FIELD "[%zu]", p->word);
}

/* The kernel compares the whole word with each member as an int. */
static void add_enumerator(struct parameters *p, struct btf_type type)
{
	struct btf_item member;

	text_append(&p->text, "%%s");
	text_append(&p->values, ", __print_if_named(REC->" ARGUMENT_WORDS_FIELD "[%zu]", p->word);
	for (size_t i = 0; i < ENUMERATORS_MAX && btf_next_item(p->btf, &type, &member); i++) {
		text_append(&p->values, ", {%" PRId64 ", \" [", sign_extend(member.value, 32));
		text_append_name(&p->values, member.name);
		text_append(&p->values, "]\"}");
	}
	text_append(&p->values, ")");
}

/* What is passed by value takes as many words as it needs. False if they run out. */
static bool add_aggregate(struct parameters *p, struct btf_type type)
{
	const char *kind = type.kind == BTF_STRUCT   ? "STRUCT"
			   : type.kind == BTF_UNION  ? "UNION"
			   : type.kind == BTF_ENUM64 ? "ENUM64"
						     : "FLOAT";
	size_t long_size = p->base->kernel->long_size;

	text_append(&p->text, "(%s)[", kind);
	add_word(p, "0x%lx");
	for (uint64_t shown = long_size; shown < type.size; shown += long_size) {
		if (++p->word == p->word_count) {
			text_append(&p->text, ":...]");
			return false;
		}
		add_word(p, ":0x%lx");
	}
	text_append(&p->text, "]");
	return true;
}

/* The dots of a variadic function are a parameter without a name or a type. */
static bool add_parameter(struct parameters *p, struct btf_item parameter)
{
	struct btf_type type = btf_resolve(p->btf, (uint32_t)parameter.value);

	if (parameter.name.len) {
		add_field(p, parameter.name, type);
		text_append_name(&p->text, parameter.name);
	}
	text_append(&p->text, type.kind == BTF_VOID ? "=?" : "=");
	if (type.kind == BTF_ENUM || (type.kind == BTF_INT && type.is_signed))
		add_word(p, "%ld");
	else if (type.kind == BTF_INT || type.kind == BTF_PTR || type.kind == BTF_VOID)
		add_word(p, "0x%lx");
	else
		return add_aggregate(p, type);
	if (type.kind == BTF_ENUM)
		add_enumerator(p, type);
	return true;
}

static void add_parameters(struct parameters *p, uint32_t id)
{
	struct btf_type prototype = btf_resolve(p->btf, id);

	for (struct btf_item parameter; btf_next_item(p->btf, &prototype, &parameter); p->word++) {
		text_append(&p->text, "%s%s", p->word ? ", " : "", p->word == p->word_count ? "..." : "");
		if (p->word == p->word_count || !add_parameter(p, parameter))
			return;
	}
}

/* NULL past the catalog's limit. */
static struct event_type *define_type(struct ftrace_recording *recording, struct parameters *p, uint32_t prototype)
{
	const struct event_type *base = p->base;
	struct str head = base->text, print = format_split_print(&head);
	struct event_type *type = NULL;
	struct buffer text = { 0 };

	if (prototype == PROTOTYPE_UNKNOWN)
		text_append(&p->text, UNKNOWN_TEXT);
	else if (prototype != PROTOTYPE_NONE)
		add_parameters(p, prototype);
	text_append(&text, "%.*s\n%.*sarguments: \"%.*s\"%.*s\n\nprint fmt: %.*s\n", WHOLE_STR(head),
		    WHOLE_STR(buffer_str(&p->fields)), WHOLE_STR(buffer_str(&p->text)),
		    WHOLE_STR(buffer_str(&p->values)), WHOLE_STR(print));
	if (catalog_has_room(&recording->catalog, sizeof *type + text.len))
		type = recording_add_type(recording, recording_new_id(recording), base->system, base->name,
					  buffer_str(&text));
	free(text.data);
	free(p->fields.data);
	free(p->text.data);
	free(p->values.data);
	return type;
}

/* The kernel looks a function up by its name, so a copy that the compiler made, such as f.isra.0, has no prototype. */
static uint32_t prototype_of(struct catalog *catalog, uint64_t address, const struct btf **owner)
{
	struct btf_set *set = catalog_btf(catalog);
	const struct traced_symbol *symbol = traced_kernel_find_symbol(&catalog->kernel, address);
	struct btf *btf = set->vmlinux;
	uint32_t id = symbol && btf ? btf_find_prototype(btf, symbol->name) : PROTOTYPE_NONE;

	if (!id && symbol && symbol->module.len && (btf = btf_set_module(set, symbol->module)))
		id = btf_find_prototype(btf, symbol->name);
	*owner = id ? btf : NULL;
	if (id || (symbol && (btf || memchr(symbol->name.data, '.', symbol->name.len))))
		return id;
	return PROTOTYPE_UNKNOWN;
}

static struct value parameter_value(const struct event_field *field, size_t offset, struct str words, bool big)
{
	if (offset > words.len || field->size > words.len - offset)
		return value_absent();
	if (field->placement != PLACE_NUMBER)
		return value_of_bytes((struct str){ words.data + offset, field->size });
	return value_of_number(
		fit(load_uint(words.data + offset, field->size, big), field->size, field->type.is_signed));
}

void arguments_name(struct ftrace_recording *recording, struct ftrace_event *event)
{
	struct catalog *catalog = &recording->catalog;
	const struct event_type *base = event->type;
	struct str words = event_bytes(event, ARGUMENT_WORDS_FIELD);
	struct parameters p = { .base = base,
				.word_count = size_min(words.len / catalog->kernel.long_size, WORDS_MAX) };
	struct event_type *type;
	uint32_t prototype;
	uint64_t key;

	if (p.word_count < WORDS_MIN || catalog->is_full)
		return;
	p.words_offset = base->format.fields[format_find_field(&base->format, str_of(ARGUMENT_WORDS_FIELD))].offset;
	prototype =
		prototype_of(catalog, event_number(event, base->traits & TRAIT_GRAPH_ENTRY ? "func" : "ip", 0), &p.btf);
	key = hash_u64(hash_u64((uintptr_t)base) + (uintptr_t)p.btf) + ((uint64_t)p.word_count << 32 | prototype);
	type = table_get(&catalog->by_prototype, key);
	if (!type && !catalog->btf.vmlinux)
		diag_warn(catalog->diag, "the arguments of functions need the kernel's BTF; pass --btf");
	if (!type && (type = define_type(recording, &p, prototype)))
		table_put(&catalog->by_prototype, key, type);
	if (!type || recording_demand(recording, type) != DEMAND_FIELDS)
		return;
	for (size_t i = base->format.field_count; i < type->format.field_count; i++) {
		const struct event_field *field = &type->format.fields[i];

		recording->values[i] =
			parameter_value(field, field->offset - p.words_offset, words, catalog->kernel.big);
	}
	event->type = type;
}
