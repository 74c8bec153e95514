// The library has no player. Arguments: a tune, seconds, and "plain" for 8-bit mono without the filter.
#include <cstdio>
#include <cstdlib>

#include "player.h"

int main(int argc, char **argv)
{
    emuEngine engine;
    emuConfig config;
    engine.getConfig(config);
    bool plain = argc > 3;
    config.frequency = 44100;
    config.bitsPerSample = plain ? SIDEMU_8BIT : SIDEMU_16BIT;
    config.channels = plain ? SIDEMU_MONO : SIDEMU_STEREO;
    config.emulateFilter = !plain;
    sidTune tune(argv[1]);
    if (!engine.setConfig(config) || !tune || !sidEmuInitializeSong(engine, tune, 1))
        return 1;
    char buffer[4096];
    for (long left = atol(argv[2]) * 44100 * (plain ? 1 : 4); left > 0; left -= sizeof buffer) {
        sidEmuFillBuffer(engine, tune, buffer, sizeof buffer);
        fwrite(buffer, 1, sizeof buffer, stdout);
    }
}
