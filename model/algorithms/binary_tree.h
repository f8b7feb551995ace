/* The shape of NCCL's two binary trees over domains, for the schedules and the switch tiers. */
#ifndef COLLPLAN_MODEL_ALGORITHMS_BINARY_TREE_H
#define COLLPLAN_MODEL_ALGORITHMS_BINARY_TREE_H

typedef struct {
    int parent; /* -1 at the root */
    int children[2];
    int child_count;
} cp_tree_links;

/* A position's height is the number of zeros that end it in binary, so an in-order walk counts
 * upwards. Position 0 stands above them all. A missing position's place goes to its left child. */
static inline cp_tree_links cp_first_tree(int size, int position)
{
    cp_tree_links links = {.parent = -1};
    int bit = position & -position;

    if (position == 0) {
        for (bit = 1; bit < size;)
            bit *= 2;
    } else {
        int above = (position - bit) | 2 * bit;

        links.parent = above < size ? above : position - bit;
        if (bit > 1)
            links.children[links.child_count++] = position - bit / 2;
    }
    int step = bit / 2;

    while (step > 0 && position + step >= size)
        step /= 2;
    if (step > 0)
        links.children[links.child_count++] = position + step;
    return links;
}

/* The second tree is the first mirrored or, if the size is odd, shifted by one. */
static inline int cp_second_tree_label(int size, int position, int shift)
{
    return size % 2 == 0 ? size - 1 - position : (position + shift + size) % size;
}

/* Returns a domain's parent and children in tree 0 or tree 1. No domain but the first has children
 * in both trees. */
static inline cp_tree_links cp_binary_tree(int domains, int which, int domain)
{
    if (which == 0)
        return cp_first_tree(domains, domain);
    cp_tree_links links = cp_first_tree(domains, cp_second_tree_label(domains, domain, -1));

    if (links.parent >= 0)
        links.parent = cp_second_tree_label(domains, links.parent, 1);
    for (int i = 0; i < links.child_count; i++)
        links.children[i] = cp_second_tree_label(domains, links.children[i], 1);
    return links;
}

#endif
