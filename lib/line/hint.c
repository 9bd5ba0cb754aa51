#include "line/hint.h"

#include <ctype.h>

/* Each of our names, then what perf, trace-cmd or a sibling tool calls the same thing. */
static const char *const synonyms[] = {
	/* Options */
	"comm comms c",
	"cpu cpus C",
	"event events filter",
	"kinds show-mmap-events show-task-events show-switch-events show-lost-events show-namespace-events",
	"header header-only I",
	"dump dump-raw-trace D",
	"packets dump-raw-trace D",
	"unsorted unordered",
	"report children stdio",
	"fold call-graph folded collapse g",
	"sort s",
	"callers parent",
	"reverse inverted G",
	"base baseline diff",
	"srcline full-source-path",
	"records raw R",
	"ns t",
	"list events",
	"where dsos symbols",
	"summary profile stat stats",
	"pid p",
	"tid t",
	"time reltime",
	/* Keys */
	"comm command task",
	"tid thread",
	"pid tgid",
	"time timestamp ts",
	"event name",
	"sym symbol function",
	"off symoff",
	"file_off dsoff",
	"dso object",
	"file srcfile",
	"ip pc",
	"pc ip",
	"va addr",
	"pa phys_addr",
	"addr va daddr",
	"chain callchain",
	"branch_from brstack",
	"user_regs uregs",
	"intr_regs iregs",
	"weight2 ins_lat",
	"total_lat weight",
	"source_name data_src mem",
	"cacheline dcacheline",
	"self overhead",
	"mode misc",
	"text trace",
	"raw trace bpf-output",
};

static bool is_synonym(struct str wrong, struct str name)
{
	for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
		struct str words = str_of(synonyms[i]);

		if (!str_equal(str_word(&words), name))
			continue;
		while (words.len)
			if (str_equal(str_word(&words), wrong))
				return true;
	}
	return false;
}

static bool is_alike(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Whether they differ, letter case aside, by at most one letter that is wrong, missing, extra or swapped. */
static bool is_one_slip(struct str a, struct str b)
{
	if (a.len < 2)
		return false;
	while (a.len && b.len && is_alike(a.data[0], b.data[0])) {
		a = str_from(a, 1);
		b = str_from(b, 1);
	}
	while (a.len && b.len && is_alike(a.data[a.len - 1], b.data[b.len - 1])) {
		a.len--;
		b.len--;
	}
	return (a.len <= 1 && b.len <= 1) ||
	       (a.len == 2 && b.len == 2 && is_alike(a.data[0], b.data[1]) && is_alike(a.data[1], b.data[0]));
}

void hint_offer(struct hint *hint, struct str name)
{
	if (hint->is_synonym)
		return;
	hint->is_synonym = is_synonym(hint->wrong, name);
	if (hint->is_synonym || (!hint->best.len && is_one_slip(hint->wrong, name)))
		hint->best = name;
}

const char *hint_text(const struct hint *hint, const char *prefix)
{
	return hint->best.len ? mem_printf(" (did you mean %s%.*s?)", prefix, STR_ARGS(hint->best)) : "";
}

void name_list_add(struct name_list *list, struct str name, const char *suffix)
{
	if (intern_find(&list->seen, name))
		return;
	intern_add(&list->seen, name);
	hint_offer(&list->hint, name);
	buffer_add(&list->text, " ", 1);
	buffer_add(&list->text, name.data, name.len);
	buffer_add(&list->text, suffix, strlen(suffix));
}

void name_list_free(struct name_list *list)
{
	intern_free(&list->seen);
	free(list->text.data);
}
