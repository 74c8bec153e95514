#include "estimate/correction/network.h"

#include <math.h>
#include <string.h>

const char *const region_column_names[REGION_COLUMNS] = {
#define COLUMN(name) #name,
#define TRAIT(name) #name, #name "_above",
#define FADING(name, words) TRAIT(name)
#include "estimate/correction/columns.def"
#undef COLUMN
#undef TRAIT
#undef FADING
};

__attribute__((optimize("tree-vectorize"))) double network_score(const Network *network,
                                                                 const RegionRow *row)
{
    int width = network->hidden_count;
    float units[MOST_HIDDEN];
    memcpy(units, network->hidden, width * sizeof *units);
    double sum = (double)network->share_weight * row->at[COLUMN_share];
    const float *input = network->inputs;
    for (int i = 0; i < network->input_count; i++, input += INPUT_HEADER + width) {
        if (network->columns[i] < 0)
            continue;
        float x = (row->at[network->columns[i]] - input[0]) / input[1];
        x = x > NETWORK_CLIP ? NETWORK_CLIP : x > -NETWORK_CLIP ? x : -NETWORK_CLIP;
        sum += x * input[2];
        for (int h = 0; h < width; h++)
            units[h] += x * input[INPUT_HEADER + h];
    }
    for (int h = 0; h < width; h++)
        sum += units[h] > 0 ? units[h] * network->hidden[width + h] : 0;
    return isfinite(sum) ? sum : 0;
}
