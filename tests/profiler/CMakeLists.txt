cp_tests(cp_profiler)
