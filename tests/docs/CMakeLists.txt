# One test for each page of the manual. The other tests put the same commands under the sanitizers.

find_program(PYTHON python3)
if(NOT PYTHON OR COLLPLAN_SANITIZE)
  return()
endif()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md
     ${PROJECT_SOURCE_DIR}/docs/reference/*.md)
foreach(page IN LISTS pages)
  get_filename_component(stem ${page} NAME_WE)
  if(page MATCHES "/docs/reference/[^/]+$")
    set(stem reference_${stem})
  endif()
  add_test(NAME docs_${stem}
           COMMAND ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check_page.py $<TARGET_FILE:collplan> ${page})
  set_tests_properties(docs_${stem} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77
                       ENVIRONMENT_MODIFICATION "${clean}")
endforeach()
