// Uses Underscore to analyse its own source, then keeps a ledger.
var source = read(scriptArgs[0]);
var module = {exports: {}};
new Function("module", "exports", source)(module, module.exports);
var _ = module.exports;

var token = /\/\/.*|'(?:\\.|[^'\\\n])*'|[A-Za-z_$][\w$]*|\d+(?:\.\d+)?|[=!<>]=*|&&|\|\||\S/g;
var tokens = [];
source.split("\n").forEach(function (line, number) {
  for (var m; (m = token.exec(line)); ) {
    var kind, first = m[0].charAt(0);
    switch (first) {
      case "/": kind = m[0].length > 1 ? "comment" : "operator"; break;
      case "'": kind = "string"; break;
      default: kind = /\d/.test(first) ? "number" : /\w/.test(first) ? "name" : "operator";
    }
    tokens.push({text: m[0], kind: kind, line: number + 1, place: m.index / line.length});
  }
});
function row(pair) {
  return "<td>{0}</td> {1}".replace(/\{(\d)\}/g, function (all, i) { return _.escape(pair[i]); });
}
_.each(_.groupBy(tokens, "kind"), function (group, kind) {
  var counts = _.countBy(group, function (t) { return ":" + t.text.toLowerCase().slice(0, 30); });
  var top = _.chain(counts).pairs().sortBy(function (p) { return -p[1]; }).first(5).value();
  var mean = _.reduce(group, function (s, t) { return s + t.place; }, 0) / group.length;
  print(kind.toUpperCase(), mean.toFixed(4), mean.toPrecision(3), group.length.toString(16));
  print(top.map(row).join("\n"));
});
var json = JSON.stringify(tokens.slice(0, 3000), null, 1);
print(json.length, _.isEqual(JSON.parse(json), tokens.slice(0, 3000)));
print(decodeURIComponent(encodeURIComponent(source)).replace(/\s+/g, " ").trim().length);
print(_.uniq(_.flatten(_.zip(_.range(300), _.range(0, 900, 3)))).reverse().join().length);

function Account() { this.entries = []; }
Object.defineProperty(Account.prototype, "balance", {
  get: function () { return this.entries.reduce(function (s, e) { return s + e.amount; }, 0); }
});
Account.prototype.post = function (day, amount) {
  if (this.balance + amount < 0) throw new RangeError("overdrawn on " + day);
  this.entries.push({date: new Date(Date.UTC(2020, 0, day)).toISOString(), amount: amount});
};
var account = new Account(), refused = 0;
for (var day = 1; day < 400; day++) {
  try {
    account.post(day, parseFloat((Math.sin(day * day) * 100).toFixed(2)));
  } catch (e) {
    if (e instanceof RangeError) refused++; else throw e;
  }
}
print(account.balance, refused, Date.parse(_.last(account.entries).date));
