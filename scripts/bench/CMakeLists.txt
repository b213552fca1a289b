# What everything.py runs to time the C++ interface.
add_executable(bench_library library.cpp)
target_link_libraries(bench_library PRIVATE polya)
set_target_properties(bench_library PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
