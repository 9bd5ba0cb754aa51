#include "hwtrace/ptt/log/context.h"

#include "hwtrace/ptt/log/text.h"
#include "line/value_parse.h"

static void start_report(struct error_report *report, struct str device)
{
	*report = (struct error_report){ 0 };
	for (size_t i = 0; device.len < DEVICE_MAX && i < device.len; i++)
		report->device[i] = (char)(device.data[i] | (is_letter(device.data[i]) ? 0x20 : 0));
}

bool is_about_device(struct str line, const char *device)
{
	struct str own = find_device(line);

	return own.len == strlen(device) && !strncasecmp(own.data, device, own.len);
}

static struct error_report *kernel_report(struct log_context *context, struct str device)
{
	char name[sizeof "00000000:00:00.0" - 1] = "";
	struct error_report *report;

	if (!device.len)
		return &context->no_device;
	for (size_t i = 0; i < size_min(device.len, sizeof name); i++)
		name[i] = (char)(device.data[i] | 0x20);
	for (report = context->kernel; report < context->kernel + REPORTS_MAX; report++)
		if (!memcmp(report->device, name, sizeof name))
			return report;
	report = &context->kernel[context->next_kernel++ % REPORTS_MAX];
	*report = (struct error_report){ 0 };
	memcpy(report->device, name, sizeof name);
	return report;
}

static bool is_from_firmware(struct str line)
{
	return mentions(line, "[hardware error]");
}

/* Writes an AER record for each of `errors`. `marks_first` tells whether this source would mark the first one. */
static void write_errors(const struct sink *sink, const struct error_report *report, struct str date, uint64_t time,
			 uint64_t errors, bool marks_first)
{
	while (errors) {
		unsigned bit = take_lowest_bit(&errors);
		bool is_named = BIT(bit) != ERROR_NAMELESS;
		enum severity severity =
			is_named && bit >= ERROR_CORRECTABLE ? SEVERITY_CORRECTABLE : report->errors.severity;
		struct record r;

		record_start(&r, &ptt_kinds[KIND_AER]);
		r.time = time;
		if (*report->device)
			record_set_str(&r, AER_DEVICE, str_of(report->device));
		if (date.len)
			record_set_str(&r, AER_DATE, date);
		if (severity)
			record_set(&r, AER_SEVERITY, severity);
		if (is_named)
			record_set(&r, AER_ERROR, BIT(bit));
		if (marks_first)
			record_set(&r, AER_FIRST, report->errors.first == BIT(bit));
		sink_put(sink, &r);
	}
}

static void count_errors(struct log_context *context, struct error_report *report, struct str line, uint64_t errors,
			 bool marks_first)
{
	context->without_details -= report->awaits_details;
	report->awaits_details = false;
	report->errors.counted |= errors;
	if (context->is_rejoined)
		return;
	context->without_header += (unsigned)__builtin_popcountll(errors);
	if (context->sink)
		write_errors(context->sink, report, find_date(line), find_seconds(line), errors, marks_first);
}

/* Only AER records show the severity. */
static enum severity wanted_severity(const struct log_context *context, struct str line)
{
	return context->sink ? severity_in(line) : SEVERITY_UNKNOWN;
}

static bool note_listed(struct log_context *context, struct error_report *report, struct str line)
{
	uint64_t listed = note_listed_errors(&report->errors, line), repeated = listed & report->from_firmware;

	report->from_firmware -= repeated;
	/* Other programs number their lines too. */
	if (listed && (*report->device || report->awaits_details || listed & report->errors.first))
		count_errors(context, report, line, listed - repeated, true);
	return listed;
}

/* The tracepoint and rasdaemon give a whole report in one line. Returns the errors that it names. */
static uint64_t note_spelt_out(struct log_context *context, struct error_report *report, struct str line)
{
	uint64_t errors = errors_spelt_out(line);

	if (errors & ~report->errors.counted) {
		report->errors.severity = wanted_severity(context, line);
		count_errors(context, report, line, errors & ~report->errors.counted, false);
	}
	return errors;
}

/* Returns whether the line is one of the kernel's report. */
static bool note_kernel(struct log_context *context, struct error_report *report, struct str line)
{
	struct reported_errors *errors = &report->errors;
	struct str rest = line;
	bool is_begun = take_through(&rest, "bus error:");

	if (is_begun) {
		*errors = (struct reported_errors){ .severity = wanted_severity(context, rest) };
		report->awaits_details = true;
		context->without_details += !context->awaits_report;
		context->awaits_report = false;
		/* A device that no longer answers has no registers to list. */
		if (mentions(rest, "inaccessible"))
			count_errors(context, report, line, ERROR_NAMELESS, false);
	} else if (mentions(line, "received") &&
		   (mentions(line, "error received:") || mentions(line, "message received from"))) {
		/* The root port's notice. No report follows if the kernel cannot find the device. */
		context->awaits_report = true;
		context->without_details++;
	} else if (mentions(line, "status")) {
		if (mentions(line, "status/mask=")) {
			*errors = (struct reported_errors){ .severity = report->awaits_details ? errors->severity
											       : SEVERITY_UNKNOWN };
			report->from_firmware = 0;
		} else if (mentions(line, "_status:")) {
			*errors = (struct reported_errors){ .all = errors_in_status(line) };
		}
	}
	return note_listed(context, report, line) || (is_begun && mentions(rest, "type="));
}

