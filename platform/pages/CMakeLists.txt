# The HTML pages. They need no SystemC, so the command line can write a sweep's.
set(common format.js ui.js charts.js stalls.js traffic.js)
set(run overview.js chip.js limits.js activity.js code.js cost.js pictures.js frame.js main.js)
set(sweep study.js finding.js curves.js frames.js sensitivity.js front.js points.js main.js)
set(web ${CMAKE_CURRENT_SOURCE_DIR}/web)
list(TRANSFORM common PREPEND ${web}/)
list(TRANSFORM run PREPEND ${web}/run/)
list(TRANSFORM sweep PREPEND ${web}/sweep/)
set(assets
  kTemplate ${web}/page.html
  kStyle ${web}/page.css
  kChartLibrary ${WARPLOOM_CHART_JS}
  kCommonScript ${common}
  kRunScript ${run}
  kSweepScript ${sweep})
set(files ${assets})
list(FILTER files INCLUDE REGEX /)
set(embed ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
add_custom_command(OUTPUT assets.inc DEPENDS ${embed} ${files} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=assets.inc "-DASSETS=${assets}" -P ${embed})

warploom_library(pages
  SOURCES
    ${CMAKE_CURRENT_BINARY_DIR}/assets.inc
    code_data.cpp
    document.cpp
    frame_view.cpp
    run_page.cpp
    run_words.cpp
    stretch_data.cpp
    sweep_page.cpp
    utilisation.cpp
  PUBLIC warploom_statistics
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
target_include_directories(warploom_pages PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
