#include "symbol/mapped_file.h"

#include <errno.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/file.h"
#include "base/put.h"

#define VDSO_MAX (64 * KIB)
#define FILE_TIME_STEP_NS 10000000
#define CLOCK_DRIFT_DIVISOR 100000 /* between two clocks that count one timer */
#define CLOCK_SLEW_DIVISOR 2000	   /* the most that NTP changes the rate of the time of day */
#define ADVICE "; pass --symfs DIR with the recorded files"

/* Without a build id, what shows that a file is the mapped one. */
enum evidence {
	NONE_SERVES,
	SAME_INODE,
	SAME_INODE_OR_HOST, /* or --symfs, by which the user vouches for it */
	GIVEN,
	GIVEN_BY_BASE_NAME,
};

static const struct place {
	const char *pattern;
	enum evidence evidence;
} places[] = {
	{ "{cache}/elf", NONE_SERVES },
	{ "{symfs}" PROCESS_ROOT "{path}", GIVEN },
	{ "{root}" PROCESS_ROOT "{path}", SAME_INODE },
	{ "{root}{path}", SAME_INODE_OR_HOST },
	{ "{symfs}/{path:base}", GIVEN_BY_BASE_NAME },
	{ "/proc/{pid}/map_files/{link}", SAME_INODE },
	{ "/proc/{pid}/exe", SAME_INODE },
	{ "{archive}/elf", NONE_SERVES },
	{ "{debuginfod}/executable", NONE_SERVES },
};

/* An overlay file system may put its own bits at the top. */
static bool has_inode(const struct stat *status, const struct file_identity *identity)
{
	return identity->inode && (uint32_t)status->st_ino == (uint32_t)identity->inode;
}

/* A rebuilt file often gets its old inode number again, but not the old generation. */
static bool is_same_inode(const struct found_file *found, const struct file_identity *identity)
{
	return has_inode(&found->status, identity) &&
	       (!identity->generation || !found->generation || found->generation == (uint32_t)identity->generation);
}

