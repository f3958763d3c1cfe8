# A disk image with one bundle, which holds both programs and the libraries that they use.
# Contents/ stands in for a prefix, so the programs find ../lib and ../share as they do on Linux.
set(contents gpuperch.app/Contents)

configure_file(../macos/Info.plist.in Info.plist @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/Info.plist DESTINATION ${contents})
install(TARGETS gpuperch gpuperch-desktop DESTINATION ${contents}/MacOS)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/gpuperch/translations DESTINATION ${contents}/share/gpuperch OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${contents}/Resources)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/NOTICE.md DESTINATION ${contents}/Resources)

# macdeployqt finds only the bundle's main program by itself.
set(other_binaries -executable=${contents}/MacOS/gpuperch)
if(TARGET gpuperch_webengine)
    install(TARGETS gpuperch_webengine DESTINATION ${contents}/lib/gpuperch)
    list(APPEND other_binaries -executable=${contents}/lib/gpuperch/$<TARGET_FILE_NAME:gpuperch_webengine>)
endif()

set(GPUPERCH_SIGNING_IDENTITY - CACHE STRING "Who signs the bundle; a dash is good only for this computer")
install(CODE "
    execute_process(
        COMMAND \"$<TARGET_FILE:Qt6::macdeployqt>\" gpuperch.app ${other_binaries} \"-codesign=${GPUPERCH_SIGNING_IDENTITY}\"
        WORKING_DIRECTORY \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\" COMMAND_ERROR_IS_FATAL ANY)")

set(CPACK_GENERATOR DragNDrop)
set(CPACK_PACKAGE_FILE_NAME gpuperch-${PROJECT_VERSION}-macos-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
