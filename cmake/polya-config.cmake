# Provides polya::polya. The library is static, so a program that uses it links what it is built on.
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
if(POLYA_MISSING)
  list(JOIN POLYA_MISSING " " POLYA_MISSING)
  set(polya_NOT_FOUND_MESSAGE "Polya needs these packages (by their Debian names): ${POLYA_MISSING}")
  set(polya_FOUND FALSE)
  return()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)
