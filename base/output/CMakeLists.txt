# A leaf target: the tuner plugin does not link it.
cp_library(cp_output LINKS cp_base PkgConfig::JANSSON)
