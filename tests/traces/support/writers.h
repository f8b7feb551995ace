/* Writes made-up traces as PyTorch and NCCL Inspector do. Every value is of four bytes. */
#ifndef COLLPLAN_TESTS_TRACES_SUPPORT_WRITERS_H
#define COLLPLAN_TESTS_TRACES_SUPPORT_WRITERS_H

#include <stdio.h>

#include "tests/support/support.h"

typedef struct {
    const char *name;
    int ranks, first, stride;
} made_group;

typedef struct {
    const made_group *group;
    const char *name;   /* in the words of the format */
    long long in, out;  /* values; 0 out is as many as in */
    long long sequence; /* 0 leaves it out of a profiler's trace */
    double start, us;   /* 0 us leaves the duration out of a flight recorder's dump */
    const char *detail; /* a kernel's name, an entry's state, or more members for Inspector */
} made_call;

/* This opens a file in the scratch folder. */
FILE *open_scratch(const char *name);

FILE *kineto_open(const char *name, int rank, int world);
void kineto_event(FILE *file, const char *category, const char *name, double start, double us);
void kineto_call(FILE *file, made_call call);
void kineto_close(FILE *file);

FILE *flight_open(const char *name);
void flight_entry(FILE *file, long long record, made_call call);

/* groups ends in NULL. */
void flight_close(FILE *file, const made_group *const *groups);

/* The process is rank `rank` of the job, whose nodes hold eight. */
void inspector_line(FILE *file, int rank, made_call call);

/* Writes a gzipped copy of a file, and returns its path. */
const char *gzip_copy(const char *path);

#endif
