find_package(PkgConfig)
if(PkgConfig_FOUND)
  pkg_check_modules(YAML IMPORTED_TARGET yaml-0.1)
  pkg_check_modules(JANSSON IMPORTED_TARGET jansson)
  pkg_check_modules(GSL IMPORTED_TARGET gsl)
  pkg_check_modules(EXPAT IMPORTED_TARGET expat)
endif()
if(NOT (YAML_FOUND AND JANSSON_FOUND AND GSL_FOUND AND EXPAT_FOUND))
  message(FATAL_ERROR "collplan needs pkg-config, libyaml, Jansson, GSL and Expat. As root, run one of:
  apt install pkg-config libyaml-dev libjansson-dev libgsl-dev libexpat1-dev
  dnf install pkgconf-pkg-config libyaml-devel jansson-devel gsl-devel expat-devel")
endif()
