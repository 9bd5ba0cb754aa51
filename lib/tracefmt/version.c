#include "tracefmt/version.h"

#include "base/parse.h"
#include "tracefmt/lexer.h"

/* Formats date a kernel only roughly. Within what they leave open, it is taken for the newest long-term release. */
#define VERSION_WITHOUT_NEWS LINUX_VERSION(6, 12)
#define VERSION_ANCIENT LINUX_VERSION(4, 14)

static const unsigned first_versions[BEHAVIOUR_COUNT] = {
	[BEHAVIOUR_POINTERS_PACKED_AS_TEXT] = LINUX_VERSION(4, 16),
	[BEHAVIOUR_RETURN_VALUE_LABEL] = LINUX_VERSION(6, 13),
	[BEHAVIOUR_SHORTS_PACKED_AS_INTS] = LINUX_VERSION(6, 14),
	[BEHAVIOUR_SYSCALL_HEX_PREFIX] = LINUX_VERSION(6, 18),
	[BEHAVIOUR_BLK_IO_TRACE2] = LINUX_VERSION(6, 19),
	[BEHAVIOUR_INODE_STATES_OF_7_2] = LINUX_VERSION(7, 2),
};

/* What formats have gained since VERSION_WITHOUT_NEWS. */
static const struct {
	const char *system, *name, *text;
	unsigned version;
	enum kernel_behaviour proves; /* whatever the release, as a backport brings both */
} news[] = {
	{ "task", "task_prctl_unknown", "", LINUX_VERSION(6, 14), BEHAVIOUR_OF_ALL },
	{ "ftrace", "function", "args[]", LINUX_VERSION(6, 18), BEHAVIOUR_OF_ALL },
	{ "syscalls", "sys_enter_write", "__buf_val", LINUX_NEWEST, BEHAVIOUR_SYSCALL_HEX_PREFIX },
	{ "syscalls", "sys_enter_openat", "__filename_val", LINUX_NEWEST, BEHAVIOUR_SYSCALL_HEX_PREFIX },
};

static bool take_number(struct str *text, uint64_t *number)
{
	struct str digits = { text->data, 0 };

	while (digits.len < text->len && is_digit(text->data[digits.len]))
		digits.len++;
	*text = str_from(*text, digits.len);
	return parse_unsigned(digits, number) && *number < LINUX_VERSION(1, 0);
}

unsigned linux_version_of(struct str release)
{
	struct str head = str_split(&release, '.');
	uint64_t major, minor;

	if (!take_number(&head, &major) || head.len || !major || !take_number(&release, &minor))
		return LINUX_NEWEST;
	return LINUX_VERSION((unsigned)major, (unsigned)minor);
}

static unsigned version_of_formats(const struct kernel_version *version)
{
	if (version->is_ancient)
		return VERSION_ANCIENT;
	if (!version->lacks_news)
		return LINUX_NEWEST;
	return version->at_least ? version->at_least : VERSION_WITHOUT_NEWS;
}

static uint64_t lacked_by(const struct kernel_version *version, unsigned number)
{
	uint64_t lacked = 0;

	for (enum kernel_behaviour behaviour = BEHAVIOUR_OF_ALL; behaviour < BEHAVIOUR_COUNT; behaviour++)
		lacked |= number >= first_versions[behaviour] ? 0 : BIT(behaviour);
	return lacked & ~version->proven;
}

static void decide(struct kernel_version *version)
{
	version->lacked = lacked_by(version, version->release ? version->release : version_of_formats(version));
}

void version_note_release(struct kernel_version *version, struct str release)
{
	unsigned number = linux_version_of(release);

	version->release = number == LINUX_NEWEST ? 0 : number;
	decide(version);
}

/* Entries with an absolute time came with 4.17. */
void version_note_header(struct kernel_version *version, struct str header_event)
{
	*version = (struct kernel_version){ .release = version->release };
	version->is_ancient = text_mentions(header_event, "time_extend") && !text_mentions(header_event, "time_stamp");
	decide(version);
}

void version_note_format(struct kernel_version *version, struct str system, struct str name, struct str text)
{
	for (size_t i = 0; i < COUNT_OF(news); i++) {
		if (!str_is(name, news[i].name) || !str_is(system, news[i].system))
			continue;
		if (text_mentions(text, news[i].text)) {
			version->at_least = news[i].version > version->at_least ? news[i].version : version->at_least;
			version->proven |= BIT(news[i].proves);
		} else {
			version->lacks_news = true;
		}
		decide(version);
	}
}

bool version_needs_release(const struct kernel_version *version)
{
	return version->release > VERSION_WITHOUT_NEWS ||
	       version->lacked != lacked_by(version, version_of_formats(version));
}
