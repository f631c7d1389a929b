# Usage: cmake -DOUTPUT=FILE -DASSETS=NAME;FILES...;NAME;FILES... -P Embed.cmake
# Writes each kName as a C++ constant that holds the text of the files after it.
set(code "")
foreach(item IN LISTS ASSETS)
  if(item MATCHES "^k[A-Za-z]+$")
    if(NOT code STREQUAL "")
      string(APPEND code ";\n")
    endif()
    string(APPEND code "constexpr const char* ${item} =")
  else()
    file(READ ${item} text)
    # Developer tools would ask for the map.
    string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" text "${text}")
    string(APPEND code " R\"asset(${text})asset\"")
  endif()
endforeach()
file(WRITE ${OUTPUT} "${code};\n")
