#include "ftrace/spans/ended.h"

#include "ftrace/spans/syscall_names.h"

/* The part of a span that waits in the queue. */
#define HEAD_SIZE offsetof(struct span, outer)

/* One file's late start says nothing of another's events, unless they are the scheduler's. */
static bool precedes_late_start(const struct coverage *coverage, const struct span *span)
{
	return span->start < coverage->whole_since && !(span->flags & SPAN_IS_BOUND) &&
	       (span_subject(span) != NO_ID || span->origin == coverage->late_origin);
}

static bool may_have_left(const struct coverage *coverage, const struct span *span)
{
	return coverage->hiding_count && !(span->flags & (SPAN_IS_LOCAL | SPAN_IS_BOUND)) &&
	       (span->flags & SPAN_MAY_HAVE_MOVED || coverage_loses_task(coverage, span_subject(span)));
}

static bool is_true(struct ended_spans *ended, const struct span *span)
{
	struct span_domain *domain = span->domain;
	const struct coverage *coverage = &domain->coverage;

	if (domain_is_void(ended->domains, domain))
		return false;
	if (UNLIKELY(coverage->has_gaps) && !(span->flags & SPAN_IS_LOCAL) &&
	    (coverage_has_gap_at(&domain->coverage, ended->released) || precedes_late_start(coverage, span))) {
		domain->left_out[span->type]++;
		return false;
	}
	if (!coverage->hiding_count && !coverage_is_partial(coverage))
		return true;
	if ((span_subject(span) == NO_ID || coverage_follows_task(coverage, span_subject(span))) &&
	    !may_have_left(coverage, span) && !(span->flags & SPAN_NEEDS_ALL_TASKS && coverage_is_partial(coverage)))
		return true;
	domain->passing_count++;
	return false;
}

static void set_stack(struct record *r, const struct span *span, struct str stack)
{
	if (!(span->flags & SPAN_HAS_CHAIN)) {
		record_set_str(r, SPAN_STACK, stack);
		return;
	}
	record_set_data(r, SPAN_CHAIN, stack.data, stack.len / sizeof(uint64_t));
	if (span->chain_pid != r->pid)
		record_set(r, SPAN_CHAIN_PID, (uint64_t)span->chain_pid);
}

static void describe(struct record *r, const struct span *span, const struct str *parts)
{
	const struct span_origin *origin = span->origin;

	record_start(r, &ftrace_kinds[KIND_SPAN]);
	r->time = span->cut_start;
	r->cpu = span->cpu;
	r->pid = span->pid;
	r->tid = span->tid;
	record_set(r, SPAN_TYPE, span->type);
	record_set_str(r, SPAN_NAME, parts[PART_NAME]);
	if (span->flags & SPAN_HAS_COMM)
		record_set_str(r, SPAN_COMM, word_str(&span->comm));
	record_set(r, SPAN_DURATION, span->duration);
	if (!(span->flags & SPAN_LACKS_SELF))
		record_set(r, SPAN_SELF, span->duration - u64_min(span->children, span->duration));
	record_set(r, SPAN_DEPTH, span->flags & SPAN_IS_QUEUED ? 0 : span->place);
	if (parts[PART_PATH].len)
		record_set_str(r, SPAN_PATH, parts[PART_PATH]);
	if (origin->instance.len)
		record_set_str(r, SPAN_INSTANCE, origin->instance);
	if (origin->clock.len)
		record_set_str(r, SPAN_CLOCK, origin->clock);
	if (origin->machine)
		record_set(r, SPAN_MACHINE, origin->machine);
	if (span->flags & (SPAN_LACKS_BEGIN | SPAN_LACKS_END))
		record_set(r, SPAN_OPEN, 1);
	if (parts[PART_STACK].len)
		set_stack(r, span, parts[PART_STACK]);
}

