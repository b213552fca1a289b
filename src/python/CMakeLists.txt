# The Python package. The build tree has a working copy of it in python/polya.
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT nanobind_DIR)
  message(FATAL_ERROR "nanobind is missing. Run: ${Python_EXECUTABLE} -m pip install nanobind")
endif()
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/polya)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
# nanobind's own sources need the robin_map that comes with them, and do not keep to our warnings.
target_include_directories(nanobind-static BEFORE PRIVATE ${NB_DIR}/ext/robin_map/include)
target_compile_options(nanobind-static PRIVATE -w)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(_core PRIVATE POLYA_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE polya fmt::fmt)

nanobind_add_stub(python_package MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package}
                  DEPENDS _core)

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/polya polya/*.py polya/py.typed)
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/polya/${module} ${package}/${module} SYMBOLIC)
endforeach()

# scikit-build-core adds the .py files to the wheel itself.
if(SKBUILD)
  install(TARGETS _core DESTINATION polya COMPONENT python)
  install(TARGETS polya_cli DESTINATION polya/bin COMPONENT python)
  install(FILES ${package}/_core.pyi DESTINATION polya COMPONENT python)
endif()
