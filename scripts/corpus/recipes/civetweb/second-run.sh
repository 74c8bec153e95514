# Directory listings, and pages with server-side includes.
. "$HERE/serve.sh"
make_site
printf '<p><!--#include file="pages/%s.html" --></p>\n' 00{1..5} > site/front.shtml
start "$PROGRAM" -listening_ports "127.0.0.1:$port" -document_root "$PWD/site" -num_threads 4 \
    -hide_files_patterns '**.csv$|**.bak$'
for visit in {1..5}; do get '/{pages,files}/?{na,nd,sa,sd,da,dd}' | wc -l; done
get '/front.shtml?visit=[1-400]' | cksum
stop
