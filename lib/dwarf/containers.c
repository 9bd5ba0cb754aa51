#include "dwarf/containers.h"

static void end_children(struct container_builder *builder, uint64_t offset)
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

void containers_note(struct container_builder *builder, uint64_t offset, const struct abbreviation *abbreviation)
{
	uint16_t tag;

	if (!abbreviation) {
		end_children(builder, offset);
		return;
	}
	tag = abbreviation->tag;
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

struct containers containers_keep(struct container_builder *builder, struct dwarf_reader *reader)
{
	return (struct containers){ DWARF_KEEP(reader, &builder->list), builder->list.count };
}

const struct container *container_around(struct containers containers, uint64_t offset)
{
	size_t low = 0, high = containers.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (containers.items[middle].entry < offset)
			low = middle + 1;
		else
			high = middle;
	}
	while (low && containers.items[low - 1].end <= offset)
		low = containers.items[low - 1].parent;
	return low ? &containers.items[low - 1] : NULL;
}
