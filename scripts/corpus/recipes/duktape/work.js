// Queries, serialises and formats a table of orders with Lodash.
var seed = 7;
function random(n) { return (seed = seed * 16807 % 2147483647) % n; }
var names = _.keys(_).sort();
var orders = _.times(1200, function (i) {
  return {
    id: _.padStart(i.toString(36), 4, "0"),
    item: _.startCase(names[random(names.length)]),
    price: random(10000) / 100,
    date: new Date(Date.UTC(2021, random(12), 1 + random(28))).toISOString(),
    buyer: {city: ["Zürich", "São Paulo", "Oslo", "Kraków"][random(4)], tags: _.range(random(4))}
  };
});
var report = _.template("<%- city %>: <% _.each(top, function (o) { %>${o.item}, <% }) %><%= sum %>");
_(orders).groupBy("buyer.city").forEach(function (group, city) {
  print(report({
    city: _.deburr(city).toUpperCase(),
    top: _.take(_.orderBy(group, ["price", "id"], ["desc", "asc"]), 3),
    sum: _.sumBy(group, "price").toFixed(2)
  }));
});
print(JSON.stringify(_.countBy(orders, function (o) { return new Date(o.date).getUTCDay(); })));
print(_.isEqual(JSON.parse(JSON.stringify(orders, null, 2)), _.cloneDeep(orders)));
print(CBOR.decode(CBOR.encode(orders)).length, Duktape.enc("jx", orders).length);
var slugs = _.uniq(orders.map(function (o) { return _.kebabCase(o.item + " " + o.buyer.city); }));
var text = slugs.sort().join("\n").replace(/^(\w+)-(.*)$/gm, "$2/$1");
var bytes = new TextEncoder().encode(encodeURIComponent(text));
var view = new DataView(Duktape.dec("base64", Duktape.enc("base64", bytes)).buffer), hash = 0;
for (var i = 0; i + 4 <= view.byteLength; i += 4) hash = (hash << 3 ^ hash >>> 7) + view.getInt32(i) | 0;
print(slugs.length, hash);
var primes = new Duktape.Thread(function () {
  next: for (var n = 2; ; n++) {
    for (var d = 2; d * d <= n; d++) if (n % d === 0) continue next;
    Duktape.Thread.yield(n);
  }
});
print(_.sum(_.times(1500, function () { return Duktape.Thread.resume(primes); })));
print(_.filter(slugs, function (s) { return _.isError(_.attempt(JSON.parse, s)); }).length);
