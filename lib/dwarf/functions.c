#include "dwarf/functions.h"

#include "dwarf/ranges.h"
#include "dwarf/values.h"

#define REFERENCES_MAX 16

struct function {
	uint64_t entry;
	struct inline_tree *tree; /* NULL until an address asks */
};

struct function_index {
	struct range_map by_address;
	struct function *functions;
};

/* The function itself is scope 0, and has whatever the map lacks. */
struct inline_tree {
	struct range_map by_address;
	struct code_scope *scopes;
};

/* Functions can lie in namespaces, classes and other functions, so no part of the unit can be passed over. */
static struct function_index *index_functions(const struct dwarf_unit *unit)
{
	struct dwarf_reader *reader = unit->file->reader;
	struct function_index *index = arena_alloc(&reader->arena, sizeof *index);
	struct cursor entries = unit_entries(unit, unit->header_size);
	ARRAY(struct function) functions = { 0 };
	struct range_list list = { 0 };

	if (!dwarf_spend(reader, entries.left))
		return index;
	while (entries.left) {
		uint64_t offset = unit_offset_of(unit, &entries);
		const struct abbreviation *abbreviation = entry_begin(unit, &entries);
		struct dwarf_entry entry;

		if (!abbreviation)
			continue;
		if (abbreviation->tag != TAG_SUBPROGRAM || !abbreviation->has_code) {
			entry_skip(unit, &entries, abbreviation);
		} else if (entry_read(unit, &entries, abbreviation, &entry)) {
			if (!dwarf_has_room(reader, functions.count))
				break;
			ranges_add(unit, &entry, functions.count, &list);
			*ARRAY_ADD(&functions) = (struct function){ offset, NULL };
		}
	}
	if (entries.failed)
		entry_damage(unit, &entries);
	index->by_address = range_map_build(reader, &list, LAST_WINS);
	index->functions = DWARF_KEEP(reader, &functions);
	return index;
}

struct tree_builder {
	const struct dwarf_unit *unit;
	struct cursor entries;
	ARRAY(struct code_scope) scopes;
	struct range_list list;

	size_t depth;	     /* of the next entry; the function's children are at 1 */
	size_t nested_depth; /* of a function inside this one, whose scopes are its own; else 0 */
	size_t open_count;
	struct {
		size_t scope, depth;
	} open[DWARF_CHAIN_MAX]; /* the scopes around the next entry */
};

static void add_scope(struct tree_builder *builder, uint64_t offset, const struct abbreviation *abbreviation)
{
	size_t number = builder->scopes.count, caller = builder->open[builder->open_count - 1].scope;
	struct dwarf_entry entry;

	if (!entry_read(builder->unit, &builder->entries, abbreviation, &entry))
		return;
	if (builder->open_count == DWARF_CHAIN_MAX) {
		dwarf_damage(builder->unit->file, DEBUG_INFO, builder->unit->offset + offset,
			     "inlining is deeper than the limit of " STRING_OF(DWARF_CHAIN_MAX));
		return;
	}
	ranges_add(builder->unit, &entry, number, &builder->list);
	*ARRAY_ADD(&builder->scopes) =
		(struct code_scope){ .entry = offset,
				     .call = { entry.call_file.kind ? (uint32_t)entry.call_file.number : NO_FILE,
					       (uint32_t)entry.call_line.number },
				     .to_caller = (uint32_t)(number - caller) };
	if (abbreviation->has_children) {
		builder->open[builder->open_count].scope = number;
		builder->open[builder->open_count++].depth = builder->depth;
	}
}

static void end_children(struct tree_builder *builder)
{
	if (builder->depth)
		builder->depth--;
	if (builder->depth == builder->nested_depth)
		builder->nested_depth = 0;
	if (builder->depth == builder->open[builder->open_count - 1].depth)
		builder->open_count--;
}

static void add_entry(struct tree_builder *builder)
{
	uint64_t offset = unit_offset_of(builder->unit, &builder->entries);
	const struct abbreviation *abbreviation = entry_begin(builder->unit, &builder->entries);

	if (!abbreviation) {
		end_children(builder);
		return;
	}
	if (abbreviation->tag == TAG_INLINED_SUBROUTINE && !builder->nested_depth)
		add_scope(builder, offset, abbreviation);
	else
		entry_skip(builder->unit, &builder->entries, abbreviation);
	if (abbreviation->tag == TAG_SUBPROGRAM && abbreviation->has_children && !builder->nested_depth)
		builder->nested_depth = builder->depth;
	builder->depth += abbreviation->has_children;
}

static struct inline_tree *read_tree(const struct dwarf_unit *unit, uint64_t offset)
{
	struct dwarf_reader *reader = unit->file->reader;
	struct inline_tree *tree = arena_alloc(&reader->arena, sizeof *tree);
	struct tree_builder builder = { .unit = unit, .entries = unit_entries(unit, offset), .open_count = 1 };

	*ARRAY_ADD(&builder.scopes) = (struct code_scope){ .entry = offset };
	do
		add_entry(&builder);
	while (builder.depth && builder.entries.left && dwarf_spend(reader, 1) &&
	       dwarf_has_room(reader, builder.scopes.count));
	if (builder.entries.failed)
		entry_damage(unit, &builder.entries);
	tree->by_address = range_map_build(reader, &builder.list, LAST_WINS);
	tree->scopes = DWARF_KEEP(reader, &builder.scopes);
	return tree;
}

struct code_scope *scope_at(struct dwarf_unit *unit, uint64_t address)
{
	struct function *function;
	uint64_t number;

	unit_touch(unit);
	if (!unit->functions)
		unit->functions = index_functions(unit);
	if (!range_map_find(&unit->functions->by_address, address, &number))
		return NULL;
	function = &unit->functions->functions[number];
	if (!function->tree)
		function->tree = read_tree(unit, function->entry);
	return &function->tree->scopes[range_map_find(&function->tree->by_address, address, &number) ? number : 0];
}

/* A copy refers to the abstract function, and that to its declaration. Any of them may hold either name. */
static struct span find_name(struct dwarf_unit *unit, uint64_t offset)
{
	struct span name = span_of("");
	struct dwarf_entry entry;

	for (unsigned followed = 0; unit && entry_at(unit, offset, &entry); followed++) {
		if (entry.linkage_name.kind)
			return value_string(unit, entry.linkage_name);
		if (!name.len)
			name = value_string(unit, entry.name);
		if (followed == REFERENCES_MAX) {
			dwarf_damage(unit->file, DEBUG_INFO, unit->offset + offset, "references go round in a circle");
			break;
		}
		unit = value_reference(unit, entry.abstract_origin.kind ? entry.abstract_origin : entry.specification,
				       &offset);
	}
	return name;
}

struct span scope_name(struct dwarf_unit *unit, struct code_scope *scope)
{
	if (!scope->name) {
		struct span name = find_name(unit, scope->entry);

		scope->name = name.data;
		scope->name_len = (uint32_t)name.len;
	}
	return (struct span){ scope->name, scope->name_len };
}
