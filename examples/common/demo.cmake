# cmake -DPROGRAMS=<folder of built examples> -DOUT=<folder> -P demo.cmake
# Runs each example, and each of its other modes, and writes <OUT>/index.html for their replays.
cmake_minimum_required(VERSION 3.21)

set(modes_of_assembly "--mode shapes" "--mode surface" "--mode growth")
set(modes_of_models "--model flocking" "--model wolf-sheep" "--model schelling")

function(escape_html variable)
  string(REPLACE "&" "&amp;" text "${${variable}}")
  string(REPLACE "<" "&lt;" ${variable} "${text}")
  set(${variable} "${${variable}}" PARENT_SCOPE)
endfunction()

# Runs one command into a fresh folder, since a finished sweep is not run again, and adds its card.
function(add_card example mode)
  string(REGEX REPLACE "^--[a-z]+ " "-" suffix "${mode}")
  set(folder demo/${example}${suffix})
  message("== ${example} ${mode}")
  separate_arguments(arguments UNIX_COMMAND "${mode}")
  file(REMOVE_RECURSE ${OUT}/${folder})
  execute_process(COMMAND ${PROGRAMS}/${example} ${arguments} --out ${OUT}/${folder}
    OUTPUT_VARIABLE summary ECHO_OUTPUT_VARIABLE COMMAND_ERROR_IS_FATAL ANY)
  string(JSON description GET "${summary}" description)
  escape_html(description)
  string(JSON step_ms GET "${summary}" step_ms)
  string(REGEX REPLACE "^(0\\.0*[1-9].?|[0-9]+\\..)[0-9]*" "\\1" step_ms ${step_ms})

  file(GLOB pictures RELATIVE ${OUT} ${OUT}/${folder}/*.png)
  list(GET pictures 0 picture)
  file(GLOB files RELATIVE ${OUT}/${folder} ${OUT}/${folder}/*.png ${OUT}/${folder}/*.csv)
  list(TRANSFORM files REPLACE ".+" "<a href=\"${folder}/\\0\">\\0</a>")
  list(JOIN files " " links)
  set(cards "${cards}
  <article>
    <a class=\"play\" href=\"${folder}/replay.html\"><img src=\"${picture}\" alt=\"Replay of ${example}\"></a>
    <h2>${example} <small>${mode}</small></h2>
    <p>${description}</p>
    <p><a href=\"${folder}/replay.html\">replay</a> ${links} <span>${step_ms} ms a step</span></p>
  </article>" PARENT_SCOPE)
endfunction()

if(NOT PROGRAMS OR NOT OUT)
  message(FATAL_ERROR "give -DPROGRAMS=<folder of built examples> and -DOUT=<folder>")
endif()
cmake_path(ABSOLUTE_PATH OUT)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH sources)
file(GLOB examples RELATIVE ${sources} ${sources}/*/CMakeLists.txt)
list(TRANSFORM examples REPLACE "/.*" "")
foreach(example IN LISTS examples)
  if(NOT modes_of_${example})
    add_card(${example} "")
  endif()
  foreach(mode IN LISTS modes_of_${example})
    add_card(${example} ${mode})
  endforeach()
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/index.html.in ${OUT}/index.html @ONLY)
message("\nThe replays and pictures are in one page:\n  ${OUT}/index.html")
