throng_add_tests(experiment)

# Programs as a user would write them, which the scripts here start, kill and read back.
function(add_subject name)
  add_executable(${name} subjects/${name}.cpp)
  target_link_libraries(${name} PRIVATE throng_program ${ARGN})
  target_compile_options(${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1 -fno-exceptions -fno-rtti>)
endfunction()

add_subject(walks)
add_subject(replays)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  target_link_libraries(walks PRIVATE MPI::MPI_CXX)
  target_compile_definitions(walks PRIVATE THRONG_HAS_MPI)
endif()

# Runs a class of a Python unittest script. A missing tool shows as a skipped test.
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
function(add_script_test name script class)
  if(Python3_FOUND)
    add_test(NAME experiment.${name}
      COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} -v ${class})
  else()
    add_test(NAME experiment.${name} COMMAND ${CMAKE_COMMAND} -E echo "OK (skipped: no Python)")
  endif()
  set_tests_properties(experiment.${name} PROPERTIES
    SKIP_REGULAR_EXPRESSION "OK \\(skipped" ENVIRONMENT "${ARGN}")
endfunction()

set(walks WALKS=$<TARGET_FILE:walks>)
add_script_test(processes sweep_test.py Processes ${walks})
add_script_test(pandas sweep_test.py Pandas ${walks})
add_script_test(r sweep_test.py R ${walks})
add_script_test(mpi sweep_test.py Mpi ${walks} MPIEXEC=$<$<BOOL:${MPI_FOUND}>:${MPIEXEC_EXECUTABLE}>)
add_script_test(viewer viewer_test.py Viewer REPLAYS=$<TARGET_FILE:replays>)
add_script_test(gate gate_test.py Gate)