static bool is_later(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

/*
 * perf reads a path's build id when the recording ends, and from the host's file if the container is gone by then.
 * So the id may be that of another file than the mapped one. perf's cached copy is a hard link where it can be.
 */
static bool is_path_id_right(const struct symbol_search *search, const struct mapped_file *wanted)
{
	char *cached_path = search_path(search, "{cache}/elf", &(struct path_parts){ .id = &wanted->facts.id });
	struct stat cached, here;
	bool is_cached = cached_path && !stat(cached_path, &cached), is_of_file_here = false;
	struct found_file file;

	free(cached_path);
	if (wanted->identity.inode && !search_is_other_host(search) && !stat(wanted->path, &here)) {
		if (is_cached && has_inode(&cached, &wanted->identity))
			return true;
		/* A file that was written after the copy is a rebuild, and shows nothing. */
		if (!has_inode(&here, &wanted->identity) && !(is_cached && is_later(here.st_mtim, cached.st_ctim)) &&
		    found_file_open(&file, mem_printf("%s", wanted->path))) {
			is_of_file_here = build_id_equal(&file.elf.id, &wanted->facts.id);
			found_file_keep_if(&file, false);
		}
	}
	/* Among several files the inode decides, but those under --symfs have other inodes. */
	return !is_of_file_here && (!wanted->facts.held_several_files || search->symfs);
}

/* NULL if the file is the mapped one. `wanted` has the build id to go by. */
static const char *doubt_about(const struct symbol_search *search, const struct mapped_file *wanted,
			       enum evidence evidence, const struct found_file *found)
{
	const struct file_identity *identity = &wanted->identity;

	if (identity->id.len)
		return build_id_equal(&identity->id, &found->elf.id)
			       ? NULL
			       : "the file's build id is not the recorded one" ADVICE;
	if (evidence == GIVEN_BY_BASE_NAME && wanted->facts.shares_base_name)
		return "no build id was recorded, and several files have this name; put it under its whole path";
	if (evidence >= GIVEN || is_same_inode(found, identity) ||
	    (evidence == SAME_INODE_OR_HOST && (search->symfs || (!identity->inode && !search_is_other_host(search)))))
		return NULL;
	if (wanted->facts.id.len)
		return "the file here, whose build id was recorded, has another inode than the mapped one, as in a container" ADVICE
		       ", or --symfs / to trust this one";
	return "no build id was recorded, and the file here is not the one that was mapped" ADVICE
	       ", or --symfs / to trust this one";
}

/* What was wrong at the recorded path explains a failure best, or else a file elsewhere that does not fit. */
static bool try_place(const struct symbol_search *search, const struct mapped_file *wanted, const struct place *place,
		      struct found_file *found, char **failure)
{
	char *range = mem_printf("%" PRIx64 "-%" PRIx64, wanted->extent.start, wanted->extent.end);
	struct path_parts parts = {
		.path = wanted->path, .link = str_of(range), .id = &wanted->identity.id, .pid = wanted->pid
	};
	char *path = search_path(search, place->pattern, &parts);
	bool is_recorded_path = place->evidence == SAME_INODE_OR_HOST;
	const char *cause = NULL, *advice = "";

	if (path && found_file_open(found, mem_printf("%s", path))) {
		cause = doubt_about(search, wanted, place->evidence, found);
		found_file_keep_if(found, !cause);
	} else if (path && is_recorded_path) {
		advice = search->symfs || errno == EMFILE || errno == ENFILE ? "" : ADVICE;
		cause = open_failure(errno);
	}
	if (cause && (is_recorded_path || place->evidence == GIVEN_BY_BASE_NAME)) {
		free(*failure);
		*failure = strcmp(path, wanted->path) ? mem_printf("%s%s (tried %s)", cause, advice, path)
						      : mem_printf("%s%s", cause, advice);
	}
	free(path);
	free(range);
	return elf_is_open(&found->elf);
}

static char *find_file(const struct symbol_search *search, const struct mapped_file *wanted, struct found_file *found)
{
	char *failure = NULL;

	for (const struct place *place = places; place < places + COUNT_OF(places); place++) {
		if ((place->evidence != SAME_INODE || !search_is_other_host(search)) &&
		    try_place(search, wanted, place, found, &failure)) {
			free(failure);
			return NULL;
		}
	}
	return failure;
}

static bool keep_if_right_vdso(const struct symbol_search *search, const struct file_identity *identity,
			       struct found_file *found)
{
	return found_file_keep_if(found, identity->is_32_bit == (found->elf.word == 4) &&
						 (identity->id.len ? build_id_equal(&identity->id, &found->elf.id)
								   : !search_kernel_doubt(search)));
}

static char *find_vdso(const struct symbol_search *search, const struct file_identity *identity,
		       struct found_file *found)
{
	static const char *const copies[] = { "{cache}/vdso", "{archive}/vdso" };
	struct buffer own = { 0 };
	int fd;

	for (size_t i = 0; i < COUNT_OF(copies); i++)
		if (found_file_open(found,
				    search_path(search, copies[i],
						&(struct path_parts){ .path = VDSO_NAME, .id = &identity->id })) &&
		    keep_if_right_vdso(search, identity, found))
			return NULL;
	/* Our own is the running kernel's. Read as a file, its end needs no guessing. */
	fd = file_open_regular("/proc/self/mem", NULL);
	if (fd < 0)
		return mem_printf("%s (tried /proc/self/mem)", open_failure(errno));
	own.len = file_read_at(fd, getauxval(AT_SYSINFO_EHDR), buffer_room(&own, VDSO_MAX), VDSO_MAX);
	close(fd);
	if (elf_open_image(&found->elf, own) && keep_if_right_vdso(search, identity, found))
		return NULL;
	return mem_printf("it is another kernel's; unpack that machine's 'perf archive' into ~/.debug");
}

static int64_t nanoseconds_of(struct timespec time)
{
	return (int64_t)((uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec);
}

/*
 * The earliest time of the recording's clock that a time of day can stand for; 0 if none. If the recording is of an
 * earlier boot the result is too early, which does no harm. The scheduler's clock cannot be read, but runs nearly as
 * CLOCK_MONOTONIC_RAW does.
 */
static uint64_t earliest_recorded_time(const struct symbol_search *search, int64_t time_of_day)
{
	struct timespec now, now_of_day;
	int64_t age, time;

	if (clock_gettime(search->has_own_clock ? search->clock : CLOCK_MONOTONIC_RAW, &now) ||
	    clock_gettime(CLOCK_REALTIME, &now_of_day))
		return 0;
	age = nanoseconds_of(now_of_day) - time_of_day;
	time = nanoseconds_of(now) - age - age / CLOCK_SLEW_DIVISOR - CLOCK_OFFSET_NS;
	if (!search->has_own_clock)
		time -= nanoseconds_of(now) / CLOCK_DRIFT_DIVISOR;
	return time > 0 ? (uint64_t)time : 0;
}

/* Another such bound, free of drift: the input was written after its last sample, unless an archive rounded that. */
static uint64_t earliest_time_by_input(const struct symbol_search *search, int64_t time_of_day)
{
	int64_t lead = nanoseconds_of(search->written) - time_of_day;
	uint64_t margin = (uint64_t)lead + (uint64_t)lead / CLOCK_SLEW_DIVISOR + FILE_TIME_STEP_NS;

	return search->written.tv_nsec && lead >= 0 && search->last_time > margin ? search->last_time - margin : 0;
}

/*
 * `cp -p` sets the mtime back, and only the ctime shows that write. But that also changes as perf's cache links and
 * unlinks the file, and a distribution's files are never written in place.
 */
static struct timespec time_of_writing(const char *path, const struct stat *status)
{
	bool is_packaged =
		!strncmp(path, "/lib", strlen("/lib")) ||
		(!strncmp(path, "/usr/", strlen("/usr/")) && strncmp(path, "/usr/local/", strlen("/usr/local/")));

	return (is_packaged || status->st_nlink > 1) && is_later(status->st_ctim, status->st_mtim) ? status->st_mtim
												   : status->st_ctim;
}

uint64_t mapped_file_rewritten_at(const struct symbol_search *search, const struct mapped_file *wanted,
				  const struct stat *used)
{
	struct stat status;
	struct timespec written;
	uint64_t time = 0, by_input;

	if (search->symfs || wanted->identity.id.len || !wanted->identity.inode ||
	    is_injected_jit_file(str_of(wanted->path)) || search_is_other_host(search) || stat(wanted->path, &status))
		return 0;
	/* Another file at the path does no harm, unless it is the one whose build id perf has read. */
	if (!has_inode(&status, &wanted->identity) && (!used || has_inode(used, &wanted->identity)))
		return 0;
	written = time_of_writing(wanted->path, &status);
	if (!wanted->facts.id.len && search->written.tv_sec && is_later(written, search->written))
		return UINT64_MAX;
	if (search->hostname.len && written.tv_sec > 0) {
		time = earliest_recorded_time(search, nanoseconds_of(written));
		by_input = earliest_time_by_input(search, nanoseconds_of(written));
		time = by_input > time ? by_input : time;
	}
	/* perf reads the build id as it ends, so that vouches for the file against any later change. */
	return !wanted->facts.id.len || time < search->last_time ? time : 0;
}

bool mapped_file_has_own_root(const struct symbol_search *search, int64_t pid)
{
	bool may_be_here = search->symfs || !search_is_other_host(search);
	char *root = may_be_here ? search_process_root(search, &(struct path_parts){ .pid = pid }) : NULL;
	bool is_there = root;

	free(root);
	return is_there;
}

char *mapped_file_find(const struct symbol_search *search, const struct mapped_file *wanted, struct found_file *found)
{
	struct mapped_file with_id = *wanted;

	*found = (struct found_file){ 0 };
	if (!wanted->identity.id.len && wanted->facts.id.len && is_path_id_right(search, wanted))
		with_id.identity.id = wanted->facts.id;
	return strcmp(wanted->path, VDSO_NAME) ? find_file(search, &with_id, found)
					       : find_vdso(search, &with_id.identity, found);
}
