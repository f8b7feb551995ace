#include "policy/table/packed.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/units.h"

#define MOST_BYTES CP_GIB

typedef ElfW(Ehdr) file_header;
typedef ElfW(Phdr) segment_header;
typedef ElfW(Shdr) section_header;

cp_packed cp_packed_contents(const char *section)
{
    const char *next = section + sizeof CP_PACKED_MARK;

    return (cp_packed){next, next + strlen(next) + 1};
}

static bool fits(uint64_t offset, uint64_t size, size_t length)
{
    return offset <= length && size <= length - offset;
}

/* Returns where the header of the marked segment lies, or 0 if the file has no whole one. */
static size_t find_segment(const char *bytes, size_t length, segment_header *segment)
{
    file_header file;

    if (length < sizeof file)
        return 0;
    memcpy(&file, bytes, sizeof file);
    if (!fits(file.e_phoff, file.e_phnum * sizeof *segment, length))
        return 0;
    for (size_t i = 0; i < file.e_phnum; i++) {
        size_t at = file.e_phoff + i * sizeof *segment;

        memcpy(segment, bytes + at, sizeof *segment);
        if (segment->p_type != PT_LOAD || segment->p_filesz < sizeof CP_PACKED_MARK + 2 ||
            !fits(segment->p_offset, segment->p_filesz, length))
            continue;

        const char *start = bytes + segment->p_offset;
        if (memcmp(start, CP_PACKED_MARK, sizeof CP_PACKED_MARK) == 0 &&
            start[segment->p_filesz - 1] == '\0' &&
            cp_packed_contents(start).table < start + segment->p_filesz)
            return at;
    }
    return 0;
}

bool cp_is_elf_file(const char *path)
{
    char start[SELFMAG] = "";
    struct stat about;
    int descriptor = -1;
    size_t count = 0;
    cp_error ignored;

    if (strcmp(path, "-") == 0 || stat(path, &about) != 0 || !S_ISREG(about.st_mode) ||
        cp_file_open(path, &descriptor, &ignored) != CP_OK)
        return false;
    (void)cp_file_take(descriptor, start, sizeof start, &count, &ignored);
    cp_file_close(descriptor);
    return memcmp(start, ELFMAG, SELFMAG) == 0;
}

cp_status cp_packed_read(const char *path, cp_packed_file *file, cp_error *err)
{
    segment_header segment;
    size_t length = 0;

    *file = (cp_packed_file){0};
    if (!cp_is_elf_file(path))
        return CP_OK;

    cp_status status = cp_file_read(path, MOST_BYTES, &file->bytes, &length, err);
    if (status != CP_OK)
        return status;
    if (!find_segment(file->bytes, length, &segment))
        return cp_fail(err, CP_ERR_INPUT,
                       "%s: a library that carries no table: it was not made by 'collplan table "
                       "pack', or has been cut short",
                       path);
    file->contents = cp_packed_contents(file->bytes + segment.p_offset);
    return CP_OK;
}

/* `strip` lays a file out by its sections, so the section must follow its segment. */
static void move_section(char *bytes, const segment_header *segment)
{
    file_header file;
    section_header section;

    memcpy(&file, bytes, sizeof file);
    for (size_t i = 0; i < file.e_shnum; i++) {
        char *at = bytes + file.e_shoff + i * sizeof section;

        memcpy(&section, at, sizeof section);
        if (section.sh_addr == segment->p_vaddr) {
            section.sh_offset = segment->p_offset;
            section.sh_size = segment->p_filesz;
            memcpy(at, &section, sizeof section);
        }
    }
}

cp_status cp_packed_write(const cp_embedded_file *blank, cp_packed contents, const char *path,
                          cp_error *err)
{
    segment_header segment;
    size_t header_at = find_segment(blank->text, blank->length, &segment);

    if (!header_at)
        return cp_fail(err, CP_ERR_FAILED,
                       "the linker that built this collplan gave a packed table no segment of its "
                       "own; build it with GNU ld");

    /* The linker has put the segment at an address that is a multiple of its alignment. */
    segment.p_offset = (blank->length + segment.p_align - 1) / segment.p_align * segment.p_align;
    segment.p_filesz = segment.p_memsz =
        sizeof CP_PACKED_MARK + strlen(contents.next) + 1 + strlen(contents.table) + 1;

    size_t length = segment.p_offset + segment.p_filesz;
    char *bytes = calloc(1, length);

    if (!bytes)
        return cp_out_of_memory(err);
    memcpy(bytes, blank->text, blank->length);
    memcpy(bytes + header_at, &segment, sizeof segment);
    move_section(bytes, &segment);

    char *end = stpcpy(bytes + segment.p_offset, CP_PACKED_MARK);

    end = stpcpy(end + 1, contents.next);
    (void)stpcpy(end + 1, contents.table);

    cp_status status = cp_file_write(path, bytes, length, err);

    free(bytes);
    return status;
}
