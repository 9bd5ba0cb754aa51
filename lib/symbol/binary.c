#include "symbol/binary.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"

#define DEBUG_ROOT "/usr/lib/debug"
#define GET_INODE_GENERATION _IOR('v', 1, long)
#define ADVICE "; pass --symfs DIR with the recorded files"

/* Frees the path. Leaves errno at ENOEXEC if the file is there but unfit. */
static bool open_path(struct elf *elf, char *path)
{
	uint64_t size = 0;
	int fd = file_open_regular(path, &size), cause = fd < 0 ? errno : ENOEXEC;
	bool opened = fd >= 0 && elf_open(elf, fd, 0, size);

	free(path);
	errno = cause;
	return opened;
}

static bool keep_if(struct elf *elf, bool is_right)
{
	if (!is_right)
		elf_close(elf);
	return is_right;
}

/* A rebuilt file often gets its old inode number again, but not the old generation. */
static bool is_same_inode(int fd, const struct identity *identity)
{
	struct stat status;
	union {
		long room;
		uint32_t number;
	} generation = { 0 };

	/* An overlay file system may put its own bits at the top. */
	if (fstat(fd, &status) || (uint32_t)status.st_ino != (uint32_t)identity->inode)
		return false;
	/* The libcs disagree on the type of ioctl()'s request. */
	return !identity->generation || syscall(SYS_ioctl, fd, GET_INODE_GENERATION, &generation) ||
	       generation.number == (uint32_t)identity->generation;
}

static const char *doubt_about(const struct symbol_search *search, const struct identity *identity,
			       const struct elf *elf)
{
	if (identity->id.len)
		return build_id_equal(&identity->id, &elf->id) ? NULL
							       : "the file's build id is not the recorded one" ADVICE;
	if (search->symfs || (identity->inode ? is_same_inode(elf->fd, identity) : !search_is_other_host(search)))
		return NULL;
	return "no build id was recorded, and the file here is not the one that was mapped" ADVICE
	       ", or --symfs / to trust this one";
}

static const char *open_file(const struct symbol_search *search, const char *path, const struct identity *identity,
			     struct elf *elf)
{
	const char *doubt;

	if (open_path(elf, cache_path(&identity->id, "elf")) && keep_if(elf, build_id_equal(&identity->id, &elf->id)))
		return NULL;
	if (!open_path(elf, mem_printf("%s%s", search_root(search), path)))
		return errno == ENOEXEC	 ? "it is damaged or no ELF file" ADVICE
		       : errno == EACCES ? "it may not be read" ADVICE
		       : errno == ENOENT ? "there is no such file" ADVICE
					 : "it is no regular file that can be opened" ADVICE;
	doubt = doubt_about(search, identity, elf);
	keep_if(elf, !doubt);
	return doubt;
}

static bool is_right_vdso(const struct symbol_search *search, const struct identity *identity, const struct elf *elf)
{
	return identity->is_32_bit == (elf->word == 4) &&
	       (identity->id.len ? build_id_equal(&identity->id, &elf->id) : search_is_running_kernel(search));
}

static const char *open_vdso(const struct symbol_search *search, const struct identity *identity, struct elf *elf)
{
	int fd;

	if (open_path(elf, cache_path(&identity->id, "vdso")) && keep_if(elf, is_right_vdso(search, identity, elf)))
		return NULL;
	/* Our own is the running kernel's. Read as a file, its end needs no guessing. */
	fd = file_open_regular("/proc/self/mem", NULL);
	if (fd >= 0 && elf_open(elf, fd, getauxval(AT_SYSINFO_EHDR), MIB) &&
	    keep_if(elf, is_right_vdso(search, identity, elf)))
		return NULL;
	return "it is another kernel's; unpack that machine's 'perf archive' into ~/.debug";
}

static uint32_t file_crc32(int fd)
{
	uint32_t steps[256], crc = UINT32_MAX;
	uint8_t block[16 * KIB];
	size_t len;

	for (uint32_t i = 0; i < COUNT_OF(steps); i++) {
		steps[i] = i;
		for (int bit = 0; bit < 8; bit++)
			steps[i] = steps[i] >> 1 ^ (steps[i] & 1 ? 0xedb88320 : 0);
	}
	for (uint64_t at = 0; (len = file_read_at(fd, at, block, sizeof block)); at += len)
		for (size_t i = 0; i < len; i++)
			crc = crc >> 8 ^ steps[(crc ^ block[i]) & 0xff];
	return ~crc;
}

/* Frees the path. `crc` is the binary's debug link's, by which a binary without a build id knows its debug file. */
static bool open_debug_path(struct elf *debug, char *path, const struct elf *binary, uint32_t crc)
{
	return open_path(debug, path) &&
	       keep_if(debug, elf_section_of_type(debug, SECTION_SYMTAB) &&
				      (binary->id.len ? build_id_equal(&binary->id, &debug->id)
						      : file_crc32(debug->fd) == crc));
}

static bool open_linked_debug_file(const char *root, const char *path, const struct elf *binary, struct elf *debug)
{
	static const struct {
		const char *above, *below;
	} folders[] = { { "", "" }, { "", "/.debug" }, { DEBUG_ROOT, "" } };
	struct buffer bytes = { 0 };
	struct cursor link = elf_read_section(binary, elf_section_named(binary, ".gnu_debuglink"), &bytes);
	struct span name = cursor_string(&link);
	const char *slash = strrchr(path, '/');
	bool found = false;
	uint32_t crc;

	cursor_skip(&link, -(name.len + 1) & 3);
	crc = cursor_u32(&link);
	for (size_t i = 0; i < COUNT_OF(folders) && slash && !link.failed && !found; i++)
		found = open_debug_path(debug,
					mem_printf("%s%s%.*s%s/%s", root, folders[i].above, (int)(slash - path), path,
						   folders[i].below, name.data),
					binary, crc);
	free(bytes.data);
	return found;
}

static bool open_debug_file(const char *root, const char *path, const struct elf *binary, struct elf *debug)
{
	struct build_id_text id = build_id_text(&binary->id);

	if (binary->id.len &&
	    (open_debug_path(debug, cache_path(&binary->id, "debug"), binary, 0) ||
	     open_debug_path(debug, mem_printf("%s" DEBUG_ROOT "/.build-id/%.2s/%s.debug", root, id.hex, id.hex + 2),
			     binary, 0) ||
	     /* The cache may hold a stripped copy of a file that is whole in its place. */
	     open_debug_path(debug, mem_printf("%s%s", root, path), binary, 0)))
		return true;
	return open_linked_debug_file(root, path, binary, debug);
}

const char *binary_load(const struct symbol_search *search, const char *path, const struct identity *identity,
			struct elf *elf, struct symtab *table)
{
	const char *failure =
		strcmp(path, VDSO_NAME) ? open_file(search, path, identity, elf) : open_vdso(search, identity, elf);
	struct elf debug;
	bool is_sound;

	if (failure)
		return failure;
	if (!elf_section_of_type(elf, SECTION_SYMTAB) && open_debug_file(search_root(search), path, elf, &debug)) {
		is_sound = elf_add_symbols(&debug, table);
		elf_close(&debug);
	} else {
		is_sound = elf_add_symbols(elf, table);
	}
	if (!keep_if(elf, is_sound)) {
		symtab_free(table);
		return "its symbol table is damaged, or larger than the limit of 1 GiB";
	}
	symtab_settle(table);
	elf_add_plt(elf, table);
	return NULL;
}
