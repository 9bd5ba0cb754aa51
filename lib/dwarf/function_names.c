/* What a function is called. gcc gives no linkage name to a local one, so that is named by what lies around it. */
#include "base/put.h"
#include "dwarf/functions.h"

#define REFERENCES_MAX 16
#define NESTING_MAX 64
#define SIBLINGS_MAX 256 /* that are looked at for lambdas on the same line */
#define QUALIFIED_MAX (64 * KIB)
#define TELLING_DIRECTORIES 2
#define CALL_OPERATOR "operator()"

/* What an entry says of a function, a class or a namespace, together with the entries that it refers to. */
struct declaration {
	struct str name, linkage_name;
	bool is_external;
	uint64_t line, file;
	const struct dwarf_unit *unit_of_file; /* whose line table numbers that file; NULL if there is none */
	/* The last of the entries, which is the one inside its class or namespace. */
	struct dwarf_unit *unit;
	uint64_t offset;
};

/* A copy refers to the abstract function, and that to its declaration. Any of them may hold any attribute. */
static struct declaration read_declaration(struct dwarf_unit *unit, uint64_t offset)
{
	struct declaration d = { .name = str_of(""), .linkage_name = str_of(""), .unit = unit, .offset = offset };
	struct dwarf_entry entry;

	for (unsigned followed = 0; unit && entry_at(unit, offset, &entry); followed++) {
		d.unit = unit;
		d.offset = offset;
		d.name = d.name.len ? d.name : value_string(unit, entry.name);
		d.linkage_name = d.linkage_name.len ? d.linkage_name : value_string(unit, entry.linkage_name);
		d.is_external |= entry.external.kind;
		d.line = d.line ? d.line : entry.decl_line.number;
		if (!d.unit_of_file && entry.decl_file.kind) {
			d.unit_of_file = unit->skeleton ? unit->skeleton : unit;
			d.file = entry.decl_file.number;
		}
		if (followed == REFERENCES_MAX) {
			dwarf_damage(unit->file, DEBUG_INFO, unit->offset + offset, "references go round in a circle");
			break;
		}
		unit = value_reference(unit, entry.abstract_origin.kind ? entry.abstract_origin : entry.specification,
				       &offset);
	}
	return d;
}

static const struct container *parent_of(const struct declaration *d)
{
	return container_around(unit_containers(d->unit), d->offset);
}

static bool is_class(const struct container *container)
{
	return container && container->tag != TAG_SUBPROGRAM && container->tag != TAG_NAMESPACE;
}

static bool is_unnamed(const struct declaration *type)
{
	return !type->name.len || str_starts(type->name, "<lambda");
}

/* From 1, among the unnamed classes that one function has on one line. */
static unsigned number_on_line(const struct declaration *type, const struct container *own)
{
	struct containers all = unit_containers(type->unit);
	const struct container *first = all.items + own->parent;
	unsigned number = 1;

	for (const struct container *other = own; other > first && own - other < SIBLINGS_MAX;) {
		struct declaration sibling;

		if ((--other)->parent != own->parent || !is_class(other))
			continue;
		sibling = read_declaration(type->unit, other->entry);
		number += is_unnamed(&sibling) && sibling.line == type->line;
	}
	return number;
}

static void add_text(struct buffer *text, struct str part)
{
	if (text->len < QUALIFIED_MAX)
		buffer_add(text, part.data, part.len);
}

/* A name is built from the inside out, one of these for each level. */
struct level {
	struct declaration declaration;
	const struct container *container; /* NULL for the function that is being named */
	bool is_lambda;			   /* an unnamed class, reached from its call operator */
};

static void add_level(struct buffer *text, const struct level *level)
{
	const struct declaration *d = &level->declaration;
	char room[3 * PUT_MAX], *to = room;
	unsigned number;

	if (!is_class(level->container) || !is_unnamed(d)) {
		add_text(text, d->name.len ? d->name : str_of("(anonymous namespace)"));
		return;
	}
	to = put_unsigned(level->is_lambda ? PUT_LITERAL(to, "{lambda:") : PUT_LITERAL(to, "{unnamed:"), d->line);
	number = number_on_line(d, level->container);
	if (number > 1)
		to = put_unsigned(PUT_LITERAL(to, "#"), number);
	add_text(text, str_between(room, PUT_LITERAL(to, "}")));
}

static bool is_call_operator(const struct level *level)
{
	return (!level->container || level->container->tag == TAG_SUBPROGRAM) &&
	       str_starts(level->declaration.name, CALL_OPERATOR);
}

