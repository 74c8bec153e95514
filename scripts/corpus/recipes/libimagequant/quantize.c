/* Reduces a PPM picture to a palette. The arguments are the colours, the speed and the dither. */
#include <libimagequant.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int width, height;
    if (argc != 4 || scanf("P6 %d %d 255%*c", &width, &height) != 2)
        return 2;
    size_t size = (size_t)width * height;
    unsigned char *pixels = malloc(4 * size), *indexes = malloc(size);
    for (size_t i = 0; i < size && fread(pixels + 4 * i, 3, 1, stdin); i++)
        pixels[4 * i + 3] = 255;
    liq_attr *options = liq_attr_create();
    liq_set_max_colors(options, atoi(argv[1]));
    liq_set_speed(options, atoi(argv[2]));
    liq_image *image = liq_image_create_rgba(options, pixels, width, height, 0);
    liq_result *result;
    if (liq_image_quantize(image, options, &result) != LIQ_OK)
        return 1;
    liq_set_dithering_level(result, atof(argv[3]));
    liq_write_remapped_image(result, image, indexes, size);
    fwrite(indexes, 1, size, stdout);
    return 0;
}
