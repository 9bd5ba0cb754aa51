#include "ftrace/input/perfetto/survey.h"

enum { PRINT_TEXT = 2, SWITCH_PREV_COMM = 1, SWITCH_PREV_PID = 2, RENAME_PID = 1, RENAME_OLD_COMM = 2 };
enum { STATS_PHASE = 1, STATS_CPU = 2, STATS_KPROBES = 10, KPROBE_MISSES = 2, PHASE_START = 1 };
enum { CPU_OVERRUN = 3, CPU_COMMIT_OVERRUN = 4, CPU_DROPPED = 8 };

struct pass {
	struct survey *survey;
	struct classes *classes;
	struct tasks *tasks;
	struct bundle bundle;
	uint64_t earliest; /* in this stretch */
	size_t filled;
	bool has_bundles;		 /* in this part */
	uint64_t step, last_bundle_step; /* offsets of packets, outside any compression */
	uint64_t lost_at_start, misses_at_start;
	uint32_t first_machine, last_machine;
	struct {
		bool has_bundle, has_drop;
	} sequences[1024]; /* by the low bits of their numbers: to mistake one for another only costs time */
};

static void note_clock(struct survey *survey, const struct bundle *bundle)
{
	uint64_t clock = bundle->clock % CLOCKS_MAX;

	if (!survey->clocks_seen)
		survey->first_to_boot = bundle->to_boot;
	if (!(survey->clocks_seen & BIT(clock)))
		survey->shifts[clock] = bundle->to_boot - survey->first_to_boot;
	survey->clocks_seen |= BIT(clock);
}

/* The name that a thread had up to this event. */
static void note_old_name(struct pass *pass, uint32_t machine, struct wire_event event, unsigned tid_field,
			  unsigned name_field)
{
	struct proto_field fields[3];

	if (message_split(event.payload, fields, COUNT_OF(fields)) && fields[name_field].number)
		task_suggest_name(pass->tasks,
				  tasks_get(pass->tasks, machine,
					    fields[tid_field].number ? (int32_t)fields[tid_field].value : event.tid),
				  fields[name_field].bytes, event.time);
}

ALWAYS_INLINE bool lacks_marker(struct pass *pass, uint32_t machine, int32_t tid)
{
	return tid > 0 && !tasks_get(pass->tasks, machine, tid)->has_told_pid;
}

/* Without the bits that say more follows, varints compare as their values do, padded or not. */
#define VALUE_BITS 0x7f7f7f7f7f7f7f7f
/* Those bits of the tag of an event's message, for a number below 2048. */
#define RAW_TAG(number) ((number) / 16 << 8 | (number) % 16 << 3 | WIRE_BYTES)

/* Steps over the events that tell only their time, which nearly all do, without decoding them. */
ALWAYS_INLINE void skim_events(struct pass *pass, struct cursor *events, uint32_t machine, uint64_t shift,
			       bool has_switched)
{
	uint64_t earliest = UINT64_MAX, wanted_switch = has_switched ? 0 : RAW_TAG(NUMBER_SWITCH);
	struct event_head head;
	struct str bytes;

	for (struct cursor c = *events; take_short_event(&c, &bytes) && take_usual_head(bytes.data, &head);
	     *events = c) {
		uint64_t time = head.time & VALUE_BITS, tag = head.tag & VALUE_BITS;

		if (tag == RAW_TAG(NUMBER_RENAME) || tag == wanted_switch ||
		    (tag == RAW_TAG(NUMBER_PRINT) && lacks_marker(pass, machine, (int32_t)narrow_value(head.tid))))
			break;
		earliest = u64_min(earliest, time);
	}
	if (earliest != UINT64_MAX)
		pass->earliest = u64_min(pass->earliest, wide_value(earliest) + shift);
}

