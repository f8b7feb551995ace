cp_library(cp_schedule_checker DIRS support LINKS cp_schedule)

cp_tests(cp_schedule_checker cp_model)
