/* Plays the package's demonstrations without a window. The arguments are the steps and the titles.
 */
#include <stdio.h>
#include <string.h>

#include "chipmunk/chipmunk.h"

#include "ChipmunkDemo.h"

extern ChipmunkDemo PyramidStack, Plink, Tumble, TheoJansen, Chains, Springies;

cpVect ChipmunkDemoKeyboard = {1, 0}, ChipmunkDemoMouse;
cpBool ChipmunkDemoRightDown;
const char *ChipmunkDemoMessageString;
cpShapeFilter GRAB_FILTER = {CP_NO_GROUP, 1u << 31, 1u << 31};
cpShapeFilter NOT_GRABBABLE_FILTER = {CP_NO_GROUP, ~(1u << 31), ~(1u << 31)};

void ChipmunkDemoDefaultDrawImpl(cpSpace *space)
{
}
void ChipmunkDemoFreeSpaceChildren(cpSpace *space)
{
}

static void print_body(cpBody *body, void *unused)
{
    printf("%.0f %.0f\n", cpBodyGetPosition(body).x, cpBodyGetPosition(body).y);
}

int main(int argc, char **argv)
{
    ChipmunkDemo *demos[] = {&PyramidStack, &Plink,     &Tumble, &TheoJansen,
                             &Chains,       &Springies, NULL};
    for (int i = 2; i < argc; i++) {
        ChipmunkDemo **demo = demos;
        while (*demo && strcmp((*demo)->name, argv[i]) != 0)
            demo++;
        if (!*demo)
            return 2;
        cpSpace *space = (*demo)->initFunc();
        for (int steps = atoi(argv[1]); steps > 0; steps--)
            (*demo)->updateFunc(space, (*demo)->timestep);
        cpSpaceEachBody(space, print_body, NULL);
    }
    return 0;
}
