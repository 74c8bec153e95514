"""generate.py SEED c|c++ prints a random program that always ends.

It has loops, switches, gotos into loops, computed gotos, recursion, calls through pointers, and
either longjmp or exceptions, and it ends by exit from some depth. It keeps its own stack of calls,
and prints each call's stack with recursion folded.
"""

import random
import sys

FUNCTIONS = 6
PRELUDE = """
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
static unsigned state = SEED;
static int fuel = 3000;
static jmp_buf *catcher;
static volatile int sink;
struct Stack { char name; const struct Stack *caller; };
#define PICK(n) ((state = state * 1103515245 + 12345, state >> 16) % (n))
#define GO (--fuel > 0)
#define ENTER(letter) struct Stack own = {letter, caller}; const struct Stack *me = &own; \\
    for (const struct Stack *s = caller; s; s = s->caller) if (s->name == letter) me = s; \\
    for (const struct Stack *s = me; s; s = s->caller) printf("%c", s->name); \\
    puts("")
"""


class Writer:
    def __init__(self, seed, is_cxx):
        self.random = random.Random(seed)
        self.is_cxx = is_cxx
        self.labels = 0

    def label(self):
        self.labels += 1
        return f"l{self.labels}"

    def test(self):
        tests = ["PICK(2)", "PICK(5)", "PICK(3) && PICK(2)", "sink & 1 || !PICK(4)"]
        return self.random.choice(tests)

    def call(self):
        direct = f"f{self.random.randrange(FUNCTIONS)}"
        callee = self.random.choice([direct, direct, f"table[PICK({FUNCTIONS})]"])
        return f"if (GO && depth < 9) {callee}(me, depth + 1);"

    def simple(self, in_loop):
        leave = "throw 1" if self.is_cxx else "longjmp(*catcher, 1)"
        choices = ["sink++;", self.call(), self.call(), "if (!PICK(9)) return;",
                   f"if (!PICK(25)) {leave};", "if (fuel < 300 && depth > 2) exit(0);",
                   "while (PICK(4) && PICK(7)) sink++;", "do sink++; while (PICK(2));"]
        if in_loop:
            choices += ["if (!PICK(4)) break;", "if (!PICK(3)) continue;"]
        return self.random.choice(choices)

    def guard(self, body, handler):
        """Nothing jumps out of the body, or the catcher would outlive its frame."""
        if self.is_cxx:
            return f"try {{ {body} }} catch (int) {{ {handler} }}"
        return (f"{{ jmp_buf here, *outer = catcher; if (!setjmp(here)) {{ catcher = &here; {body}"
                f" catcher = outer; }} else {{ catcher = outer; {handler} }} }}")

    def statement(self, depth, in_loop):
        if depth == 0:
            return self.simple(in_loop)
        a, b = self.label(), self.label()
        kind = self.random.randrange(9)
        first, second = (self.block(depth - 1, in_loop or kind in (2, 3)) for _ in range(2))
        return [
            f"if ({self.test()}) {first}",
            f"if ({self.test()}) {first} else {second}",
            f"while (GO && ({self.test()})) {first}",
            f"do {first} while (GO && PICK(2));",
            f"switch (PICK(5)) {{ case 0: {first} case 1: case 2: sink--; break; "
            f"case 3: {second} }}",
            f"if (PICK(2)) goto {b}; {a}: {first} {b}: sink++; if (GO && PICK(2)) goto {a};",
            f"{a}: {first} {{ static void *const to[] = {{&&{a}, &&{b}}};"
            f" if (PICK(4)) goto *to[!GO || PICK(2)]; }} sink--; {b}: sink++;",
            self.guard(self.call() + self.call(), first),
            self.simple(in_loop),
        ][kind]

    def block(self, depth, in_loop):
        count = self.random.randint(1, 3)
        return "{\n" + "\n".join(self.statement(depth, in_loop) for _ in range(count)) + "\n}"

    def program(self):
        names = [f"f{i}" for i in range(FUNCTIONS)]
        heads = [f"void {name}(const struct Stack *caller, int depth)" for name in names]
        listed = ",".join(names)
        table = f"static void (*volatile table[])(const struct Stack *, int) = {{{listed}}};"
        bodies = [f"{head} {{ ENTER('{i}'); {self.block(2, False)} {self.call()} }}"
                  for i, head in enumerate(heads)]
        start = self.guard(f"table[PICK({FUNCTIONS})](0, 0);", "sink++;")
        return "\n".join([*(head + ";" for head in heads), table, *bodies,
                          f"int main(void) {{ while (GO) {start} }}"])


seed, language = int(sys.argv[1]), sys.argv[2]
print(PRELUDE.replace("SEED", str(seed)), Writer(seed, language == "c++").program())