static void write_span(struct ended_spans *ended, const struct span *span, const struct str *parts)
{
	char digits[PUT_MAX];
	struct record r;

	ended->true_count++;
	describe(&r, span, parts);
	if (span->error)
		record_set_str(&r, SPAN_ERROR, errno_name(span->error, digits));
	if (parts[PART_BEGIN_VALUES].len || parts[PART_END_VALUES].len)
		event_values_attach(ended->values, parts + PART_BEGIN_VALUES, &r);
	if ((event_filter_tests_headers(ended->filter) && !event_filter_keeps_span(ended->filter, &r)) ||
	    !(span->flags & SPAN_IS_SELECTED))
		return;
	/* A filter does not change the lines that it keeps. */
	if (!ended->shows_values)
		r.extra_count = 0;
	if (!ended->shows_stacks)
		r.present &= ~SPAN_STACK_FIELDS;
	sink_put(ended->sink, &r);
}

static void release(struct ended_spans *ended, const struct span *span, const struct str *parts)
{
	if (is_true(ended, span))
		write_span(ended, span, parts);
	ended->released++;
}

NEVER_INLINE void hold(struct ended_spans *ended, struct span *span, const struct str *parts)
{
	size_t size = HEAD_SIZE;
	char *to;

	for (size_t i = 0; i < SPAN_PART_COUNT; i++)
		size += span->part_lens[i] = (uint32_t)parts[i].len;
	to = put_bytes(time_queue_add(&ended->queue, ended->position + 1, 0, size), span, HEAD_SIZE);
	for (size_t i = 0; i < SPAN_PART_COUNT; i++)
		to = put_bytes(to, parts[i].data, parts[i].len);
}

void ended_add(struct ended_spans *ended, struct span *span, const struct str parts[SPAN_PART_COUNT], bool waits)
{
	if (waits || ended->released < ended->position)
		hold(ended, span, parts);
	else
		release(ended, span, parts);
	ended->position++;
}

void ended_set_pid(struct ended_spans *ended, uint64_t position, int64_t pid)
{
	if (pid > 0 && position >= ended->released)
		table_put(&ended->late_pids, position, (void *)(uintptr_t)pid); /* NOLINT(performance-no-int-to-ptr) */
}

void ended_release(struct ended_spans *ended, uint64_t position)
{
	for (const struct queue_entry *entry; (entry = time_queue_take(&ended->queue, position));) {
		const char *from = (const char *)entry->body + HEAD_SIZE;
		struct str parts[SPAN_PART_COUNT];
		struct span span;
		uintptr_t pid;

		memcpy(&span, entry->body, HEAD_SIZE);
		if (span.pid < 0 && (pid = (uintptr_t)table_get(&ended->late_pids, ended->released))) {
			span.pid = (int64_t)pid;
			table_remove(&ended->late_pids, ended->released);
		}
		for (size_t i = 0; i < SPAN_PART_COUNT; from += parts[i++].len)
			parts[i] = (struct str){ from, span.part_lens[i] };
		release(ended, &span, parts);
	}
}

bool ended_cut(const struct ended_spans *ended, uint64_t *start, uint64_t *duration)
{
	const struct time_bound *bounds = ended->filter->lines->bounds;
	uint64_t end = *start + u64_min(*duration, NO_TIME - *start);

	if (!ended->filter->lines->time_test)
		return true;
	if (*start > bounds[1].time || (*start < bounds[0].time && end <= bounds[0].time) ||
	    bounds[0].time > bounds[1].time)
		return false;
	*start = *start > bounds[0].time ? *start : bounds[0].time;
	*duration = u64_min(end, bounds[1].time) - *start;
	return true;
}

void ended_pass(struct ended_spans *ended, const struct record *span)
{
	struct record r = *span;

	ended->true_count++;
	if (UNLIKELY(ended->filter->lines->awaits_start) && r.time != NO_TIME)
		filter_set_start(ended->filter->lines, r.time);
	if (record_has(&r, SPAN_DURATION) && ended_cut(ended, &r.time, &r.values[SPAN_DURATION].number) &&
	    r.values[SPAN_DURATION].number != span->values[SPAN_DURATION].number) {
		/* The line does not tell in which part of it the enclosed spans lay. */
		if (record_number(span, SPAN_SELF, 0) == span->values[SPAN_DURATION].number)
			r.values[SPAN_SELF] = r.values[SPAN_DURATION];
		else
			r.present &= ~BIT(SPAN_SELF);
	}
	if (event_filter_keeps_span(ended->filter, &r))
		sink_put(ended->sink, &r);
}

void ended_free(struct ended_spans *ended)
{
	time_queue_free(&ended->queue);
	table_free(&ended->late_pids);
}
