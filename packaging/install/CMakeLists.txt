if(APPLE)
    include(macos.cmake)
    return()
elseif(WIN32)
    include(windows.cmake)
    return()
endif()

# The programs find their data at ../share/gpuperch, so an installation works at any prefix and can be moved.
set(generated ${CMAKE_CURRENT_BINARY_DIR})

add_custom_command(OUTPUT gpuperch.1.gz
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/write-manpage $<TARGET_FILE:gpuperch> >gpuperch.1
    COMMAND gzip --force --best --no-name gpuperch.1
    DEPENDS gpuperch write-manpage)
add_custom_target(manpage ALL DEPENDS gpuperch.1.gz)

file(CREATE_LINK gpuperch ${generated}/kubectl-gpuperch SYMBOLIC)
file(CREATE_LINK gpuperch.1.gz ${generated}/kubectl-gpuperch.1.gz SYMBOLIC)
install(TARGETS gpuperch DESTINATION bin)
install(FILES ${generated}/kubectl-gpuperch DESTINATION bin)
install(FILES ${generated}/gpuperch.1.gz ${generated}/kubectl-gpuperch.1.gz DESTINATION share/man/man1)
install(FILES gpuperch-monitor.service DESTINATION lib/systemd/user)
set(GPUPERCH_ZSH_DIR share/zsh/site-functions CACHE STRING "Where zsh's completions go, below the prefix")
install(FILES completion/gpuperch.sh DESTINATION share/bash-completion/completions RENAME gpuperch)
install(FILES completion/gpuperch.zsh DESTINATION ${GPUPERCH_ZSH_DIR} RENAME _gpuperch)
install(FILES completion/gpuperch.fish DESTINATION share/fish/vendor_completions.d)
install(DIRECTORY ../demo DESTINATION share/gpuperch USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/gpuperch)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/NOTICE.md DESTINATION share/doc/gpuperch)

if(GPUPERCH_DESKTOP)
    file(READ ${BOOTSTRAP_ICONS_DIR}/gpu-card.svg icon)
    string(REPLACE currentColor "#3b6ef0" icon "${icon}")
    file(CONFIGURE OUTPUT gpuperch.svg CONTENT "${icon}" @ONLY)
    file(CREATE_LINK gpuperch.1.gz ${generated}/gpuperch-desktop.1.gz SYMBOLIC)
    install(TARGETS gpuperch-desktop DESTINATION bin)
    install(FILES ${generated}/gpuperch-desktop.1.gz DESTINATION share/man/man1)
    install(FILES ${generated}/gpuperch.svg DESTINATION share/icons/hicolor/scalable/apps)
    install(FILES gpuperch.desktop DESTINATION share/applications)
    install(FILES local.gpuperch.gpuperch.metainfo.xml DESTINATION share/metainfo)
endif()
if(GPUPERCH_WEBENGINE)
    install(TARGETS gpuperch_webengine DESTINATION lib/gpuperch)
endif()

include(debian.cmake)
