#include "symbol/files.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "symbol/elf_symbols.h"

#define DEBUG_ROOT "/usr/lib/debug"
#define GET_INODE_GENERATION _IOR('v', 1, long)
#define VDSO_MAX (64 * KIB)
#define ADVICE "; pass --symfs DIR with the recorded files"

static void identify(int fd, struct file_identity *identity)
{
	struct stat status;
	union {
		long room;
		uint32_t number;
	} generation = { 0 };

	identity->inode = fstat(fd, &status) ? 0 : status.st_ino;
	/* The libcs disagree on the type of ioctl()'s request. */
	identity->generation = syscall(SYS_ioctl, fd, GET_INODE_GENERATION, &generation) ? 0 : generation.number;
}

/* Frees the path. Leaves errno at ENOEXEC if the file is there but unfit. `found` may be NULL. */
static bool open_path(struct elf *elf, char *path, struct file_identity *found)
{
	uint64_t size = 0;
	int fd = file_open_regular(path, &size);
	bool opened = fd >= 0 && elf_open(elf, fd, size);
	int cause = errno;

	if (opened && found)
		identify(fd, found);
	if (fd >= 0)
		close(fd);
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
static bool is_same_inode(const struct file_identity *found, const struct file_identity *mapped)
{
	/* An overlay file system may put its own bits at the top. */
	return (uint32_t)found->inode == (uint32_t)mapped->inode &&
	       (!mapped->generation || !found->generation || found->generation == (uint32_t)mapped->generation);
}

static const char *doubt_about(const struct symbol_search *search, const struct file_identity *identity,
			       const struct elf *elf, const struct file_identity *found)
{
	if (identity->id.len)
		return build_id_equal(&identity->id, &elf->id) ? NULL
							       : "the file's build id is not the recorded one" ADVICE;
	if (search->symfs || (identity->inode ? is_same_inode(found, identity) : !search_is_other_host(search)))
		return NULL;
	return "no build id was recorded, and the file here is not the one that was mapped" ADVICE
	       ", or --symfs / to trust this one";
}

static const char *open_file(const struct symbol_search *search, const char *path, const struct file_identity *identity,
			     struct elf *elf)
{
	struct file_identity found;
	const char *doubt;

	if (open_path(elf, cache_path(&identity->id, "elf"), NULL) &&
	    keep_if(elf, build_id_equal(&identity->id, &elf->id)))
		return NULL;
	if (!open_path(elf, mem_printf("%s%s", search_root(search), path), &found))
		return errno == ENOEXEC	 ? "it is damaged or no ELF file" ADVICE
		       : errno == EACCES ? "it may not be read" ADVICE
		       : errno == ENOENT ? "there is no such file" ADVICE
					 : "it is no regular file that can be opened" ADVICE;
	doubt = doubt_about(search, identity, elf, &found);
	keep_if(elf, !doubt);
	return doubt;
}

static bool is_right_vdso(const struct symbol_search *search, const struct file_identity *identity,
			  const struct elf *elf)
{
	return identity->is_32_bit == (elf->word == 4) &&
	       (identity->id.len ? build_id_equal(&identity->id, &elf->id) : search_is_running_kernel(search));
}

static const char *open_vdso(const struct symbol_search *search, const struct file_identity *identity, struct elf *elf)
{
	struct buffer own = { 0 };
	int fd;

	if (open_path(elf, cache_path(&identity->id, "vdso"), NULL) &&
	    keep_if(elf, is_right_vdso(search, identity, elf)))
		return NULL;
	/* Our own is the running kernel's. Read as a file, its end needs no guessing. */
	fd = file_open_regular("/proc/self/mem", NULL);
	if (fd >= 0) {
		own.len = file_read_at(fd, getauxval(AT_SYSINFO_EHDR), buffer_room(&own, VDSO_MAX), VDSO_MAX);
		close(fd);
	}
	if (elf_open_image(elf, own) && keep_if(elf, is_right_vdso(search, identity, elf)))
		return NULL;
	return "it is another kernel's; unpack that machine's 'perf archive' into ~/.debug";
}

static uint32_t crc32_of(struct span bytes)
{
	uint32_t steps[256], crc = UINT32_MAX;

	for (uint32_t i = 0; i < COUNT_OF(steps); i++) {
		steps[i] = i;
		for (int bit = 0; bit < 8; bit++)
			steps[i] = steps[i] >> 1 ^ (steps[i] & 1 ? 0xedb88320 : 0);
	}
	for (size_t i = 0; i < bytes.len; i++)
		crc = crc >> 8 ^ steps[(crc ^ (uint8_t)bytes.data[i]) & 0xff];
	return ~crc;
}

/* Frees the path. `crc` is the binary's debug link's, by which a binary without a build id knows its debug file. */
static bool open_debug_path(struct elf *debug, char *path, const struct elf *binary, uint32_t crc)
{
	return open_path(debug, path, NULL) &&
	       keep_if(debug, elf_section_of_type(debug, ELF_SECTION_SYMTAB) &&
				      (binary->id.len ? build_id_equal(&binary->id, &debug->id)
						      : crc32_of(debug->image) == crc));
}

static bool open_linked_debug_file(const char *root, const char *path, struct elf *binary, struct elf *debug)
{
	static const struct {
		const char *above, *below;
	} directories[] = { { "", "" }, { "", "/.debug" }, { DEBUG_ROOT, "" } };
	struct cursor link = elf_section_bytes(binary, elf_section_named(binary, ".gnu_debuglink"));
	struct span name = cursor_string(&link);
	const char *slash = strrchr(path, '/');
	bool found = false;
	uint32_t crc;

	cursor_skip(&link, -(name.len + 1) & 3);
	crc = cursor_u32(&link);
	for (size_t i = 0; i < COUNT_OF(directories) && slash && !link.failed && !found; i++)
		found = open_debug_path(debug,
					mem_printf("%s%s%.*s%s/%.*s", root, directories[i].above, (int)(slash - path),
						   path, directories[i].below, SPAN_ARGS(name)),
					binary, crc);
	return found;
}

static bool open_debug_file(const char *root, const char *path, struct elf *binary, struct elf *debug)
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

static void find_debug_file(struct binary *binary)
{
	struct object_file *file = (struct object_file *)binary;

	open_debug_file(search_root(file->search), file->path, &binary->file, &binary->debug);
}

const char *object_file_open(struct object_file *file, const struct symbol_search *search, const char *path,
			     const struct file_identity *identity)
{
	struct elf *elf = &file->binary.file;

	*file = (struct object_file){ .binary.find_debug_file = find_debug_file, .search = search, .path = path };
	return strcmp(path, VDSO_NAME) ? open_file(search, path, identity, elf) : open_vdso(search, identity, elf);
}

const char *object_file_read_symbols(struct object_file *file)
{
	struct elf *elf = &file->binary.file;
	struct elf *debug = elf_section_of_type(elf, ELF_SECTION_SYMTAB) ? NULL : binary_debug_file(&file->binary);
	struct symtab *table = &file->symbols;

	if (file->has_read_symbols)
		return NULL;
	file->has_read_symbols = true;
	if (!symtab_add_elf(table, debug ? debug : elf)) {
		symtab_free(table);
		return "its symbol table is damaged, or larger than the limit of 1 GiB";
	}
	symtab_settle(table);
	symtab_add_plt(table, elf);
	return table->symbols.count ? NULL : "it is stripped; install its debug file, or pass --symfs DIR with one";
}

void object_file_close(struct object_file *file)
{
	binary_close(&file->binary);
	symtab_free(&file->symbols);
}