static void note_firmware(struct log_context *context, struct str line)
{
	struct error_report *report = &context->firmware;
	enum severity severity = report->errors.severity;
	struct str rest = line;
	uint64_t errors;

	if (mentions(line, "section_type:") || mentions(line, "hardware error from")) {
		start_report(report, str_of(""));
	} else if (take_through(&rest, "device_id:") && find_device(rest).len) {
		start_report(report, find_device(rest));
	} else if (take_through(&rest, ", type:")) {
		severity = wanted_severity(context, rest);
	} else if ((errors = errors_in_status(line))) {
		report->errors.all |= errors;
		kernel_report(context, str_of(report->device))->from_firmware |= errors;
		count_errors(context, report, line, errors, false);
	} else {
		note_listed(context, report, line);
	}
	report->errors.severity = severity;
}

/*
 * Whether the line is a heading such as "00:1c.4 PCI bridge:". A path of lspci -PP ends with the whole address,
 * which lacks only the domain. One of lspci -P lacks the bus, so it is the only name there is.
 */
static bool start_lspci_device(struct error_report *report, struct str line)
{
	struct str path = str_word(&line), rest = path, first = str_split(&rest, '/'), last;
	size_t domain = first.len - strlen("00:00.0");
	uint64_t id;

	if (!line.len || first.len < strlen("00:00.0") || !parse_pci_address(first, &id))
		return false;
	start_report(report, path);
	last = find_device(path);
	if (rest.len && last.data + last.len == path.data + path.len && path.len < DEVICE_MAX)
		memmove(report->device + domain, report->device + (last.data - path.data), last.len + 1);
	return true;
}

/* What mail, diffs and Markdown put before a line. */
static struct str unquoted(struct str line)
{
	while (line.len && *line.data && strchr(">|+-`", *line.data))
		line = str_from(line, str_starts(line, "> ") ? 2 : 1);
	return line;
}

/* LnkSta2 ends with "FltMode+" or "FltMode-". */
static void note_link_mode(struct error_report *report, struct str line)
{
	line = str_trim(line);
	if (line.len && (*report->device || line.data[line.len - 1] == '+' || line.data[line.len - 1] == '-'))
		report->is_flit = mentions(line, "fltmode+") || (report->is_flit && !mentions(line, "fltmode-"));
}

/* A device's lines are indented, unless a paste lost that. Prose or a command ends them, but "[...]" does not. */
void context_note_lspci(struct log_context *context, struct str line)
{
	struct str text = *context->lspci.device ? skip_any(line, ".[]<>()|+-`") : str_of("");

	line = unquoted(line);
	note_link_mode(&context->lspci, line);
	if (start_lspci_device(&context->lspci, line)) {
		context->is_lspci_indented = false;
	} else if (text.len && !take_literal(&text, "snip")) {
		bool is_indented = is_blank(*line.data);
		bool is_field = memchr(text.data, ':', text.len - 1) ||
				strchr("+-", str_trim(text).data[str_trim(text).len - 1]);

		if (mentions(line, "lspci") || (!is_indented && (context->is_lspci_indented || !is_field)))
			start_report(&context->lspci, str_of(""));
		context->is_lspci_indented |= is_indented;
		note_first_error_pointer(&context->lspci.errors, text);
	}
}

/* The tracepoint's, or a row of rasdaemon's summary. */
static bool is_whole_report(struct str line)
{
	return mentions(line, "aer_event:") ||
	       (mentions(line, "error:") && (mentions(line, "corrected error:") || mentions(line, "fatal) error:")));
}

void context_note_report(struct log_context *context, struct str line)
{
	struct error_report *report;

	if (is_from_firmware(line)) {
		note_firmware(context, line);
		return;
	}
	report = kernel_report(context, find_device(line));
	if (!note_kernel(context, report, line) && is_whole_report(line)) {
		report->errors = (struct reported_errors){ 0 };
		note_spelt_out(context, report, line);
		report->errors = (struct reported_errors){ 0 };
	}
}

struct error_report context_take(struct log_context *context, struct str before, struct str label)
{
	struct str device = find_device(before);
	struct error_report *report = kernel_report(context, device), taken;
	uint64_t spelt_out;

	if (!device.len && is_from_firmware(before))
		report = &context->firmware;
	else if (!device.len && take_literal(&label, "header"))
		report = &context->lspci;
	note_kernel(context, report, before);
	if (!report->errors.first && (spelt_out = note_spelt_out(context, report, before)))
		report->errors.all = spelt_out;
	taken = *report;
	report->errors = (struct reported_errors){ 0 };
	report->is_flit = false;
	if (!device.len)
		*report->device = '\0';
	return taken;
}

void context_note_header(struct log_context *context, const struct error_report *report, struct str date, uint64_t time,
			 uint64_t shown)
{
	context->without_header -=
		u64_min((unsigned)__builtin_popcountll(shown & report->errors.counted), context->without_header);
	if (context->sink && !report->errors.all && (shown || *report->device))
		write_errors(context->sink, report, date, time, shown ? shown : ERROR_NAMELESS, shown);
}

void context_finish(const struct log_context *context, struct diag *diag)
{
	if (!context->sink && context->without_header)
		diag_warn(diag, "errors without a TLP header are left out, and -k AER lists them; errors: %" PRIu64,
			  context->without_header);
	if (context->without_details)
		diag_warn(diag,
			  "the log lacks the lines that name the errors of some reports; reports left out: %" PRIu64,
			  context->without_details);
}
