# Uploads of forms with files.
. "$HERE/serve.sh"
make_site
start "$PROGRAM" "$port" site
get '/multipart?form=[1-150]' -F title=Holiday -F photo=@site/files/photo.jpg \
    -F notes=@site/pages/001.html | grep -a 'length\|^200' | cksum
stop
