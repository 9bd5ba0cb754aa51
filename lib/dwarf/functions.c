#include "dwarf/functions.h"

#include "base/sort/sort.h"

#define INSTANCES_PER_STEP 256

struct function {
	uint64_t entry, origin, address;
	struct inline_tree *tree; /* NULL until an address asks */
};

struct function_index {
	struct range_map by_address;
	struct function *functions;
	size_t count;
	struct containers containers;
};

/* The function itself is scope 0, and has whatever the map lacks. */
struct inline_tree {
	struct range_map by_address;
	struct code_scope *scopes;
};

/* All zeros is at the start of a unit. */
struct container_builder {
	ARRAY(struct container) list;
	uint32_t depth, open;
};

/* For the entry that ends a list of children. */
static void close_container(struct container_builder *builder, uint64_t offset)
{
	struct container *open = builder->open ? &builder->list.items[builder->open - 1] : NULL;

	builder->depth -= builder->depth != 0;
	if (!open || open->depth != builder->depth)
		return;
	open->end = offset;
	builder->open = open->parent;
	/* Whatever was inside it has been dropped already, so it is the last. */
	if (!open->holds_function)
		builder->list.count--;
	else if (open->parent)
		builder->list.items[open->parent - 1].holds_function = true;
}

static void note_container(struct container_builder *builder, uint64_t offset, const struct abbreviation *abbreviation)
{
	uint16_t tag = abbreviation->tag;

	if (tag == TAG_SUBPROGRAM && builder->open)
		builder->list.items[builder->open - 1].holds_function = true;
	if (!abbreviation->has_children)
		return;
	if (tag == TAG_SUBPROGRAM || tag == TAG_NAMESPACE || tag == TAG_CLASS || tag == TAG_STRUCTURE ||
	    tag == TAG_UNION) {
		*ARRAY_ADD(&builder->list) =
			(struct container){ offset, UINT64_MAX, builder->open, builder->depth, tag, false };
		builder->open = (uint32_t)builder->list.count;
	}
	builder->depth++;
}

static uint64_t origin_key(struct dwarf_value origin)
{
	return origin.number << 4 | origin.kind;
}

/* Functions can lie in namespaces, classes and other functions, so no part of the unit can be passed over. */
static struct function_index *index_functions(const struct dwarf_unit *unit)
{
	struct dwarf_reader *reader = unit->file->reader;
	struct function_index *index = arena_alloc(&reader->arena, sizeof *index);
	struct cursor entries = unit_entries(unit, unit->header_size);
	ARRAY(struct function) functions = { 0 };
	struct range_list list = { 0 };
	bool wants_containers = reader->options.wants_scopes && (unit->language == LANGUAGE_CXX || !unit->language);
	struct container_builder containers = { 0 };

	if (!dwarf_spend(reader, entries.left))
		return index;
	while (entries.left) {
		uint64_t offset = unit_offset_of(unit, &entries);
		const struct abbreviation *abbreviation = entry_begin(unit, &entries);
		struct dwarf_entry entry;

		if (wants_containers && abbreviation)
			note_container(&containers, offset, abbreviation);
		else if (wants_containers)
			close_container(&containers, offset);
		if (!abbreviation)
			continue;
		if (abbreviation->tag != TAG_SUBPROGRAM || !abbreviation->has_code) {
			entry_skip(unit, &entries, abbreviation);
		} else if (entry_read(unit, &entries, abbreviation, &entry)) {
			size_t first = list.ranges.count;

			if (!dwarf_has_room(reader, functions.count))
				break;
			ranges_add(unit, &entry, functions.count, &list);
			*ARRAY_ADD(&functions) = (struct function){
				offset, origin_key(entry.abstract_origin),
				first < list.ranges.count ? list.ranges.items[first].extent.start : 0, NULL
			};
		}
	}
	if (entries.failed)
		entry_damage(unit, &entries);
	index->by_address = range_map_build(reader, &list, LAST_WINS);
	index->count = functions.count;
	index->functions = DWARF_KEEP(reader, &functions);
	index->containers = (struct containers){ DWARF_KEEP(reader, &containers.list), containers.list.count };
	return index;
}

static struct function_index *index_of(struct dwarf_unit *unit)
{
	unit_touch(unit);
	if (!unit->functions)
		unit->functions = index_functions(unit);
	return unit->functions;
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

	if (!range_map_find(&index_of(unit)->by_address, address, &number))
		return NULL;
	function = &unit->functions->functions[number];
	if (!function->tree)
		function->tree = read_tree(unit, function->entry);
	return &function->tree->scopes[range_map_find(&function->tree->by_address, address, &number) ? number : 0];
}

uint64_t unit_instance_of(struct dwarf_unit *unit, struct dwarf_value origin)
{
	const struct function_index *index = index_of(unit);

	if (!origin.kind || !dwarf_spend(unit->file->reader, index->count / INSTANCES_PER_STEP))
		return 0;
	for (size_t i = 0; i < index->count; i++)
		if (index->functions[i].origin == origin_key(origin) && index->functions[i].address)
			return index->functions[i].address;
	return 0;
}

struct containers unit_containers(struct dwarf_unit *unit)
{
	return index_of(unit)->containers;
}

const struct container *container_around(struct containers containers, uint64_t offset)
{
	size_t low = offset ? COUNT_UP_TO(containers.items, containers.count, entry, offset - 1) : 0;

	while (low && containers.items[low - 1].end <= offset)
		low = containers.items[low - 1].parent;
	return low ? &containers.items[low - 1] : NULL;
}
