/* Reads and writes a table as text; docs/reference/tuner.md describes the format.
 *
 * The digest is the 64-bit FNV-1a hash of the lines, each without the spaces around it and followed
 * by '\n'. Blank lines, comments and the digest's own line are left out. It shows accidents and
 * tells copies apart; it is no signature. */
#ifndef COLLPLAN_POLICY_TABLE_FILE_H
#define COLLPLAN_POLICY_TABLE_FILE_H

#include "policy/table/findings.h"
#include "policy/table/table.h"

#define CP_TABLE_FORMAT 2      /* format 1 has no baseline */
#define CP_TABLE_MAX_LINE 4096 /* bytes */
#define CP_TABLE_MAX_LINES 4000000

/* Loads a table, or the one that a packed plugin carries, and fails at its first fault. On CP_OK
 * the caller calls cp_table_free(). */
cp_status cp_table_load(const char *path, cp_table *table, cp_error *err);

/* Loads only the bands that serve one shape. The others are checked only by the digest. */
cp_status cp_table_load_shape(const char *path, int nodes, int per_node, cp_table *table,
                              cp_error *err);

/* Does the same for text in memory, which messages call name. With nodes 0, it keeps every band. */
cp_status cp_table_parse_shape(const char *name, const char *text, int nodes, int per_node,
                               cp_table *table, cp_error *err);

/* Adds faults to findings and reads on, keeping what is sound. It fails only if the file cannot be
 * read as a table at all. With sealed false, the digest may be anything. */
cp_status cp_table_inspect(const char *path, bool sealed, cp_findings *findings, cp_table *table,
                           cp_error *err);

/* Writes the table and sets its digest. The same table gives the same bytes. One that names no
 * baseline is written in format 1. */
cp_status cp_table_save(cp_table *table, const char *path, cp_error *err);

/* Gives a file the digest of its text, and keeps its comments. */
cp_status cp_table_reseal(const char *path, cp_error *err);

/* Returns a digest of the bands' collectives and regions alone, whatever their shapes or source. */
uint64_t cp_decisions_digest(const cp_table *table);

cp_text cp_digest_name(uint64_t digest);

#endif
