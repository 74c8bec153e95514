/* A function, solved for what some of its calls pass it. */
#pragma once

#include "analysis/inputs.h"
#include "estimate/facts.h"

/* What all instances of a program's functions are made from. */
typedef struct {
    const ProgramProfile *unbound; /* with the frequencies that know no callers */
    Facts facts;
    Arcs shares; /* as shares_find gave them */
    Graph calls; /* routine r is node r, and edge a is arc a */
    Components components;
    ProgramInputs inputs;
} Binder;

typedef struct {
    int routine;
    Binding binding;
    double calls;
    Profile profile; /* once it is solved */
} Instance;

typedef VECTOR(Instance) Instances;

/* `doubt` is the probability of what is supposed not to happen. */
Profile instance_solve(Arena *arena, const Binder *binder, const Instance *instance, double doubt);

/* Gives an instance that enters a recursion the stated values of its parameters. */
void instance_assume(const Binder *binder, Instance *instance);

/* The instance of its callee that one of a solved instance's arcs calls. */
Instance instance_called(const Binder *binder, const Instance *caller, int arc);

/* A Profile's `sizes`, from those solved instances that are of routine `r`. */
double *instances_call_sizes(Arena *arena, const Binder *binder, Instances instances, int r);

bool binding_is_empty(const Binding *binding);

/* Equal for the same routine and binding alone. */
int64_t instance_key(const Instance *instance);
