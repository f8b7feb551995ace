# The package as a wheel lays it out, made of links, so that PYTHONPATH=BUILD/python finds it.

set(package ${PROJECT_BINARY_DIR}/python/collplan)
file(MAKE_DIRECTORY ${package}/native/bin ${package}/native/lib)
file(GLOB sources CONFIGURE_DEPENDS collplan/*.py collplan/py.typed)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ../../../../collplan ${package}/native/bin/collplan SYMBOLIC)
file(CREATE_LINK ../../../../libcollplan.so.1 ${package}/native/lib/libcollplan.so.1 SYMBOLIC)
