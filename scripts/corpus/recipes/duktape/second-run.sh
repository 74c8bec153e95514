# Reshapes JSON records, as a script in a gateway would.
{ printf 'var text = JSON.stringify(' && cat "$DATA/regions.json" && echo ');'; } >data.js
cat >reshape.js <<'END'
for (var request = 0; request < 6; request++) {
  var countries = {};
  JSON.parse(text)['3166-2'].forEach(function (region) {
    var code = region.code.split('-')[0];
    (countries[code] = countries[code] || []).push(region.name.toUpperCase());
  });
  print(JSON.stringify(countries, null, 2).length);
}
END
"$PROGRAM" data.js reshape.js
