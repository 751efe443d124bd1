cmake_minimum_required(VERSION 3.21)

file(REMOVE_RECURSE ${WORK})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/consumer/ DESTINATION ${WORK}/source)
file(COPY_FILE ${PROGRAM} ${WORK}/source/main.cpp)

if(ROUTE STREQUAL "find_package")
  execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD} --prefix ${WORK}/prefix
    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
elseif(ROUTE STREQUAL "archive_and_pkg_config")
  execute_process(COMMAND ${CMAKE_CPACK_COMMAND} --config ${BUILD}/CPackConfig.cmake -B ${WORK}/packed
    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB archive ${WORK}/packed/*.tar.gz)
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${WORK}/unpacked)
  file(GLOB unpacked ${WORK}/unpacked/*)
  set(ENV{PKG_CONFIG_PATH} ${unpacked}/share/pkgconfig:${Eigen3_DIR}/../../pkgconfig)
elseif(ROUTE STREQUAL "fetch_content")
  execute_process(COMMAND git -C ${SOURCE} rev-parse HEAD
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()

execute_process(COMMAND ${CMAKE_CTEST_COMMAND}
  --build-and-test ${WORK}/source ${WORK}/build --build-generator ${GENERATOR}
  --build-options -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_PREFIX_PATH=${WORK}/prefix
    -DEigen3_DIR=${Eigen3_DIR} -DROUTE=${ROUTE} -DCHECKOUT=${SOURCE} -DCOMMIT=${commit}
  --test-command first
  OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE COMMAND_ERROR_IS_FATAL ANY)

# The README says what its program prints, in a comment.
file(STRINGS ${PROGRAM} promise REGEX "// prints: ")
string(REGEX REPLACE ".*// prints: " "" promise "${promise}")
string(FIND "${output}" "${promise}\n" found)
if(NOT promise OR found EQUAL -1)
  message(FATAL_ERROR "the program did not print '${promise}'")
endif()
