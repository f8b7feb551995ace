# Neither the plugin nor libcollplan may link this.
cp_library(cp_traces LINKS cp_base PkgConfig::YAJL PkgConfig::ZLIB)
