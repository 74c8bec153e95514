# A download area: listings, ranges and expiry headers, with a connection for each request.
. "$HERE/serve.sh"
make_site
cat > site.conf <<END
server.bind = "127.0.0.1"
server.port = $port
server.document-root = "$PWD/site"
server.modules = ("mod_access", "mod_alias", "mod_expire", "mod_dirlisting")
server.max-keep-alive-requests = 0
dir-listing.activate = "enable"
alias.url = ("/download/" => "$PWD/site/files/")
url.access-deny = (".csv")
expire.url = ("/download/" => "access plus 1 hours")
END
start "$PROGRAM" -D -f site.conf
get '/{pages,files}/?visit=[1-100]' | wc -l
get '/download/{photo.jpg,drawing.svg,stocks.csv}?visit=[1-300]' -r 1000-8999 | cksum
stop
