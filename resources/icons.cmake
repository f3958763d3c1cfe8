# Icons come from the Bootstrap Icons package at build time (see NOTICE.md), tinted to read in light and dark alike.
find_path(BOOTSTRAP_ICONS_DIR plus-lg.svg PATHS /usr/share/bootstrap-icons/svg REQUIRED)

function(gpuperch_add_icons target variant colour)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/icons)
    foreach(name ${ARGN})
        file(READ ${BOOTSTRAP_ICONS_DIR}/${name}.svg svg)
        string(REPLACE currentColor ${colour} svg "${svg}")
        file(CONFIGURE OUTPUT ${folder}/${variant}/${name}.svg CONTENT "${svg}" @ONLY)
        list(APPEND files ${folder}/${variant}/${name}.svg)
    endforeach()
    qt_add_resources(${target} icons_${variant} PREFIX /icons BASE ${folder} FILES ${files})
endfunction()
