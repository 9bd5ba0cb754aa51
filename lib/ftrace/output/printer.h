/* The way out for events: filters, then the kernel's text, systrace text or EVENT records. */
#ifndef FTRACE_OUTPUT_PRINTER_H
#define FTRACE_OUTPUT_PRINTER_H

#include "cli/tool.h"
#include "ftrace/definition.h"
#include "ftrace/output/records.h"
#include "ftrace/output/text.h"

#define UNKNOWN_COUNT UINT64_MAX
#define MAIN_INSTANCE "main"

struct printer_options {
	struct text_options text;
	const char *events, *instances, *comms; /* the filters, or NULL */
};

struct printer {
	struct tool *tool;
	struct catalog catalog;
	struct sink side; /* takes the records that are not events: learns from them, and passes them on */
	struct text_printer text;
	struct records records;
	struct name_filter events, instances, comms;
	bool filters_names, wants_text, style_is_fixed, has_events;
	uint64_t defined_count, losses, lost_events;
	struct value values[EVENT_FIELDS_MAX]; /* for a reader to fill */
};

/* The tool has been told whether it prints records. The printer must not move afterwards. */
void printer_init(struct printer *printer, struct tool *tool, const struct printer_options *options);
/* What the input suggests. `cpus` is 0 if unknown. */
void printer_describe_trace(struct printer *printer, enum style style, uint64_t cpus);
/* `load` will hand KALLSYMS records to printer->side, now or at the first look-up, or never. */
void printer_offer_symbols(struct printer *printer, void (*load)(void *context), void *context);

/* The type lasts as long as the printer, and is compiled on first use. Several may share a name. */
struct event_type *printer_define(struct printer *printer, const struct event_definition *definition);
/* The same from the text of a format file. */
struct event_type *printer_add_type(struct printer *printer, uint64_t id, struct span system, struct span name,
				    struct span text);
/* False if --event leaves the type out, so that its values need not be decoded. */
bool printer_wants(struct printer *printer, struct event_type *type);
/* Whether --instance and --comm let it through. */
bool printer_keeps_names(struct printer *printer, const struct trace_event *event);
void printer_event(struct printer *printer, const struct trace_event *event);
/* Events were lost on this CPU (or NO_ID) just before `time` (or NO_TIME). It also sees to the one warning. */
void printer_lost(struct printer *printer, uint64_t time, int64_t cpu, uint64_t count);
void printer_finish(struct printer *printer);

#endif
