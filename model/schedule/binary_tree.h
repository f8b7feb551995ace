/* The shape of NCCL's two binary trees over domains. */
#ifndef COLLPLAN_MODEL_SCHEDULE_BINARY_TREE_H
#define COLLPLAN_MODEL_SCHEDULE_BINARY_TREE_H

typedef struct {
    int parent; /* -1 at the root */
    int children[2];
    int child_count;
} cp_tree_links;

/* Returns a domain's parent and children in tree 0 or tree 1. No domain but the first has children
 * in both trees. */
cp_tree_links cp_binary_tree(int domains, int which, int domain);

#endif
