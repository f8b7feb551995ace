cp_library(cp_trace_writers DIRS support LINKS cp_test_support PkgConfig::ZLIB)
cp_tests(cp_trace_writers cp_cli_support cp_table cp_workload_trace)
