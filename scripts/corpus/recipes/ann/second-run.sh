# Neighbours within a radius in a scanned surface, with a box-decomposition tree.
awk 'BEGIN { for (i = 0; i < 40000; i++) print sin(i) * cos(i / 997), cos(i), sin(i / 313) }' >scan
"$PROGRAM" <<END | grep -v 'time' | cksum
validate off stats exec_time dim 3 data_size 40000 read_data_pts scan
query_size 20000 read_query_pts scan bucket_size 8 split_rule fair shrink_rule centroid build_ann
near_neigh 20 radius_bound 0.08 epsilon 0.0 run_queries standard
END