/* Only a CPU's first switch can tell of a thread that was never seen to be switched in. */
static void survey_events(struct pass *pass, uint32_t machine, uint64_t shift)
{
	struct cursor c = proto_message(pass->bundle.events);
	bool has_switched = false;

	for (struct wire_event event; skim_events(pass, &c, machine, shift, has_switched), event_next(&c, &event);) {
		struct cursor payload;
		struct str text;

		if (event.is_damaged)
			continue;
		pass->earliest = u64_min(pass->earliest, event.time + shift);
		payload = proto_message(event.payload);
		if (event.number == NUMBER_PRINT) {
			if (lacks_marker(pass, machine, event.tid) && next_part(&payload, PRINT_TEXT, &text))
				tasks_read_marker(pass->tasks, machine, event.tid, text);
		} else if (event.number == NUMBER_RENAME) {
			note_old_name(pass, machine, event, RENAME_PID, RENAME_OLD_COMM);
		} else if (!has_switched && event.number == NUMBER_SWITCH) {
			note_old_name(pass, machine, event, SWITCH_PREV_PID, SWITCH_PREV_COMM);
			has_switched = true;
		}
	}
}

static void survey_compact(struct pass *pass, uint32_t machine, uint64_t shift, enum compact_list list)
{
	struct compact_cursor c = compact_open(&pass->bundle, list);

	/* Three of the arrays are enough. Damage is reported by the second pass. */
	while (c.times.left) {
		uint64_t time = c.time += proto_varint(&c.times), comm = proto_varint(&c.comms);
		int32_t tid = (int32_t)proto_varint(&c.pids);

		if (c.times.failed || c.comms.failed || c.pids.failed || comm >= pass->bundle.names.count)
			break;
		pass->earliest = u64_min(pass->earliest, time + shift);
		task_suggest_name(pass->tasks, tasks_get(pass->tasks, machine, tid), pass->bundle.names.items[comm],
				  time);
	}
}

static void end_stretch(struct pass *pass)
{
	*ARRAY_ADD(&pass->survey->earliest) = pass->earliest;
	pass->earliest = UINT64_MAX;
}

static void end_part(struct pass *pass, uint64_t end)
{
	struct survey *survey = pass->survey;
	struct trace_part *part = &survey->parts.items[survey->parts.count - 1];
	uint64_t *earliest;

	end_stretch(pass);
	part->end = end;
	part->stretch_end = survey->earliest.count;
	earliest = survey->earliest.items;
	for (size_t i = part->stretch_end - 1; i > part->stretch; i--)
		earliest[i - 1] = u64_min(earliest[i], earliest[i - 1]);
}

static void start_part(struct pass *pass)
{
	pass->first_machine = pass->last_machine += pass->survey->parts.count > 0;
	*ARRAY_ADD(&pass->survey->parts) = (struct trace_part){ .offset = pass->step,
								.stretch = pass->survey->earliest.count,
								.first_machine = pass->first_machine };
	pass->filled = 0;
	pass->has_bundles = false;
}

static void survey_bundle(struct pass *pass, const struct perfetto_packet *packet)
{
	uint32_t machine = pass->first_machine + packet->machine;
	struct survey *survey = pass->survey;
	uint64_t shift;

	pass->has_bundles = true;
	pass->last_bundle_step = pass->step;
	bundle_parse(&pass->bundle, packet->bundle);
	if (pass->bundle.events.len || pass->bundle.names.count)
		note_clock(pass->survey, &pass->bundle);
	shift = survey_shift(pass->survey, &pass->bundle);
	survey_events(pass, machine, shift);
	survey_compact(pass, machine, shift, COMPACT_WAKINGS);
	survey_compact(pass, machine, shift, COMPACT_SWITCHES);
	pass->last_machine = machine > pass->last_machine ? machine : pass->last_machine;
	survey->has_other_machines |= packet->machine != 0;
	if (pass->bundle.cpu >= survey->cpu_count && pass->bundle.cpu < UINT16_MAX)
		survey->cpu_count = pass->bundle.cpu + 1;
	if (stretch_add(&pass->filled, packet->bundle))
		end_stretch(pass);
}

static void note_growth(uint64_t *most, uint64_t start, uint64_t now)
{
	if (now > start && now - start > *most)
		*most = now - start;
}

