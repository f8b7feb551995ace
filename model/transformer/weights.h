/* Counts a model's weights. Norms and biases, which are under 0.1% of a large model, are left out,
 * and so are the encoders of images and sound. */
#ifndef COLLPLAN_MODEL_TRANSFORMER_WEIGHTS_H
#define COLLPLAN_MODEL_TRANSFORMER_WEIGHTS_H

#include "model/transformer/transformer.h"

typedef struct {
    /* These are the weights of one block. */
    double attention, mixer, dense_mlp;
    double expert;         /* one routed expert */
    double shared_experts; /* all those of one layer */
    double router;
    double latent; /* the projections to expert_hidden and back; 0 if that is hidden */

    double embeddings; /* the table of tokens */
    double head;       /* the output head; 0 if it is tied, though its matmul remains */

    /* One multi-token-prediction layer is attention, the model's last kind of MLP, and a projection
     * from two hidden vectors to one. It uses the model's own embeddings and head. */
    double mtp_layer, mtp_layer_active;

    /* These cover the whole model without its multi-token-prediction layers. active counts topk
     * experts in each layer, and both embeddings and head. */
    double total, active;
} cp_weight_counts;

cp_weight_counts cp_transformer_weights(const cp_transformer *model);

#endif
