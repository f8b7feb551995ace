cp_library(cp_yaml LINKS cp_base PkgConfig::YAML)
