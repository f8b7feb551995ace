/* What an expert-parallel load balancer does with redundant experts. It is private to this folder.
 */
#ifndef COLLPLAN_MODEL_MOE_BALANCER_H
#define COLLPLAN_MODEL_MOE_BALANCER_H

#include "model/moe/layer.h"

/* Takes the rows of each of the layer's experts, and replaces them with the rows of each copy, one
 * GPU after another. counts must have room for the redundant experts. */
void cp_moe_balance(const cp_moe_layer *layer, double *counts);

#endif
