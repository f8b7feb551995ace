/* The caller's own names for its options. A message that advises changing an option repeats the
 * name, so a program can have it say "--tolerance" although the library knows no flags. */
#ifndef COLLPLAN_EXEC_OPTION_NAMES_H
#define COLLPLAN_EXEC_OPTION_NAMES_H

/* Where a name is NULL, messages use plain words. The text must outlive the job. */
typedef struct {
    const char *platform;          /* the option that names a platform */
    const char *tolerance;         /* the option that sets a verification's tolerance */
    const char *nccl_backend;      /* the option, with its value, that selects the nccl backend */
    const char *default_algorithm; /* the option, with its value, that forces no algorithm */
    const char *results_writer;    /* what writes a file of results */
} cp_option_names;

static inline const char *cp_name_or(const char *name, const char *plain_words)
{
    return name ? name : plain_words;
}

#endif
