"""Writes a C++ program that changes vectors in random ways, and walks them: random_vectors.py SEED.

Each walk calls a function of its own, whose name starts with mark_. Where an address is kept, it is
used before the vector is next given a size, since the analysis supposes so.
"""

import random
import sys

HEAD = """#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>
using V = std::vector<int>;
volatile int some = 7;
struct Box {
    long pad;
    V v;
    explicit Box(int n) : v(n) {}
    V &items() { return v; }
    void add() { v.push_back(1); }
    virtual void grow() { v.resize(v.size() + 9); }
};
V global;
std::vector<V> heap;
V made(int n) { V v(n); return v; }
void push(V *v) { v->push_back(0); }
void size(V &v, int n) { v.resize(n); }
void take(V) {}
void down(V &v, int n) { if (n) v.push_back(n), down(v, n - 1); }
"""
VECTORS = ["a", "b", "x.v", "y.items()", "rows[0]", "rows[1]", "given", "global"]
CHANGES = [
    "{v}.resize({n});",
    "{v}.assign({n}, 1);",
    "{v}.push_back(1);",
    "{v}.emplace_back();",
    "{v}.push_back(1), {v}.pop_back();",
    "{v}.clear();",
    "{v}.reserve({n});",
    "{v} = {w};",
    "{v} = V({n});",
    "{v} = made({n});",
    "{v} = {{1, 2, 3, 4}};",
    "{v}.swap({w});",
    "std::swap({v}, {w});",
    "{v}.insert({v}.end(), {n}, 1);",
    "{v}.erase({v}.begin(), {v}.begin() + {v}.size() / 2);",
    "{{ V t(std::move({v})); }}",
    "take(std::move({v}));",
    "take({v});",
    "heap.push_back(std::move({v}));",
    "heap.emplace_back({v});",
    "push(&{v});",
    "size({v}, {n});",
    "down({v}, {n});",
    "x.add();",
    "y.grow();",
    "rows[some % 2].resize({n});",
    "(some > 3 ? {v} : {w}).resize({n});",
    "[&] {{ {v}.resize({n}); }}();",
    "std::fill_n(std::back_inserter({v}), {n}, 0);",
    "for (int i = 0; i < {n}; i++) {v}.push_back(i);",
]
WALKS = [
    "for (int e : {v}) {mark}();",
    "for (size_t i = 0; i < {v}.size(); i++) {mark}();",
    "for (auto i = {v}.begin(); i != {v}.end(); ++i) {mark}();",
    "[](const V &v) {{ for (int e : v) {mark}(); }}({v});",
]


def statement(rng, marks):
    v, w = rng.sample(VECTORS, 2)
    if rng.random() < 0.4:
        marks.append(f"mark_{len(marks)}")
        return rng.choice(WALKS).format(v=v, mark=marks[-1])
    change = rng.choice(CHANGES).format(v=v, w=w, n=rng.randint(20, 300))
    return rng.choice(["", "", "", "if (some > 3) ", "for (int k = 0; k < 3; k++) "]) + change


def main():
    rng, marks, bodies = random.Random(int(sys.argv[1])), [], []
    for number in range(40):
        body = "\n    ".join(statement(rng, marks) for _ in range(6))
        locals_ = "V a(11), b, rows[2] = {V(5), V(60)}; Box x(30), y(45);"
        bodies.append(f"void case_{number}(V &given) {{\n    {locals_}\n    {body}\n}}")
    print(HEAD, *(f'extern "C" void {mark}() {{}}' for mark in marks), *bodies, sep="\n")
    calls = (f"    {{ V v(80); case_{number}(v); }}" for number in range(len(bodies)))
    print("int main() {", *calls, "}", sep="\n")


main()
