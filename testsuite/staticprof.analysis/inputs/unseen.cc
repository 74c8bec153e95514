/* Vectors that get about 500 elements, mostly in ways that are not followed. */
#include "mark.h"
#include <algorithm>
#include <iterator>
#include <vector>
#include <thread>
#include <numeric>
using V = std::vector<int>;
volatile int many = 500;
#define WALK(name, v) for (int x : v) mark_##name()
MARK(lambda) MARK(kept) MARK(inserter) MARK(cleared) MARK(worklist) MARK(swapped) MARK(member)
MARK(global) MARK(virt) MARK(some) MARK(aliased) MARK(matrix) MARK(getter) MARK(two) MARK(erased)
MARK(popped) MARK(thread) MARK(rec) MARK(grown) MARK(pointer) MARK(cond) MARK(reverse) MARK(back)
MARK(empty)
void lambda() { V v; auto add = [&] { v.push_back(1); }; for (int i = 0; i < many; i++) add(); WALK(lambda, v); }
struct Sink { V *out; void aim(V &v) { out = &v; } void run() { for (int i = 0; i < many; i++) out->push_back(i); } };
void kept() { V v; Sink s; s.aim(v); s.run(); WALK(kept, v); }
void inserter() { V v; std::fill_n(std::back_inserter(v), many, 1); WALK(inserter, v); }
void cleared() { V v; Sink s{&v}; v.clear(); s.run(); WALK(cleared, v); }
void worklist() { V v{1}; for (size_t i = 0; i < v.size(); i++) { if (i < many) v.push_back(1); mark_worklist(); } }
void swapped() { V v, w(many); std::swap(v, w); WALK(swapped, v); }
struct Box { V v; void load() { for (int i = 0; i < many; i++) v.push_back(i); } V &items() { return v; } virtual void fill() { load(); } };
void member() { Box b; b.load(); WALK(member, b.v); }
void getter() { Box b; for (int i = 0; i < many; i++) b.items().push_back(i); WALK(getter, b.v); }
void virt(Box *volatile p) { Box b; p = &b; p->fill(); WALK(virt, b.v); }
V g; void grow() { g.resize(many); }
void global() { g.resize(1); grow(); WALK(global, g); }
void some() { V v; for (int i = 0; i < 1000; i++) if (many > i) v.push_back(i); WALK(some, v); }
void aliased() { V a, b; V &r = many > 3 ? a : b; r.resize(many); WALK(aliased, a); }
void matrix() { V rows[4]; for (int i = 0; i < 4 * many; i++) rows[i % 4].push_back(i); WALK(matrix, rows[0]); }
void both(const V &a, const V &b) { for (int x : a) WALK(two, b); }
void two() { V a(20), b(25); both(a, b); }
void erased() { V v(100000); v.erase(v.begin() + many, v.end()); WALK(erased, v); }
void popped() { V v(500); while (!v.empty()) v.pop_back(), mark_popped(); }
void thread() { V v; std::thread([&] { v.resize(many); }).join(); WALK(thread, v); }
void down(V &v, int n) { if (n) v.push_back(n), down(v, n - 1); }
void rec() { V v; down(v, many); WALK(rec, v); }
void add(V *v) { v->push_back(0); }
void grown() { V v; for (int i = 0; i < 500; i++) add(&v); WALK(grown, v); }
void pointer() { V v; V *all[] = {&v}; for (V *p : all) p->resize(many); WALK(pointer, v); }
void cond() { V v; if (many) v.resize(many); WALK(cond, v); }
void reverse() { V v(500); for (auto it = v.rbegin(); it != v.rend(); ++it) mark_reverse(); for (auto it = v.end(); it != v.begin(); it--) mark_back(); }
void check(const V &v) { if (!v.empty()) for (int i = 0; i < 500; i++) mark_empty(); }
void empty() { V v; Sink s{&v}; s.run(); check(v); }
MARK(batch) MARK(chosen)
void batch() { V v; std::vector<V> all; for (int i = 0; i < 500; i++) { v.push_back(i); WALK(batch, v); all.push_back(std::move(v)); } }
void chosen() { V a(1), b(1); for (int i = 0; i < many; i++) (i ? a : b).push_back(i); WALK(chosen, a); }
int main() { batch(); chosen(); lambda(); kept(); inserter(); cleared(); worklist(); swapped(); member(); getter(); virt(0); global(); some(); aliased(); matrix(); two(); erased(); popped(); thread(); rec(); grown(); pointer(); cond(); reverse(); empty(); }
