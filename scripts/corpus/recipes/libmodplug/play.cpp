// The library has no player. This one reads a module; with an argument, it uses the best quality and effects.
#include <cstdio>

#include "modplug.h"

int main(int argc, char **)
{
    static char data[1 << 20];
    ModPlug_Settings settings;
    ModPlug_GetSettings(&settings);
    if (argc > 1) {
        settings.mResamplingMode = MODPLUG_RESAMPLE_FIR;
        settings.mFlags |= MODPLUG_ENABLE_REVERB | MODPLUG_ENABLE_MEGABASS | MODPLUG_ENABLE_SURROUND;
    }
    ModPlug_SetSettings(&settings);
    ModPlugFile *module = ModPlug_Load(data, fread(data, 1, sizeof data, stdin));
    if (!module)
        return 1;
    while (int size = ModPlug_Read(module, data, 4096))
        fwrite(data, 1, size, stdout);
    ModPlug_Unload(module);
}
