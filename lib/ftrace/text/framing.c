#include "ftrace/text/framing.h"

#include <strings.h>

#include "base/parse.h"
#include "ftrace/text/pairs.h"
#include "tracefmt/lexer.h"

#define HTML_DATA_END "</script>"

bool line_parse_loss(struct str line, struct event_loss *loss)
{
	static const char *const patterns[] = {
		"{instance}CPU:{#cpu} [LOST {#count} EVENTS]",
		"{instance}CPU:{#cpu} [LOST EVENTS]",
		"{instance}CPU:{#cpu} [{#count} EVENTS DROPPED]",
		"{instance}CPU:{#cpu} [EVENTS DROPPED]",
		"##### CPU {#cpu} buffer started ####",
		"# [LOST {#count} EVENTS]",
		"# [LOST EVENTS]",
	};
	struct pairs pairs;
	struct str instance;
	size_t i = 0;

	if (!str_ends(line, "]") && !str_ends(line, "#"))
		return false;
	while (i < COUNT_OF(patterns) && !pairs_match(&pairs, patterns[i], line))
		i++;
	if (i == COUNT_OF(patterns))
		return false;
	instance = str_trim(pairs_find(&pairs, str_of("instance")));
	*loss = (struct event_loss){ .time = NO_TIME };
	if (!parse_signed(pairs_find(&pairs, str_of("cpu")), &loss->cpu))
		loss->cpu = NO_ID;
	if (!parse_unsigned(pairs_find(&pairs, str_of("count")), &loss->count))
		loss->count = UNKNOWN_COUNT;
	if (str_ends(instance, ":"))
		loss->instance = (struct str){ instance.data, instance.len - 1 };
	return true;
}

bool line_begins_trace(struct str line)
{
	return str_starts(line, "# tracer:") || str_starts(line, "Dumping ftrace buffer") || str_starts(line, "cpus=");
}

bool line_is_framing(struct str line)
{
	static const char *const starts[] = { "#",
					      "-----",
					      "version = ",
					      "(Overruns: ",
					      "Average wakeup latency: ",
					      "Maximum Latency: ",
					      "Minimum Latency: ",
					      "RT task timings:",
					      "TIME EXTEND: ",
					      "TIME STAMP: ",
					      "PADDING: " };
	struct pairs pairs;

	FOR_EACH (start, starts, COUNT_OF(starts))
		if (str_starts(line, *start))
			return true;
	/* trace-cmd may put the name of a file or an instance before these. */
	return !line.len || str_is(line, "TRACE:") || text_mentions(line, " [SUBBUFFER START]") ||
	       pairs_match(&pairs, "{}CPU {#} is empty", line) || pairs_match(&pairs, "{}: cpus={#}", line);
}

void line_parse_heading(struct str line, struct text_heading *heading)
{
	uint64_t kept, written;
	struct pairs pairs;

	if (!pairs_match(&pairs, "# entries-in-buffer/entries-written: {#kept}/{#written}{}#P:{#cpus}", line) &&
	    !pairs_match(&pairs, "cpus={#cpus}", line))
		return;
	parse_unsigned(pairs_find(&pairs, str_of("cpus")), &heading->cpu_count);
	if (parse_unsigned(pairs_find(&pairs, str_of("kept")), &kept) &&
	    parse_unsigned(pairs_find(&pairs, str_of("written")), &written))
		heading->overwritten = written - u64_min(kept, written);
}

bool line_begins_page(struct str line)
{
	line = str_trim(line);
	return line.len >= strlen("<html") &&
	       (!strncasecmp(line.data, "<!DOC", 5) || !strncasecmp(line.data, "<html", 5));
}

/* In older pages the trace is a string of JavaScript. */
bool line_is_page_data(struct str *line, bool *is_in_data)
{
	struct str bare = str_trim(*line);

	if (str_starts(bare, "# tracer:")) {
		*is_in_data = true;
	} else if (text_mentions(bare, "class=\"trace-data\"") && text_mentions(bare, "># tracer:")) {
		*is_in_data = true;
		return false;
	} else if (*is_in_data && (str_ends(bare, HTML_DATA_END) || str_ends(bare, "\\n\";"))) {
		*is_in_data = false;
		line->len = (size_t)(bare.data - line->data) + bare.len -
			    strlen(str_ends(bare, ">") ? HTML_DATA_END : "\\n\";");
		return true;
	}
	line->len -= str_ends(*line, "\\n\\") ? strlen("\\n\\") : 0;
	return *is_in_data;
}
