// A comment before a function gives its order, and "hidden" if a callee hides it.
#include <algorithm>
#include <deque>
#include <list>
#include <map>
#include <regex>
#include <set>
#include <sstream>
#include <string>
#include <unordered_set>
#include <vector>
using namespace std;
typedef vector<int> Ints;
struct Bag { int id; Ints items; };
template <class I> int add_up(I a, I b) { int n = 0; for (; a != b; ++a) n += *a; return n; }
extern "C" {
/* v.size() */ int sum(const Ints &v) { int t = 0; for (int x : v) t += x; return t; }
/* s.size() */ int letters(const string &s) { int t = 0; for (size_t i = 0; i < s.size(); i++) t += s[i]; return t; }
/* l.size() */ int ranged(list<int> &l) { return add_up(l.begin(), l.end()); }
/* n */ void zeros(Ints &v, size_t n) { v = Ints(n); }
/* v.size() log v.size() */ void order(Ints &v) { sort(v.begin(), v.end()); }
/* log m.size() */ int has_key(map<int, int> &m, int k) { return m.count(k); }
/* v.size() log v.size() */ size_t by_tree(const Ints &v) { set<int> s; for (int x : v) s.insert(x); return s.size(); }
/* v.size() */ size_t by_hash(const Ints &v) { unordered_set<int> s; for (int x : v) s.insert(x); return s.size(); }
/* v.size()^2 hidden */ size_t by_search(const Ints &v) { Ints s; for (int x : v) if (find(s.begin(), s.end(), x) == s.end()) s.push_back(x); return s.size(); }
/* v.size()^2 hidden */ void drain(Ints &v) { while (!v.empty()) v.erase(v.begin()); }
/* q.size() */ void drain_deque(deque<int> &q) { while (!q.empty()) q.erase(q.begin()); }
/* n */ void at_end(Ints &v, int n) { for (int i = 0; i < n; i++) v.insert(v.end(), i); }
/* n */ int own_vector(int n) { Ints v(n); int t = 0; for (int x : v) t += x; return t; }
/* 1 */ int fixed_vector() { Ints v(100); int t = 0; for (int x : v) t += x; return t; }
/* bags.size()*bag.items.size() */ int nested(const vector<Bag> &bags) { int t = 0; for (auto &bag : bags) for (int x : bag.items) t += x; return t; }
/* s.size() */ int ranked(const set<int> &s) { return distance(s.begin(), s.end()); }
/* 1 */ int spanned(const Ints &v) { return distance(v.begin(), v.end()); }
/* n */ size_t printed(int n) { size_t t = 0; for (int i = 0; i < n; i++) { ostringstream o; o << i; t += o.tellp(); } return t; }
/* s.size() */ bool matched(const string &s) { return regex_search(s, regex("a+b")); }
/* unknown */ long memoised(int n, long *memo) { return n < 2 ? n : memo[n] ? memo[n] : memo[n] = memoised(n - 1, memo) + memoised(n - 2, memo); }
/* n */ void tiled(int *a, int n) { for (int t = 0; t < n; t += 32) for (int i = t; i < min(t + 32, n); i++) a[i]++; }
/* 1 */ int first(Ints v) { return v[0]; }
/* n*v.size() hidden */ int copies(const Ints &v, int n) { int t = 0; for (int i = 0; i < n; i++) t += first(v); return t; }
/* n^2 hidden */ size_t rebuilt(int n) { string s; for (int i = 0; i < n; i++) s = s + "x"; return s.size(); }
/* n */ size_t appended(int n) { string s; for (int i = 0; i < n; i++) s += "x"; return s.size(); }
/* b->items.size() */ bool holds(Bag *b, int x) { for (size_t i = 0; i < b->items.size(); i++) if (b->items[i] == x) return true; return false; }
/* n*b->items.size() + n^2 hidden */ void put_all(Bag *b, int n) { for (int i = 0; i < n; i++) if (!holds(b, i)) b->items.push_back(i); }
}
