#include "split/sample_arguments.h"

void sample_arguments_init(struct sample_arguments *a, const struct key_set *keys, struct diag *diag)
{
	*a = (struct sample_arguments){ 0 };
	tracepoints_init(&a->tracepoints, diag);
	for (size_t i = 0; i < keys->keys.count; i++)
		if (keys->keys.items[i]->standing != KEY_IS_KNOWN)
			*ARRAY_ADD(&a->keys) = &keys->keys.items[i]->key;
}

const struct record *sample_arguments_add(struct sample_arguments *a, const struct record *r)
{
	struct extra *extras = ARRAY_RESERVE(&a->extras, r->extra_count + a->keys.count);
	size_t count = r->extra_count;

	if (r->kind != &perf_kinds[KIND_SAMPLE])
		tracepoints_note(&a->tracepoints, r);
	tracepoints_release(&a->tracepoints);
	for (size_t i = 0; i < a->keys.count; i++)
		count += tracepoints_read(&a->tracepoints, r, a->keys.items[i], &extras[count]);
	if (count == r->extra_count)
		return r;
	for (size_t i = 0; i < r->extra_count; i++)
		extras[i] = r->extras[i];
	a->record = *r;
	a->record.extras = extras;
	a->record.extra_count = count;
	return &a->record;
}

void sample_arguments_free(struct sample_arguments *a)
{
	tracepoints_free(&a->tracepoints);
	free(a->keys.items);
	free(a->extras.items);
}
