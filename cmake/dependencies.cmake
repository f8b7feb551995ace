find_package(PkgConfig)
if(PkgConfig_FOUND)
  pkg_check_modules(YAML IMPORTED_TARGET yaml-0.1)
  pkg_check_modules(JANSSON IMPORTED_TARGET jansson)
  pkg_check_modules(GSL IMPORTED_TARGET gsl)
  pkg_check_modules(EXPAT IMPORTED_TARGET expat)
  pkg_check_modules(YAJL IMPORTED_TARGET yajl>=2.1)
  pkg_check_modules(ZLIB IMPORTED_TARGET zlib)
endif()
if(NOT (YAML_FOUND AND JANSSON_FOUND AND GSL_FOUND AND EXPAT_FOUND AND YAJL_FOUND AND ZLIB_FOUND))
  message(FATAL_ERROR "collplan needs pkg-config, libyaml, Jansson, GSL, Expat, YAJL and zlib. As root, run one of:
  apt install pkg-config libyaml-dev libjansson-dev libgsl-dev libexpat1-dev libyajl-dev zlib1g-dev
  dnf install pkgconf-pkg-config libyaml-devel jansson-devel gsl-devel expat-devel yajl-devel zlib-devel")
endif()
