/* A tool's output: the chain of sinks that its records pass, and the lines that frame them. */
#include <errno.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "cli/common_options.h"

#define GROUPING_OPTIONS "--by, --value, --rate and --distinct"

static bool shapes_records(const struct tool *tool)
{
	return common_option(tool, OPTION_FIELDS) || common_option(tool, OPTION_JSON) ||
	       common_option(tool, OPTION_ALL);
}

bool tool_asks_for_records(const struct tool *tool)
{
	return shapes_records(tool) || common_option(tool, OPTION_KINDS) || asks_for_groups(tool);
}

void tool_print_text(struct tool *tool, const char *layout)
{
	if (asks_for_groups(tool))
		diag_usage("%s has a layout of its own: " GROUPING_OPTIONS " do not apply", layout);
	if (tool_asks_for_records(tool))
		diag_usage("%s has a layout of its own: -F, --json, -k and --all do not apply", layout);
}

void tool_sum_up(struct tool *tool, const char *option, const struct kind *kind, struct sink summary)
{
	if (tool->grouping)
		diag_usage("%s cannot be used with " GROUPING_OPTIONS, option);
	tool->summary = summary;
	tool->summed_kind = kind;
}

static void start_writer(struct tool *tool, const struct kind *subject, const char *kinds)
{
	const char *fields = common_option(tool, OPTION_FIELDS);
	struct key_scope *scope = key_set_new_scope(&tool->keys, "-F", KEY_WRITTEN);

	if (tool->grouping) {
		scope->names = tool->grouping->names;
		scope->name_count = tool->grouping->key_count;
	}
	selection_init(&tool->selection, &tool->spec->kinds, subject, kinds, common_option(tool, OPTION_ALL));
	if (fields)
		selection_choose(&tool->selection, fields, &tool->keys, scope);
	tool->selection.all |= tool->spec->passes_all && !tool->grouping;
	writer_init(&tool->writer, &tool->out, &tool->selection, common_option(tool, OPTION_JSON));
	tool->prints_records = true;
	tool->is_framed = tool->selection.all && !fields && !kinds;
}

static void add_to_groups(void *tool, const struct record *r)
{
	grouping_add(((struct tool *)tool)->grouping, r, NULL);
}

static void write_groups(void *context)
{
	struct tool *tool = context;

	grouping_finish(tool->grouping, tool_rows(tool), &tool->out);
}

/* -k names the kinds that are grouped. GROUP among them asks for the rows as record lines. */
static void start_grouping(struct tool *tool, const struct kind *subject)
{
	struct group_options options = { .by = common_option(tool, OPTION_BY),
					 .value = common_option(tool, OPTION_VALUE),
					 .rate = common_option(tool, OPTION_RATE),
					 .distinct = common_option(tool, OPTION_DISTINCT) };
	struct key_scope kinds = { .option = NULL };
	bool names_group;

	if (subject->role == ROLE_SIDEBAND)
		diag_usage("this output is a summary already: " GROUPING_OPTIONS " do not apply");
	selection_init(&tool->summed, &tool->spec->kinds, subject, common_option(tool, OPTION_KINDS), false);
	names_group = selection_leave_out(&tool->summed, &common_kinds[KIND_GROUP]);
	if (tool->summed.named.count && common_option(tool, OPTION_ALL))
		diag_usage("--all does not go with -k and " GROUPING_OPTIONS);
	tool->summed.only_data = true;
	selection_fill_scope(&tool->summed, &kinds);
	tool->grouping = arena_alloc(&tool->options.arena, sizeof *tool->grouping);
	grouping_init(tool->grouping, &options, &tool->keys, &kinds, &tool->diag);
	tool->summary = (struct sink){ .take = add_to_groups, .context = tool, .finish = write_groups };
	if (names_group || shapes_records(tool))
		start_writer(tool, &tool->grouping->kind, NULL);
}

void tool_print_records(struct tool *tool, const struct kind *subject)
{
	if (asks_for_groups(tool))
		start_grouping(tool, subject);
	else
		start_writer(tool, subject, common_option(tool, OPTION_KINDS));
}

uint64_t tool_wants_in_output(const struct tool *tool, const struct kind *kind)
{
	bool is_written = tool->prints_records && !tool->grouping && selection_has(&tool->selection, kind);

	return (is_written && !tool->selection.chosen.count ? ~kind->on_request : 0) |
	       key_set_fields(&tool->keys, kind, is_written ? KEY_IN_OUTPUT : KEY_GROUPED | KEY_COUNTED);
}

