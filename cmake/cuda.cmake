# Training on an NVIDIA GPU. The CUDA runtime is linked statically, so only the driver is needed.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  # Machine code for Ampere and Hopper, and PTX that the driver compiles for any other from Turing on.
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 80-real 90-real)
endif()
enable_language(CUDA)
# Debian 12's CMake 3.25.1 is one release short of knowing this flag.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
find_package(CUDAToolkit REQUIRED)

set(sweeper ${PROJECT_SOURCE_DIR}/src/sampler/cuda/sweeper.cu)
target_sources(polya PRIVATE ${sweeper})
# The target was made before the default above was set.
set_target_properties(polya PROPERTIES CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
target_link_libraries(polya PRIVATE ${CUDAToolkit_LIBRARY_DIR}/libcudart_static.a ${CMAKE_DL_LIBS} rt)
set_source_files_properties(${sweeper} PROPERTIES COMPILE_OPTIONS --expt-relaxed-constexpr)
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/sampler/cuda/absent.cpp
                            PROPERTIES COMPILE_DEFINITIONS POLYA_CUDA)
