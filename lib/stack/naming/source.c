/* What the source calls an address: its inlined functions, files and lines. */
#include "stack/naming/lookup.h"
#include "symbol/namesakes.h"

static size_t find_source(struct naming *naming, const struct lookup *lookup, const struct dwarf_frame **chain)
{
	struct object_file *file = lookup->file;
	struct dwarf_options wishes = { .wants_functions = naming->options.inlines,
					.wants_lines = naming->options.source_lines,
					.wants_scopes = naming->objects->locations->demangles,
					.wants_definitions = naming->options.tells_namesakes_apart };
	size_t count = object_file_source(file, lookup->address - lookup->file_shift, wishes, chain);
	const struct object *object = lookup->map ? lookup->map->object : NULL;
	const char *problem = file->dwarf ? dwarf_problem(file->dwarf) : NULL;

	if (object && !file->dwarf && (naming->options.inlines || !file->go.function_count))
		note_lack_of_debug_info(naming, object);
	if (object && problem && is_first_warning(object->path, WARNING_DEBUG_INFO))
		diag_warn(naming->objects->search.diag, "debug information of %s: %s", object->name->text.data,
			  problem);
	if (!object_file_has_shrunk(file))
		return count;
	if (object && is_first_warning(object->path, WARNING_SHRUNK))
		diag_warn(naming->objects->search.diag,
			  "debug information of %s: the file was cut short while it was read", object->name->text.data);
	return 0;
}

static size_t find_dumped_source(struct naming *naming, const struct lookup *lookup, const struct dwarf_frame **chain)
{
	const struct watched_jitdump *watched = lookup->dumped.dump->jitdump;
	const struct jitdump_match *match = &lookup->dumped.match;
	struct jitdump_function *function = &naming->dumped_function;

	if (!jitdump_read_line(&watched->dump, watched->file.path, match->records,
			       lookup->address - match->symbol.extent.start, function))
		return 0;
	naming->dumped_frame = (struct dwarf_frame){ .file = function->file, .line = function->line };
	*chain = &naming->dumped_frame;
	return 1;
}

static void set_source_line(const struct naming *naming, struct location *location, const struct dwarf_frame *frame)
{
	if (naming->options.source_lines) {
		location->file = locations_name(naming->objects->locations, frame->file);
		location->line = frame->line;
	}
}

static const struct interned *qualified_name(struct naming *naming, const struct dwarf_function *function)
{
	struct locations *locations = naming->objects->locations;
	const struct interned *holder = locations_symbol(locations, function->holder);

	return locations_symbol(locations,
				holder ? locations_join(locations, holder->text, str_of(""), function->qualified)
				       : function->qualified);
}

/* The compiler spells types otherwise than the demangler, so a function that has a symbol is named by that. */
static const struct interned *inlined_name(struct naming *naming, struct object_file *file,
					   const struct dwarf_function *function)
{
	struct str rest = function->name, plain = str_split(&rest, '<'), symbol;

	if (!function->qualified.len)
		return locations_symbol(naming->objects->locations, function->name);
	rest = function->instance && !function->is_lambda ? object_file_symbol(file, function->instance).name
							  : str_of("");
	symbol = str_split(&rest, '.');
	/* The symbol there may be that of an alias. */
	if (looks_mangled(symbol) && memmem(symbol.data, symbol.len, plain.data, plain.len))
		return locations_symbol(naming->objects->locations, symbol);
	return qualified_name(naming, function);
}

/*
 * Inlined copies have only the debug information's answer, so the real function takes that too, unless it takes an
 * address to tell two symbols apart.
 */
static const struct interned *definition_of(struct naming *naming, const struct lookup *lookup,
					    const struct dwarf_function *function)
{
	char room[2 * PUT_MAX];
	struct str by_symbols = lookup->table.table
					? symtab_defined_at(lookup->table.table,
							    symbol_moved(lookup->symbol, -lookup->table.shift), room)
					: str_of("");
	bool is_from_source = function && function->defined_at.len && !str_starts(by_symbols, "0x");

	return locations_name(naming->objects->locations, is_from_source ? function->defined_at : by_symbols);
}

/* All of the chain but its last, which is the real function. */
static const struct interned *inlined_locations(struct naming *naming, const struct lookup *lookup,
						struct location location, const struct dwarf_frame *chain, size_t count)
{
	struct locations *locations = naming->objects->locations;

	naming->chain.count = 0;
	for (size_t i = 0; i + 1 < count; i++) {
		location.sym = inlined_name(naming, lookup->file, chain[i].function);
		location.defined_at = locations_name(locations, chain[i].function->defined_at);
		location.inline_depth = (uint32_t)(count - 1 - i);
		set_source_line(naming, &location, &chain[i]);
		*ARRAY_ADD(&naming->chain) = locations_intern(locations, &location);
	}
	return intern_add(&naming->chains, (struct str){ (const char *)naming->chain.items,
							 naming->chain.count * sizeof *naming->chain.items });
}

const struct interned *name_by_source(struct naming *naming, const struct lookup *lookup, struct location *location)
{
	const struct dwarf_frame *chain;
	const struct dwarf_function *real;
	size_t count = lookup->file && wants_source(naming) ? find_source(naming, lookup, &chain) : 0;

	if (!count && naming->options.source_lines && lookup->dumped.dump)
		count = find_dumped_source(naming, lookup, &chain);
	real = count ? chain[count - 1].function : NULL;
	if (count)
		set_source_line(naming, location, &chain[count - 1]);
	if (real && real->is_lambda && location->sym)
		location->sym = qualified_name(naming, real);
	if (naming->options.tells_namesakes_apart && location->sym)
		location->defined_at = definition_of(naming, lookup, real);
	return count > 1 ? inlined_locations(naming, lookup, *location, chain, count) : NULL;
}