uint64_t tool_wants(const struct tool *tool, const struct kind *kind)
{
	return tool_wants_in_output(tool, kind) | key_set_fields(&tool->keys, kind, KEY_TESTED | KEY_OF_SHORTHAND);
}

static void pass_if_kept(void *context, const struct record *r)
{
	struct tool *tool = context;

	if (filter_keeps(&tool->filter, r))
		sink_put(&tool->kept, r);
}

NEVER_INLINE bool is_grouped_kind(struct tool *tool, const struct kind *kind)
{
	if (!tool->grouping || common_kind_of(kind) != COMMON_KIND_COUNT || !selection_has(&tool->summed, kind))
		return false;
	/* Foreign kinds share one struct. */
	tool->summed_kind = kind->is_foreign ? NULL : kind;
	return tool->summed.named_seen = true;
}

static void sum_up_or_pass(void *context, const struct record *r)
{
	struct tool *tool = context;

	if (r->kind == tool->summed_kind || is_grouped_kind(tool, r->kind))
		sink_put(&tool->summary, r);
	else if (!tool->grouping || tool->selection.all)
		sink_put(&tool->written, r);
}

static void drop(void *context, const struct record *r)
{
	(void)context;
	(void)r;
}

static void write_damage(void *context, uint64_t offset, struct str message)
{
	struct tool *tool = context;
	struct record damage;

	record_start(&damage, &common_kinds[KIND_DAMAGE]);
	if (offset != NO_OFFSET)
		record_set(&damage, DAMAGE_OFFSET, offset);
	record_set_str(&damage, DAMAGE_MESSAGE, message);
	if (tool->prints_records)
		writer_put(&tool->writer, &damage);
	/* The message then follows the lines it comes after, and nothing is lost if the run ends here. */
	output_flush(&tool->out);
}

static void write_frame(struct tool *tool, const struct kind *kind)
{
	struct record record;

	record_start(&record, kind);
	if (kind == &common_kinds[KIND_BEGIN])
		record_set(&record, BEGIN_VERSION, LINE_FORMAT_VERSION);
	if (tool->is_framed)
		writer_put(&tool->writer, &record);
}

void tool_begin(struct tool *tool)
{
	if (tool->has_begun)
		return;
	tool->has_begun = true;
	tool->written = (struct sink){ .take = tool->prints_records ? writer_put : drop, .context = &tool->writer };
	tool->kept = tool->summed_kind || tool->grouping ? (struct sink){ .take = sum_up_or_pass, .context = tool }
		     : tool->summary.take		 ? tool->summary
							 : tool->written;
	/* Under a text layout, lines that only pass by must not count as matches. */
	tool->sink = filter_is_active(&tool->filter) && tool->kept.take != drop
			     ? (struct sink){ .take = pass_if_kept, .context = tool }
			     : tool->kept;
	if (!tool->diag.on_damage) {
		tool->diag.on_damage = write_damage;
		tool->diag.context = tool;
	}
	write_frame(tool, &common_kinds[KIND_BEGIN]);
	if (common_option(tool, OPTION_HEADING) && tool->prints_records)
		writer_heading(&tool->writer);
}

void tool_end_records(struct tool *tool)
{
	sink_finish(&tool->summary);
	tool->summary.finish = NULL;
	write_frame(tool, &common_kinds[KIND_END]);
	tool->is_framed = tool->prints_records = false;
}

int tool_finish(struct tool *tool)
{
	int status;

	key_set_check_guesses(&tool->keys);
	tool_end_records(tool);
	output_finish(&tool->out);
	tool->diag.on_damage = NULL;
	/* Some file systems report a failed write only on a close, and do so for a duplicate too. */
	if (close(dup(STDOUT_FILENO)) && errno != EBADF)
		diag_system(&tool->diag, "cannot write the output");
	filter_finish(&tool->filter, &tool->diag);
	selection_finish(&tool->summed, &tool->diag);
	selection_finish(&tool->selection, &tool->diag);
	key_set_finish(&tool->keys, &tool->diag);
	writer_free(&tool->writer);
	arena_free(&tool->options.arena);
	status = diag_finish(&tool->diag);
	interrupt_deliver();
	return status;
}
