/* Block requests. A span's id is the first of its sectors that are still to come, and its count how many those are. */
#include "base/parse.h"
#include "ftrace/spans/types/types.h"

#define MINOR_BITS 20

struct request {
	uint64_t major, minor, sector, count;
	char operation;
	bool lands_elsewhere; /* an append is issued at its zone's start */
};

static bool find_device(struct span_step *step, struct request *request)
{
	struct str text;
	uint64_t device;

	if (!step_number(step, FIELD_DEV, &device)) {
		text = step_text(step, FIELD_DEV);
		return parse_unsigned(str_split(&text, ','), &request->major) && parse_unsigned(text, &request->minor);
	}
	request->major = device >> MINOR_BITS;
	request->minor = device & (BIT(MINOR_BITS) - 1);
	return true;
}

/* The operation is the first letter, or the second after that for a flush before it. Older kernels call an append N. */
static bool find_request(struct span_step *step, struct request *request)
{
	struct str rwbs;

	if (!find_device(step, request) || !step_number(step, FIELD_SECTOR, &request->sector) ||
	    !step_number(step, FIELD_NR_SECTOR, &request->count))
		return false;
	rwbs = step_text(step, FIELD_RWBS);
	if (rwbs.len > 1 && rwbs.data[0] == 'F' && strchr("WRDNFZ", rwbs.data[1]))
		rwbs = str_from(rwbs, 1);
	request->operation = (char)(rwbs.len ? *rwbs.data : 0);
	request->lands_elsewhere = request->count && (str_starts(rwbs, "ZA") || request->operation == 'N');
	return true;
}

/* One without sectors, such as a flush, is issued at sector 0 and completed at -1. */
static uint64_t track_of(const struct request *request)
{
	return hash_u64(request->major << 40 ^ request->minor << 8 ^ (uint8_t)request->operation) +
	       (!request->count		   ? UINT64_MAX
		: request->lands_elsewhere ? UINT64_MAX - 1
					   : request->sector);
}

static struct str device_name(const struct request *request, char *room)
{
	return str_between(room, put_unsigned(PUT_LITERAL(put_unsigned(room, request->major), ","), request->minor));
}

void take_block_issue(struct span_step *step)
{
	struct request request;
	struct span *span;
	char name[2 * PUT_MAX];

	if (!find_request(step, &request))
		return;
	span = span_begin(step->tracks, SPAN_BLOCK, track_of(&request), device_name(&request, name), request.sector);
	span->count = (uint32_t)request.count;
	span->flags |= SPAN_IS_QUEUED;
}

/* One of the same size is a better match than one that has more to come. An append is of the nearest zone below. */
static bool fits_as_well(const struct span *older, const struct span *best, const struct request *request)
{
	if (request->lands_elsewhere)
		return older->id <= request->sector && (!best || older->id >= best->id);
	return !best || older->count == request->count || best->count != request->count;
}

/* First in, first out. */
static struct span *issued_span(const struct span_step *step, const struct request *request)
{
	struct span *best = NULL;

	for (struct span *span = span_find(step->tracks, SPAN_BLOCK, track_of(request)); span; span = span->outer)
		best = fits_as_well(span, best, request) ? span : best;
	return best;
}

/* It will be issued again, and its span begins then. */
void take_block_requeue(struct span_step *step)
{
	struct request request;

	if (find_request(step, &request))
		span_cancel(step->tracks, issued_span(step, &request));
}

void take_block_completion(struct span_step *step)
{
	struct coverage *coverage = &step->tracks->domain->coverage;
	struct request request;
	struct span *span;
	char name[2 * PUT_MAX];

	if (!find_request(step, &request))
		return;
	span = issued_span(step, &request);
	if (span && request.count < span->count && !request.lands_elsewhere) {
		span->count -= (uint32_t)request.count;
		span->id = request.sector += request.count;
		span_move(step->tracks, span, SPAN_BLOCK, track_of(&request));
		return;
	}
	if (UNLIKELY(coverage->has_gaps) && (span || request.count || request.operation == 'F')) {
		coverage_note_completion(coverage, track_of(&request), !span, step->tracks->ended->position);
		step->tracks->is_settled &= !coverage_doubts_requests(coverage, step->tracks->ended->position);
	}
	/* A write with a flush completes a second time, without sectors. */
	if (!span && request.count)
		span = span_begin_before_trace(step->tracks, SPAN_BLOCK, track_of(&request),
					       device_name(&request, name));
	span_end(step->tracks, span);
}
