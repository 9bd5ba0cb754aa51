#include "stack/transform/lasting_names.h"

#include "base/parse.h"

#define JIT_OBJECT "[JIT]"
#define ADDRESS_DIGITS_MIN 10 /* an offset in a file has fewer */

/* V8 marks the tier that compiled a function, which depends on timing. */
static const char *const tiered_prefixes[] = { "JS:", "LazyCompile:", "Function:", "Script:", "Eval:" };

/* The length of what, at the start of the text, a runtime has made up for this run. */
static size_t passing_length(const char *start, struct str text)
{
	struct str before = str_between(start, text.data);
	size_t len = 0;

	if (str_ends(before, "0x"))
		len = strspn(text.data, "0123456789abcdef");
	if (str_ends(before, "$$Lambda$") || str_ends(before, "$$Lambda/"))
		return strspn(text.data, "0123456789abcdefx/");
	FOR_EACH (prefix, tiered_prefixes, COUNT_OF(tiered_prefixes))
		if (str_is(before, *prefix))
			return strspn(text.data, "~^+*'");
	return len >= ADDRESS_DIGITS_MIN ? len : 0;
}

static const struct interned *lasting_name(struct lasting_names *names, struct str name)
{
	names->text.len = 0;
	for (struct str rest = name; (rest = str_from(rest, passing_length(name.data, rest))).len;
	     rest = str_from(rest, 1))
		buffer_add(&names->text, rest.data, 1);
	return locations_name(names->locations, buffer_str(&names->text));
}

/* --fold --srcline writes NAME:FILE:LINE, with only the last part of the path. */
static void split_source_line(struct locations *locations, struct location *location)
{
	struct str name = location->sym ? location->sym->text : str_of("");
	const char *last = memrchr(name.data, ':', name.len),
		   *first = last ? memrchr(name.data, ':', (size_t)(last - name.data)) : NULL;
	uint64_t line;

	if (location->file) {
		location->file = locations_name(locations, base_name(location->file->text));
	} else if (first && first > name.data && first[-1] != ':' && parse_unsigned(str_of(last + 1), &line)) {
		location->sym = locations_name(locations, str_between(name.data, first));
		location->file = locations_name(locations, str_between(first + 1, last));
		location->line = (uint32_t)line;
	}
}

NEVER_INLINE const struct location *rename_location(struct lasting_names *names, const struct frame *frame)
{
	struct location location = *frame->location;

	if (names->has_folded_lines)
		split_source_line(names->locations, &location);
	if (location.dso && is_jit_object_name(location.dso->text))
		location.dso = locations_name(names->locations, str_of(JIT_OBJECT));
	if (location.sym && str_starts(location.sym->text, "[perf-"))
		location.sym = locations_name(names->locations, str_of(JIT_OBJECT));
	else if (location.sym)
		location.sym = lasting_name(names, location.sym->text);
	/* Outside a file, a bare address means nothing in another run. */
	else if (frame->file_off == NO_FILE_OFFSET || location.is_jit)
		location.sym = function_name(names->locations, &location);
	while (names->renamed.count <= frame->location->number)
		*ARRAY_ADD(&names->renamed) = NULL;
	return names->renamed.items[frame->location->number] = locations_intern(names->locations, &location);
}

static inline struct frame renamed(struct lasting_names *names, const struct frame *given)
{
	size_t number = given->location->number;
	struct frame frame = *given;

	frame.location = number < names->renamed.count && names->renamed.items[number] ? names->renamed.items[number]
										       : rename_location(names, given);
	return frame;
}

static void take_stack(void *context, const struct stack *stack)
{
	struct lasting_names *names = context;
	struct frame *frames = ARRAY_RESERVE(&names->frames, stack->count + 1), *self = stack->count ? frames : NULL;

	for (size_t i = 0; i < stack->count; i++)
		frames[i] = renamed(names, &stack->frames[i]);
	if (stack->count && stack->self != stack->frames)
		*(self += stack->count) = renamed(names, stack->self);
	names->next.take(names->next.context, &(struct stack){ stack->sample, frames, stack->count, self });
}

static void finish(void *context)
{
	struct lasting_names *names = context;

	stack_sink_finish(&names->next);
	free(names->renamed.items);
	free(names->frames.items);
	free(names->text.data);
}

struct stack_sink lasting_names_start(struct lasting_names *names, struct stack_sink next)
{
	names->next = next;
	return (struct stack_sink){ .take = take_stack, .context = names, .finish = finish };
}
