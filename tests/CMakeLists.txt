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

# Only a build with AddressSanitizer links the fuzz targets. Any other knows how to compile them,
# for the linter.
foreach(target files stored text)
  add_executable(fuzz_${target} fuzz/${target}.cpp)
  target_include_directories(fuzz_${target} PRIVATE . ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(fuzz_${target} PRIVATE POLYA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(fuzz_${target} PRIVATE polya ${POLYA_PRIVATE_LIBRARIES} -fsanitize=fuzzer)
  if(NOT POLYA_FUZZ)
    set_target_properties(fuzz_${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()
