/* System calls, interrupts and block requests. */
#include "base/parse.h"
#include "ftrace/layouts/layouts.h"
#include "ftrace/spans/step.h"

#define MINOR_BITS 20

static struct str spell(char *room, uint64_t number)
{
	return str_between(room, put_signed(room, (int64_t)number));
}

/*
 * With both `syscalls` and `raw_syscalls` enabled, a call has two entries, in either order. The one with the name wins.
 * Its id says whether it has met the other.
 */
void take_syscall_entry(struct span_step *step)
{
	struct tracks *tracks = step->tracks;
	uint64_t tid = task_key(step->event);
	struct track *raw = track_find(tracks, SPAN_SYSCALL, RAW_SYSCALL_KEY(tid));

	spans_leave_out(tracks, track_find(tracks, SPAN_SYSCALL, tid), 0);
	if (raw)
		span_cancel(tracks, raw);
	span_begin(tracks, SPAN_SYSCALL, tid, syscall_name(step->event->type), raw != NULL);
}

void take_syscall_exit(struct span_step *step)
{
	struct track *call = track_find(step->tracks, SPAN_SYSCALL, task_key(step->event));

	if (call && str_equal(str_to_nul(call->path.data, call->path.len), syscall_name(step->event->type)))
		span_end(step->tracks, call);
	else
		spans_leave_out(step->tracks, call, 0);
}

void take_raw_syscall_entry(struct span_step *step)
{
	struct tracks *tracks = step->tracks;
	uint64_t tid = task_key(step->event), number;
	struct track *named = track_find(tracks, SPAN_SYSCALL, tid);
	char digits[PUT_MAX];

	if (named && !track_top(named)->id++)
		return;
	spans_leave_out(tracks, named, 0);
	spans_leave_out(tracks, track_find(tracks, SPAN_SYSCALL, RAW_SYSCALL_KEY(tid)), 0);
	if (step_number(step, FIELD_ID, &number))
		span_begin(tracks, SPAN_SYSCALL, RAW_SYSCALL_KEY(tid), spell(digits, number), number);
}

/* A return from a signal handler ends with the number -1, which s390x gives in 32 bits. */
void take_raw_syscall_exit(struct span_step *step)
{
	struct track *call = track_find(step->tracks, SPAN_SYSCALL, RAW_SYSCALL_KEY(task_key(step->event)));
	uint64_t number;

	if (call && step_number(step, FIELD_ID, &number) &&
	    (number == track_top(call)->id || (uint32_t)number == UINT32_MAX))
		span_end(step->tracks, call);
	else
		spans_leave_out(step->tracks, call, 0);
}

/* How many spans there are up to the one with this id; 0 if there is none. */
static size_t depth_of(const struct track *track, uint64_t id)
{
	size_t depth = track ? track->open.count : 0;

	while (depth && track->open.items[depth - 1].id != id)
		depth--;
	return depth;
}

/* An interrupt does not interrupt itself, so one that is still open has lost its exit. */
static void enter_interrupt(struct span_step *step, enum span_type type, uint64_t number, struct str name)
{
	struct track *track = track_find(step->tracks, type, (uint64_t)step->event->cpu);
	size_t depth = type == SPAN_SOFTIRQ ? 1 : depth_of(track, number);
	char digits[PUT_MAX];

	if (depth)
		spans_leave_out(step->tracks, track, depth - 1);
	span_begin(step->tracks, type, (uint64_t)step->event->cpu, name.data ? name : spell(digits, number), number);
}

static void leave_interrupt(struct span_step *step, enum span_type type, enum span_field field)
{
	struct track *track = track_find(step->tracks, type, (uint64_t)step->event->cpu);
	uint64_t number;
	size_t depth = step_number(step, field, &number) ? depth_of(track, number) : 0;

	if (!depth)
		return;
	spans_leave_out(step->tracks, track, depth);
	span_end(step->tracks, track);
}

void take_irq_entry(struct span_step *step)
{
	uint64_t number;

	if (step_number(step, FIELD_IRQ, &number))
		enter_interrupt(step, SPAN_IRQ, number, step_text(step, FIELD_NAME));
}

void take_irq_exit(struct span_step *step)
{
	leave_interrupt(step, SPAN_IRQ, FIELD_IRQ);
}

void take_softirq_entry(struct span_step *step)
{
	/* For an event without its format. */
	static const char *const actions[] = { "HI",	   "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
					       "IRQ_POLL", "TASKLET", "SCHED",	"HRTIMER", "RCU" };
	struct str action = step_shown(step);
	uint64_t number;

	if (step_number(step, FIELD_VEC, &number))
		enter_interrupt(step, SPAN_SOFTIRQ, number,
				action.data || number >= COUNT_OF(actions) ? action : str_of(actions[number]));
}

void take_softirq_exit(struct span_step *step)
{
	leave_interrupt(step, SPAN_SOFTIRQ, FIELD_VEC);
}

struct request {
	uint64_t major, minor, key;
};

static bool find_device(struct span_step *step, struct request *request)
{
	struct str text = step_text(step, FIELD_DEV);
	uint64_t device;

	if (!step_number(step, FIELD_DEV, &device))
		return parse_unsigned(str_split(&text, ','), &request->major) && parse_unsigned(text, &request->minor);
	request->major = device >> MINOR_BITS;
	request->minor = device & (BIT(MINOR_BITS) - 1);
	return true;
}

/*
 * A request is known by its device, its operation and its first sector. One without sectors, such as a flush, is issued
 * at sector 0 and completed at -1. The operation is the first letter, or the second after that for a flush before it.
 */
static bool find_request(struct span_step *step, struct request *request)
{
	uint64_t sector, count;
	struct str rwbs;

	if (!find_device(step, request) || !step_number(step, FIELD_SECTOR, &sector) ||
	    !step_number(step, FIELD_NR_SECTOR, &count))
		return false;
	rwbs = step_text(step, FIELD_RWBS);
	if (rwbs.len > 1 && rwbs.data[0] == 'F' && strchr("WRDNF", rwbs.data[1]))
		rwbs = str_from(rwbs, 1);
	request->key =
		hash_u64(hash_u64(request->major << 40 ^ request->minor << 8 ^ (rwbs.len ? (uint8_t)*rwbs.data : 0)) +
			 (count ? sector : UINT64_MAX));
	return true;
}

void take_block_issue(struct span_step *step)
{
	struct request request;
	char name[2 * PUT_MAX];

	if (!find_request(step, &request))
		return;
	spans_leave_out(step->tracks, track_find(step->tracks, SPAN_BLOCK, request.key), 0);
	span_begin(step->tracks, SPAN_BLOCK, request.key,
		   str_between(name, put_unsigned(PUT_LITERAL(put_unsigned(name, request.major), ","), request.minor)),
		   0);
}

static struct track *issued_request(struct span_step *step)
{
	struct request request;

	return find_request(step, &request) ? track_find(step->tracks, SPAN_BLOCK, request.key) : NULL;
}

/* It will be issued again, and its span begins then. */
void take_block_requeue(struct span_step *step)
{
	struct track *track = issued_request(step);

	if (track)
		span_cancel(step->tracks, track);
}

void take_block_completion(struct span_step *step)
{
	struct track *track = issued_request(step);

	if (track)
		span_end(step->tracks, track);
}