/* Goes outwards, up to a function whose linkage name says the rest. Returns their number, or 0 if one has no name. */
static size_t find_levels(struct level *levels, struct str *holder)
{
	size_t count = 1;

	for (const struct container *parent;
	     count < NESTING_MAX && (parent = parent_of(&levels[count - 1].declaration)); count++) {
		struct level *inner = &levels[count - 1], *level = &levels[count];

		*level = (struct level){ read_declaration(inner->declaration.unit, parent->entry), parent, false };
		level->is_lambda = is_class(parent) && is_unnamed(&level->declaration) && is_call_operator(inner);
		if (parent->tag == TAG_SUBPROGRAM && level->declaration.linkage_name.len && !is_call_operator(level)) {
			*holder = level->declaration.linkage_name;
			break;
		}
		if (parent->tag == TAG_SUBPROGRAM && !level->declaration.name.len)
			return 0;
	}
	return count;
}

static void qualify(struct dwarf_function *function, const struct declaration *d)
{
	struct level levels[NESTING_MAX];
	struct buffer text = { 0 };
	size_t count;

	levels[0] = (struct level){ .declaration = *d };
	count = find_levels(levels, &function->holder);
	function->is_lambda = count > 1 && levels[1].is_lambda;
	if (!count || (d->linkage_name.len && !function->is_lambda))
		return;
	for (size_t i = count; i--;) {
		/* A lambda and its call operator are one, but a generic one has template arguments. */
		if (i + 1 < count && levels[i + 1].is_lambda) {
			add_text(&text, str_from(levels[i].declaration.name, strlen(CALL_OPERATOR)));
			continue;
		}
		add_text(&text, str_of(i + 1 < count || function->holder.len ? "::" : ""));
		add_level(&text, &levels[i]);
	}
	function->qualified = arena_copy(&d->unit->file->reader->arena, buffer_str(&text));
	free(text.data);
}

/* Sources in several directories may share a name. A header's path depends on what includes it, so is of no use. */
static struct str telling_end_of(struct str path)
{
	static const char *const suffixes[] = { ".c", ".cc", ".cpp", ".cxx", ".C" };
	size_t start = path.len, slashes = 0;
	bool is_source = false;

	for (size_t i = 0; i < COUNT_OF(suffixes); i++)
		is_source |= str_ends(path, suffixes[i]);
	while (start && (path.data[start - 1] != '/' || (is_source && ++slashes <= TELLING_DIRECTORIES)))
		start--;
	return str_from(path, start);
}

/* Rust's names have their whole paths, but the closures of one function may share one. */
static struct str definition_of(const struct dwarf_unit *unit, const struct declaration *d)
{
	bool is_rust = unit->language == LANGUAGE_RUST;
	struct str file;
	char *text;

	if (!d->unit_of_file || (is_rust ? !str_starts(d->name, "{") : d->is_external))
		return str_of("");
	file = telling_end_of(line_table_path(line_table_header_of(d->unit_of_file), (uint32_t)d->file));
	if (!is_rust || !file.len)
		return file;
	text = arena_alloc(&unit->file->reader->arena, file.len + 2 * PUT_MAX);
	return str_between(text, put_unsigned(PUT_LITERAL(put_bytes(text, file.data, file.len), ":"), d->line));
}

static void describe(struct dwarf_function *function, struct dwarf_unit *unit, uint64_t offset,
		     struct dwarf_value origin)
{
	const struct dwarf_options *options = &unit->file->reader->options;
	struct declaration d = read_declaration(unit, offset);

	function->name = d.linkage_name.len ? d.linkage_name : d.name;
	if (options->wants_definitions)
		function->defined_at = definition_of(unit, &d);
	if (!options->wants_scopes || unit->language != LANGUAGE_CXX || !d.name.len ||
	    (d.linkage_name.len && !str_starts(d.name, CALL_OPERATOR)))
		return;
	qualify(function, &d);
	if (!d.linkage_name.len)
		function->instance = unit_instance_of(unit, origin);
}

/* All the copies of a function in a unit have one origin, and so share the work. */
const struct dwarf_function *scope_function(struct dwarf_unit *unit, struct code_scope *scope)
{
	struct intern *known = &unit->file->reader->function_names;
	struct dwarf_entry entry = { 0 };
	struct interned *found;
	uint64_t key[3] = { (uintptr_t)unit };

	if (scope->function)
		return scope->function;
	entry_at(unit, scope->entry, &entry);
	key[1] = entry.name.kind || entry.linkage_name.kind ? VALUE_ABSENT : entry.abstract_origin.kind;
	key[2] = key[1] ? entry.abstract_origin.number : scope->entry;
	found = intern_add(known, (struct str){ (const char *)key, sizeof key });
	if (!found->value)
		describe(found->value = arena_alloc(&known->arena, sizeof(struct dwarf_function)), unit, scope->entry,
			 entry.abstract_origin);
	return scope->function = found->value;
}
