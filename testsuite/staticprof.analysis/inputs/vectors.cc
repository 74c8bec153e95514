#include "mark.h"
#include <algorithm>
#include <numeric>
#include <vector>
using std::vector;
MARK(indexed) MARK(ranged) MARK(iterated) MARK(resized) MARK(assigned) MARK(listed) MARK(member)
MARK(each) MARK(copied) MARK(returned) MARK(pushed) MARK(filled) MARK(local) MARK(moved) MARK(ints)
void indexed(const vector<double> &v) { for (size_t i = 0; i < v.size(); i++) mark_indexed(); }
void ranged(vector<double> &v) { for (double &x : v) x++, mark_ranged(); }
void iterated(vector<double> &v) { for (auto it = v.begin(); it != v.end(); ++it) mark_iterated(); }
void resized(int n) { vector<int> v; v.resize(n); for (int x : v) mark_resized(); }
void assigned(int n) { vector<char> v; v.assign(n, 1); for (size_t i = 0; i < v.size(); i++) mark_assigned(); }
void listed() { vector<int> v{1, 2, 3}; for (int x : v) mark_listed(); }
struct Grid { long pad; vector<float> cells; Grid(int w, int h) : cells(w * h) {} void step() { for (auto &c : cells) c++, mark_member(); } };
void each(vector<double> &v) { std::for_each(v.begin(), v.end(), [](double) { mark_each(); }); }
void copied(vector<double> v) { for (size_t i = 0; i < v.size(); i++) mark_copied(); }
vector<int> make(int n) { vector<int> v(n); for (int i = 0; i < n; i++) v[i] = i; return v; }
void returned() { auto v = make(700); for (int x : v) mark_returned(); }
void pushed(int n) { vector<int> v; for (int i = 0; i < n; i++) v.push_back(i); for (int x : v) mark_pushed(); }
void filled(int n) { vector<long> v(n, 1); std::iota(v.begin(), v.end(), 0); for (size_t i = 1; i < v.size(); i++) v[i] += v[i - 1], mark_filled(); }
void local() { vector<double> v(400); for (size_t i = 0; i < v.size(); i++) mark_local(); }
void moved() { vector<int> a(60); vector<int> b(std::move(a)); for (int x : b) mark_moved(); }
void ints(const vector<double> &v) { int n = v.size(); for (int i = 0; i < n; i++) mark_ints(); }
int main() {
    vector<double> v(1000);
    indexed(v); ranged(v); iterated(v); resized(2000); assigned(3000); listed();
    Grid g(30, 40); for (int t = 0; t < 10; t++) g.step();
    each(v); copied(v); returned(); pushed(800); filled(600); local(); moved(); ints(v);
}
