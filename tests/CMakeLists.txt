# One Catch2 program for each folder of src/, under Catch2 2 (Debian 12) or 3.

add_library(test_main STATIC main.cpp)
target_include_directories(test_main PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_main PUBLIC POLYA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Test code is mostly assertion macros, which are slow to optimise and quick to run.
target_compile_options(test_main PUBLIC -O0)
target_link_libraries(test_main PUBLIC polya Catch2::Catch2 ${POLYA_PRIVATE_LIBRARIES})

foreach(folder support dirichlet corpus model sampler evaluate report)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(test_${folder} ${sources})
    target_link_libraries(test_${folder} PRIVATE test_main)
    add_test(NAME ${folder} COMMAND test_${folder})
  endif()
endforeach()
# The reference sampler runs long chains.
file(GLOB sampler_tests sampler/*.cpp)
set_source_files_properties(${sampler_tests} PROPERTIES COMPILE_OPTIONS -O1)
