/* The choice depends neither on the order of samples nor on the filters, so that parts add up to the whole. */
#include "profile/event_choice.h"

static bool is_better(const struct sampled_event *event, const struct sampled_event *than)
{
	if (!event->is_declared || !than->is_declared || event->family == than->family)
		return false;
	if (event->is_dummy != than->is_dummy)
		return than->is_dummy;
	return event->is_picked != than->is_picked ? event->is_picked : event->family < than->family;
}

static void consider(struct event_choice *choice, const struct sampled_event *event)
{
	if (choice->chosen && !is_better(event, choice->chosen))
		return;
	if (!choice->left_out_count)
		choice->other = choice->chosen;
	choice->left_out_count += choice->kept_count;
	choice->kept_count = 0;
	choice->chosen = event;
}

bool event_choice_keeps(struct event_choice *choice, const struct sample *sample)
{
	const struct sampled_event *event = sample->event;

	if (UNLIKELY(event != choice->chosen))
		consider(choice, event);
	if (event->family == choice->chosen->family)
		return choice->kept_count += 1 + sample->repeats;
	if (!choice->left_out_count)
		choice->other = event;
	choice->left_out_count += 1 + sample->repeats;
	return false;
}

size_t event_choice_finish(struct event_choice *choice, const struct sampled_events *events, const char *verb,
			   struct diag *diag)
{
	if (!choice->chosen)
		return 0;
	for (size_t i = 0; i < events->list.count; i++)
		if (events->list.items[i]->has_samples)
			consider(choice, events->list.items[i]);
	if (choice->left_out_count)
		diag_warn(diag,
			  "only %.*s is %s; %" PRIu64 " samples of other events, such as %.*s, are left out; "
			  "--event picks one",
			  STR_ARGS(choice->chosen->name), verb, choice->left_out_count, STR_ARGS(choice->other->name));
	return choice->chosen->family;
}

void warn_if_unlike(const struct sampled_event *base, const struct sampled_event *now, struct diag *diag)
{
	if (base && now && base->name.len && now->name.len && !str_equal(base->name, now->name))
		diag_warn(diag, "%.*s is compared with %.*s of the base", STR_ARGS(now->name), STR_ARGS(base->name));
}
