#include "profile/namesakes.h"

static size_t number_of_name(struct namesakes *namesakes, struct location label)
{
	label.defined_at = NULL;
	return locations_intern(&namesakes->names, label)->number;
}

void namesakes_init(struct namesakes *namesakes, const struct rows *rows)
{
	*namesakes = (struct namesakes){ 0 };
	for (size_t i = 0; i < rows->labels.list.count; i++) {
		const struct location *label = rows->labels.list.items[i];
		size_t number = number_of_name(namesakes, *label);

		if (number == namesakes->sole_labels.count)
			*ARRAY_ADD(&namesakes->sole_labels) = label;
		else
			namesakes->sole_labels.items[number] = NULL;
	}
}

const struct location *namesakes_sole_label(struct namesakes *namesakes, const struct location *label)
{
	size_t number = number_of_name(namesakes, *label);

	return number < namesakes->sole_labels.count ? namesakes->sole_labels.items[number] : NULL;
}

const struct interned *namesakes_defined_at(struct namesakes *namesakes, const struct location *label)
{
	return label->defined_at && !namesakes_sole_label(namesakes, label) ? label->defined_at : NULL;
}

void namesakes_free(struct namesakes *namesakes)
{
	locations_free(&namesakes->names);
	free(namesakes->sole_labels.items);
}
