#include "split/pick.h"

void picker_init(struct picker *picker, const char *names)
{
	*picker = (struct picker){ 0 };
	name_filter_init_events(&picker->samples, names);
	name_filter_init_events(&picker->attrs, names);
}

void picked_record(struct record *r, struct str event)
{
	record_start(r, &perf_kinds[KIND_PICKED]);
	record_set_str(r, PICKED_EVENT, event);
}

void picker_note_attr(struct picker *picker, const struct record *attr, const struct sink *sink)
{
	struct str name = record_str(attr, ATTR_EVENT);
	struct record picked;

	if (!name_filter_keeps(&picker->attrs, name))
		return;
	table_put(&picker->names, record_number(attr, ATTR_INDEX, 0), intern_add(&picker->attrs.verdicts, name));
	picked_record(&picked, name);
	sink_put(sink, &picked);
}

const struct record *picker_choose(struct picker *picker, const struct record *sample, struct record *copy)
{
	size_t count = size_min(record_count(sample, SAMPLE_READ_ATTRS), record_count(sample, SAMPLE_READ_GROWTH));
	bool is_wanted = name_filter_keeps(&picker->samples, record_str(sample, SAMPLE_EVENT));

	if (!count || !picker->names.count)
		return is_wanted ? sample : NULL;
	ARRAY_RESERVE(&picker->growth, count);
	for (size_t i = 0; i < count; i++) {
		const struct interned *name = table_get(&picker->names, record_item(sample, SAMPLE_READ_ATTRS, i));

		picker->growth.items[i] = name ? record_item(sample, SAMPLE_READ_GROWTH, i) : 0;
		is_wanted |= name && picker->growth.items[i] && name_filter_keeps(&picker->samples, name->text);
	}
	*copy = *sample;
	record_set_data(copy, SAMPLE_READ_GROWTH, picker->growth.items, count);
	return is_wanted ? copy : NULL;
}

void picker_finish(struct picker *picker, struct diag *diag)
{
	name_filter_finish(&picker->samples, diag);
	name_filter_finish(&picker->attrs, &(struct diag){ .quiet = true });
	table_free(&picker->names);
	free(picker->growth.items);
}
