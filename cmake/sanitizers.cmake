# A build whose tests stop at the first memory error, undefined behaviour or data race.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  message(FATAL_ERROR "POLYA_SANITIZE needs Clang: set CXX=clang++")
endif()

set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -fno-omit-frame-pointer")
add_compile_options(-fsanitize=${POLYA_SANITIZE} -fno-sanitize-recover=all)
add_link_options(-fsanitize=${POLYA_SANITIZE})
# An index past the end of a span or a vector may still lie in memory that is allocated.
add_compile_definitions(_GLIBCXX_ASSERTIONS)
# RapidJSON 1.1 sees whether its stack has room by adding to a pointer that starts as null.
set_source_files_properties(src/corpus/read/json.cpp PROPERTIES COMPILE_OPTIONS
                            -fno-sanitize=pointer-overflow)

# The sampler's kernels take minutes to instrument for every SIMD target, so they get this machine's.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native POLYA_HAS_NATIVE)
set_source_files_properties(src/sampler/kernel.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "-DHWY_COMPILE_ONLY_STATIC;$<$<BOOL:${POLYA_HAS_NATIVE}>:-march=native>")

if(POLYA_SANITIZE MATCHES thread)
  set_source_files_properties(src/support/workers.cpp PROPERTIES COMPILE_DEFINITIONS
                              POLYA_PLAIN_THREADS)
else()
  # libFuzzer steers by the parsers' branches. Counting those of the arithmetic would only slow it.
  set(POLYA_FUZZ ON)
  file(GLOB_RECURSE parsers CONFIGURE_DEPENDS src/support/archive.cpp src/corpus/*.cpp
       src/model/model*.cpp src/model/run*.cpp src/report/*.cpp)
  set_source_files_properties(${parsers} PROPERTIES COMPILE_FLAGS
                              -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
endif()

# The standard headers are read once, not once a file.
function(polya_precompile_headers target)
  target_precompile_headers(${target} PRIVATE <algorithm> <cmath> <filesystem> <functional> <map>
    <memory> <numeric> <optional> <ostream> <span> <string> <vector> <fmt/format.h>)
  target_compile_options(${target} PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
endfunction()
cmake_language(DEFER CALL polya_precompile_headers polya)
cmake_language(DEFER CALL polya_precompile_headers polya_commands)
