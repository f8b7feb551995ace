cp_library(cp_topology_import LINKS cp_hwdb PkgConfig::EXPAT)
