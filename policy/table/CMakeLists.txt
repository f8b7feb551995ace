find_package(Threads REQUIRED)
cp_library(cp_table DIRS . build import LINKS cp_policy Threads::Threads)
set_source_files_properties(provenance.c PROPERTIES COMPILE_DEFINITIONS
                            COLLPLAN_VERSION="${PROJECT_VERSION}")

# The exports are apart because their CSV writer brings Jansson, which the plugin must not link.
cp_library(cp_table_export DIRS export LINKS cp_table cp_output)

# So are other tuners' decisions, which bring the code that loads a plugin.
cp_library(cp_table_foreign DIRS foreign LINKS cp_audit)
