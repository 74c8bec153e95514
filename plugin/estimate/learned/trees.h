/* Walks boosted trees. */
#pragma once

#include "estimate/learned/features.h"
#include "estimate/learned/model.h"

/* Makes the splits and the depths of a head whose trees are sound. */
void head_prepare(Arena *arena, Head *head, int node_count);

/* The head's columns for some features. */
float *head_columns(Arena *arena, const Head *head, const Features *features);

double head_predict(const Head *head, const float *columns);

/* By feature, its part in the prediction: each split is credited with the change in the mean that
 * it makes (Saabas). A bag's part goes to the word with the strongest score. */
double *head_credit(Arena *arena, const Head *head, const Features *features);
