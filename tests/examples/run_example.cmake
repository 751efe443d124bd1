# One case of test_example(), which describes the variables.
cmake_minimum_required(VERSION 3.21)

if(NEEDS AND NOT EXISTS ${NEEDS})
  message("skipped: no public data at ${NEEDS}")
  return()
endif()

if(REFUSES)
  execute_process(COMMAND ${PROGRAM} ${ARGS} --out ${OUT}
    RESULT_VARIABLE code OUTPUT_VARIABLE summary ERROR_VARIABLE complaint)
  if(NOT code EQUAL 2 OR NOT complaint MATCHES "${REFUSES}" OR summary)
    message(FATAL_ERROR "wanted exit code 2 and '${REFUSES}', got ${code}: ${complaint}${summary}")
  endif()
  return()
endif()

foreach(threads 1 2)
  file(REMOVE_RECURSE ${OUT})
  execute_process(COMMAND ${PROGRAM} ${ARGS} --threads ${threads} --out ${OUT}
    OUTPUT_VARIABLE summary COMMAND_ERROR_IS_FATAL ANY)
  message("${summary}")
  string(JSON hash_${threads} GET "${summary}" state_hash)
  string(JSON step_ms GET "${summary}" step_ms)
endforeach()
if(NOT hash_1 STREQUAL hash_2)
  message(FATAL_ERROR "the state_hash depends on the number of threads")
endif()

file(GLOB pictures ${OUT}/*.png)
if(NOT pictures OR NOT EXISTS ${OUT}/replay.html)
  message(FATAL_ERROR "the picture or the replay was not written")
endif()

# A word is a key of the summary if there is such a key, and otherwise stands for itself.
function(resolve word result)
  string(REPLACE "/" ";" path ${word})
  string(JSON value ERROR_VARIABLE missing GET "${summary}" ${path})
  if(missing)
    set(value ${word})
  endif()
  set(${result} ${value} PARENT_SCOPE)
endfunction()

foreach(claim IN LISTS EXPECT)
  string(REGEX MATCH "^([^ ]+) ([A-Z_]+) ([^ ]+)$" parsed "${claim}")
  set(relation ${CMAKE_MATCH_2})
  resolve(${CMAKE_MATCH_1} left)
  resolve(${CMAKE_MATCH_3} right)
  if(NOT "${left}" ${relation} "${right}")
    message(SEND_ERROR "not true: ${claim} (${left} and ${right})")
  endif()
endforeach()
