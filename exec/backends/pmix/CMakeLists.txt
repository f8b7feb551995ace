pkg_check_modules(PMIX IMPORTED_TARGET pmix)
if(PMIX_FOUND)
  cp_module(pmix LINKS PkgConfig::PMIX)
  # pmix.h calls functions of <strings.h> without including it.
  target_compile_definitions(cp_pmix_objects PRIVATE _DEFAULT_SOURCE)
endif()