/* The counters come in pairs, for the start and for the time of writing. Sources share them, so they do not add up. */
static void survey_stats(struct pass *pass, struct str stats)
{
	struct proto_field head[STATS_KPROBES + 1], cpu[CPU_DROPPED + 1], kprobes[KPROBE_MISSES + 1];
	struct cursor c = proto_message(stats);
	uint64_t lost = 0, misses;

	for (struct str part; next_part(&c, STATS_CPU, &part) && message_split(part, cpu, COUNT_OF(cpu));)
		lost += cpu[CPU_OVERRUN].value + cpu[CPU_COMMIT_OVERRUN].value + cpu[CPU_DROPPED].value;
	message_split(stats, head, COUNT_OF(head));
	message_split(head[STATS_KPROBES].bytes, kprobes, COUNT_OF(kprobes));
	misses = kprobes[KPROBE_MISSES].value;
	if (head[STATS_PHASE].value == PHASE_START) {
		pass->lost_at_start = lost;
		pass->misses_at_start = misses;
	}
	note_growth(&pass->survey->lost_count, pass->lost_at_start, lost);
	note_growth(&pass->survey->kprobe_misses, pass->misses_at_start, misses);
}

static void count_other_packet(struct survey *survey, uint64_t number)
{
	struct other_packets *kind = survey->others;

	while (kind < survey->others + OTHER_KINDS_MAX - 1 && kind->count && kind->number != number)
		kind++;
	kind->number = kind->count++ ? kind->number : number;
}

static void survey_kernel(struct pass *pass, const struct perfetto_packet *packet)
{
	struct table *kernels = &pass->survey->first_kernels;
	struct kernel_classes *kernel = classes_kernel(pass->classes, packet->system_info);

	if (kernel && !table_get(kernels, packet->machine) && kernels->count < KERNELS_MAX)
		table_put(kernels, packet->machine, kernel);
}

/* The flag of a drop is also set on a writer's first packet. */
static void survey_losses(struct pass *pass, const struct perfetto_packet *packet)
{
	const struct bundle *bundle = &pass->bundle;
	size_t i = packet->sequence % COUNT_OF(pass->sequences);

	pass->survey->may_have_losses |= packet->follows_drop && pass->sequences[i].has_bundle;
	pass->sequences[i].has_drop |= packet->follows_drop && !packet->is_first;
	pass->sequences[i].has_bundle |= packet->bundle.data != NULL;
	if (packet->bundle.data)
		pass->survey->may_have_losses |= bundle->follows_loss || bundle->skips_some ||
						 (pass->sequences[i].has_drop && bundle->previous_end);
}

static void survey_packet(void *context, const struct perfetto_packet *packet)
{
	struct pass *pass = context;

	/* A trace has one configuration, ahead of its events. */
	if (packet->has_config && pass->has_bundles && pass->last_bundle_step != pass->step) {
		end_part(pass, pass->step);
		start_part(pass);
	}
	if (packet->other_data)
		count_other_packet(pass->survey, packet->other_data);
	if (packet->bundle.data)
		survey_bundle(pass, packet);
	survey_losses(pass, packet);
	if (packet->process_tree.data &&
	    !tasks_read_tree(pass->tasks, pass->first_machine + packet->machine, packet->process_tree))
		diag_damage(pass->tasks->diag, packet->offset, "damaged process tree");
	if (packet->system_info.data)
		survey_kernel(pass, packet);
	if (packet->ftrace_stats.data)
		survey_stats(pass, packet->ftrace_stats);
}

void survey_trace(struct survey *survey, struct input *in, struct classes *classes, struct tasks *tasks)
{
	struct pass pass = { .survey = survey, .classes = classes, .tasks = tasks, .earliest = UINT64_MAX };
	struct packet_walk walk = { .in = in, .take = survey_packet, .context = &pass, .expansion_end = UINT64_MAX };

	pass.step = input_offset(in);
	start_part(&pass);
	while (pass.step < in->size)
		pass.step = walk_step(&walk, pass.step);
	end_part(&pass, in->size);
	tasks_trust_markers(tasks);
	survey->expansion_end = walk.expansion_end;
	free(walk.unpacked.data);
	free(pass.bundle.names.items);
}

void survey_free(struct survey *survey)
{
	free(survey->parts.items);
	free(survey->earliest.items);
	table_free(&survey->first_kernels);
}
