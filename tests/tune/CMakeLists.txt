cp_library(cp_tune_support DIRS support LINKS cp_cli_support cp_tune)
cp_tests(cp_tune_support)
